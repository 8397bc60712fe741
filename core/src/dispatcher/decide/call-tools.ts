import type { ToolCall } from "../../contract/model.js";
import type { Reason } from "../../contract/task.js";
import { inScope, scopeOf } from "../../gates/scope-of.js";
import { type AdmittedCall, refused, type ToolOutcome } from "../../gates/toolbox.js";
import { approvalFor } from "../../task/approvals.js";
import { writesOf } from "../../task/declared-paths.js";
import type { Phase, Step } from "../../task/state.js";
import { ranBy } from "../../task/step-writes.js";
import { mayNotCall, type Round } from "../call.js";
import { whyNotOutside } from "./attempts.js";
import { mayWrite } from "./may-write.js";

const maxTogether = 16;
const afterDenied = refused("This call did not run, because the operator denied one before it.");

/** Puts a step's next call to the gates. Reads that follow one another go together. Returns why the step must block. */
export function callTools(
  round: Round,
  own: Step,
  { calls: waiting, vetted }: Extract<Phase, { name: "acting" }>,
): Reason | undefined {
  const { draft, runtime, calls, takeSlot } = round;
  const stopped = mayNotCall(draft, runtime, false);
  if (stopped) return stopped;
  const [{ number: step, plan, approval }, { policy }] = [own, runtime.toolbox];
  const task = inScope(draft.task, own, policy);
  const isAgents = !plan.call && runtime.models[own.tier]?.agent !== undefined;
  // The new keys come first, since a spread that then adds keys is many times slower in Node 20.
  const scope = { saved: round.snapshot(own), isAgents, ...scopeOf(task, policy), writes: writesOf(plan) };
  const admit = (call: ToolCall) => runtime.toolbox.admit(call, scope);
  const answer = (outcome: ToolOutcome) => void draft.add({ type: "tool_returned", step, ms: 0, ...outcome });

  // A denial stands even if the call no longer needs approval, as when a sandbox has been installed since.
  if (approval?.state === "denied") {
    answer(refused(`The operator denied this call${approval.note ? `, with this note: ${approval.note}` : "."}`));
    // The rest were written on the belief that this call would run.
    for (const _ of waiting.slice(1)) answer(afterDenied);
    return undefined;
  }
  const first = admit(waiting[0] as ToolCall);
  if ("outcome" in first) return answer(first);
  const mustStayInside = first.reach === "outside" && whyNotOutside(task, own);
  if (mustStayInside) return answer(refused(mustStayInside));
  // The operator is never asked about a call that a plugin would then veto.
  if (first.needsApproval && !approval && !vetted && runtime.toolbox.hasVetoes) {
    if (!takeSlot(step)) return undefined;
    draft.add({ type: "veto_asked", step });
    calls.push({ type: "veto", lane: step, admitted: first });
    return undefined;
  }
  // A task that must wait for the operator does not hold up the folder's other writers to find that out.
  const mustAsk = first.needsApproval && !approval && task.entry.authority.setup === task.writes.setUp?.command;
  const writes = !mustAsk && first.reach !== "nothing";
  if (writes && !mayWrite(round, step, ranBy(draft.task, step, first.access))) return undefined;
  if (!isApproved(round, step, first) || !takeSlot(step)) return undefined;

  const admitted = [first];
  for (const call of first.reach === "nothing" ? waiting.slice(1, maxTogether) : []) {
    const next = admit(call);
    if ("outcome" in next || next.reach !== "nothing") break;
    admitted.push(next);
  }
  for (const { tool, access, reach } of admitted)
    draft.add({ type: "tool_called", step, tool: tool.name, access, reach });
  calls.push({ type: "tool", lane: step, admitted });
  return undefined;
}

/** Asks the operator, if the call needs an approval and has none. */
function isApproved({ draft, runtime }: Round, step: number, call: AdmittedCall): boolean {
  const { tool, input, access, target, needsApproval: why } = call;
  if (!why) return true;
  const action = access.type === "command" ? access.command : JSON.stringify(input);
  const binding = [tool.name, input, target, why];
  const subject = { subject: "call", step, tool: tool.name, action, why, binding } as const;
  return approvalFor(draft, subject, runtime.approvalTimeoutMs).state === "granted";
}
