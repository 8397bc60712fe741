import { gateCheck } from "../../gates/rules.js";
import { approvalFor } from "../../task/approvals.js";
import { ownView } from "../../task/attempts/rules.js";
import type { Ran } from "../../task/step-writes.js";
import type { Round } from "../call.js";

/**
 * True once the task has the turn in its workspace and a snapshot of it, or the operator's leave to do without one, and
 * its setup has run. Until then it sees to those, and the step's call waits. A fork needs no turn.
 */
export const mayWrite = (round: Round, step: number, ran: Ran = "commands"): boolean =>
  (round.draft.step(step).attempt?.fork !== undefined || hasSnapshot(round, step, ran)) && isSetUp(round, step);

function hasSnapshot({ draft, runtime, writer, askForSnapshot }: Round, step: number, ran: Ran): boolean {
  // A snapshot between the work and a check tells the check's output from the work.
  const own = draft.task.writes.open?.steps.find(({ number }) => number === step);
  if (own && (own.ran === "checks") !== (ran === "checks")) askForSnapshot();
  const answer = writer(draft.task);
  if (typeof answer === "boolean") return answer;
  const { workspace } = draft.task.entry.authority;
  const action = `Let this task change ${workspace} with no snapshot, so that docket undo cannot take it back.`;
  const why = `No snapshot could be taken. ${runtime.secrets.mask(answer)}`;
  const subject = { subject: "step", step, action, why, binding: ["no snapshot", workspace] } as const;
  if (approvalFor(draft, subject, runtime.approvalTimeoutMs).state === "granted")
    draft.add({ type: "unsaved_allowed", step });
  return false;
}

function isSetUp(round: Round, step: number): boolean {
  const { draft, calls, takeSlot, snapshot } = round;
  const own = draft.step(step);
  const { entry, writes, steps } = ownView(draft.task, own);
  const command = entry.authority.setup;
  if (command === undefined) return true;
  if (writes.setUp?.command === command) return writes.setUp.isSaved;
  if (steps.some(({ open }) => open?.intent.type === "setup_called")) return false;
  if (!mayRunChecks(round, step, [command]) || !takeSlot(step)) return false;
  draft.add({ type: "setup_called", step, command });
  calls.push({ type: "setup", lane: step, command, saved: snapshot(own) });
  return false;
}

/** With no sandbox a check or a setup runs the project's code unconfined, which the operator approves once for the task. */
export function mayRunChecks({ draft, runtime }: Round, step: number, given: readonly string[]): boolean {
  const commands = [...new Set(given)].filter((command) => {
    const ruling = gateCheck(command, draft.task, runtime.toolbox.policy);
    return "needsApproval" in ruling && ruling.needsApproval !== undefined;
  });
  if (commands.length === 0) return true;
  const why = "There is no sandbox here, so the task's checks would run what its worker wrote, unconfined.";
  // Models may come to read an approval, or the reason that a denial gives.
  const { hiddenChecks = [] } = draft.task.entry;
  const named = (command: string) =>
    hiddenChecks.includes(command) ? `(hidden check ${hiddenChecks.indexOf(command) + 1})` : command;
  const action = commands.map(named).join("\n");
  const subject = { subject: "call", step, tool: "check", action, why, binding: commands } as const;
  if (approvalFor(draft, subject, runtime.approvalTimeoutMs).state === "granted")
    draft.add({ type: "checks_allowed", step, commands });
  return false;
}
