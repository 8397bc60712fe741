import type { Approval } from "@docket-agent/core";
import type { Context } from "../context.js";

/** Characters that take no room, or pass for a space, could hide part of a command. */
const visible = (text: string) =>
  text.replace(/[\p{Cf}\r]|(?! )\p{Zs}/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);

/** The action is never cut, and a bar marks each of its lines, so none can hide or pass for Docket's own. */
export function describeApproval({ id, subject, step, tool, action, why, expiresAt }: Approval): string {
  const what =
    subject === "call" ? `a call to ${tool} in step ${step}` : subject === "step" ? `step ${step}` : "the plan";
  const lines = visible(action).split("\n");
  return [
    `Approval ${id}: ${what}. ${why.replace(/\s+/g, " ")}`,
    ...lines.map((line) => `  | ${line}`),
    `  ${lines.length > 1 ? `${lines.length} lines. ` : ""}Expires ${new Date(expiresAt).toISOString()}.`,
  ].join("\n");
}

export const describeChoice = ({ id }: Approval, { command }: Context): string =>
  `  ${command(`docket approve ${id}`)}\n  ${command(`docket deny ${id} --note "why"`)}`;
