import type { Approval } from "@docket-agent/core";
import { barred, indented } from "./safe-text.js";

/** The action is never cut, and a bar marks each of its lines, so none can hide or pass for Docket's own. */
export function describeApproval({ id, subject, step, attempt, tool, action, why, expiresAt }: Approval): string {
  const where = attempt ? `attempt ${attempt}` : `step ${step}`;
  const what = {
    call: `a call to ${tool} in ${where}`,
    step: where,
    plan: "the plan",
    tests: `the changes to the tests in ${where}`,
  }[subject];
  const isDiff = subject === "tests";
  const shown = isDiff ? action.replace(/\n$/, "") : action;
  const { length } = shown.split("\n");
  return [
    `Approval ${id}: ${what}.${isDiff ? `\n${indented(why.trim())}\nThe changes:` : ` ${why.replace(/\s+/g, " ")}`}`,
    barred(shown),
    `  ${length > 1 ? `${length} lines. ` : ""}Expires ${new Date(expiresAt).toISOString()}.`,
  ].join("\n");
}
