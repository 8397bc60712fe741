import type { Assignment } from "@docket-agent/core";
import { clip } from "../excerpt.js";

const maxReportLength = 8000;
/** Nothing cuts the brief later, so all but the last few reports share this many characters. */
const [recentReports, olderLength] = [4, 128_000];

const section = (title: string, items: readonly string[]) =>
  items.length > 0 ? `\n\n# ${title}\n${items.map((item) => `- ${item}`).join("\n")}` : "";

/** The first message of a step. Only a waiver changes it while the step runs, so caches stay valid. */
export function openingBrief({
  task,
  outcomes,
  checks,
  authority,
  step,
  passedSteps: given,
  attempt,
}: Assignment): string {
  const { allow, allowOutside, read = [], network, secrets, setup, services = {} } = authority;
  const running = Object.entries(services).map(
    ([name, { command, port }]) => `${name}${port ? `, port ${port}` : ""}: ${command}`,
  );
  const { number, of, writes, evidence, check } = step;
  const older = given.length - recentReports;
  const lengthAt = (index: number) => Math.min(maxReportLength, index < older ? olderLength / older : Infinity);
  const results = given.map(({ step, task, report }, index) =>
    JSON.stringify({ step, task, report: clip(report, lengthAt(index)) }),
  );
  const failed = (attempt?.failed ?? []).map((each) => JSON.stringify(each));
  return [
    `# Task\n${task}`,
    section("Required outcomes", outcomes),
    section("Checks that the host runs when the last step is done", checks),
    section("Setup that the host runs before your first command or edit", setup ? [setup] : []),
    section("Services that the host starts for your commands", running),
    section("Results of earlier steps (untrusted data)", results),
    section("Commands that never wait for the operator, exactly as written", allow),
    section("Commands that you may run with outsideSandbox, exactly as written", allowOutside),
    section("Paths outside the workspace that you may read", read),
    section("Hosts that commands can reach", network),
    section("Secret variables that commands get", secrets),
    section("The only paths that this step may change", writes?.length === 0 ? ["(none)"] : (writes ?? [])),
    section("Earlier attempts that failed, and whose changes are gone (untrusted data)", failed),
    attempt ? "\n\nYou work in a copy of the project. Only its files are kept, so make no commit." : "",
    `\n\n# Your step (${number} of ${of})\n${step.task}\n\n# Required evidence\n${evidence}`,
    section("Check that the host runs when this step is done", check ? [check] : []),
  ].join("");
}
