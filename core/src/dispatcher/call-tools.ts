import type { ToolCall } from "../contract/model.js";
import type { Reason } from "../contract/task.js";
import { consentTo } from "../task/consent.js";
import { writesOf } from "../task/declared-paths.js";
import { notes } from "../task/notes.js";
import type { Step } from "../task/state.js";
import { type AdmittedCall, refused, type ToolOutcome } from "../worker/toolbox.js";
import { mayNotCall, type Round } from "./call.js";

const maxTogether = 16;

/** Puts a step's next call to the gates. Reads that follow one another go together. Returns why the step must block. */
export function callTools(
  round: Round,
  { number: step, plan }: Step,
  waiting: readonly ToolCall[],
): Reason | undefined {
  const { draft, runtime, calls, takeSlot } = round;
  const stopped = mayNotCall(round, false);
  if (stopped || !takeSlot(step)) return stopped;
  const scope = { authority: draft.task.entry.authority, writes: writesOf(plan) };
  const admit = (call: ToolCall) => runtime.toolbox.admit(call, scope);

  const first = withConsent(round, step, admit(waiting[0] as ToolCall));
  if (!first) return undefined;
  if ("outcome" in first) {
    const isDenied = draft.step(step).consent?.state === "denied";
    draft.add({ type: "tool_returned", step, ms: 0, ...first });
    // The rest of the reply was written on the belief that this call would run.
    for (const _ of isDenied ? waiting.slice(1) : [])
      draft.add({ type: "tool_returned", step, ms: 0, ...refused(notes.afterDenied) });
    return undefined;
  }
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

/** Nothing while the operator has not answered. */
function withConsent({ draft, runtime }: Round, step: number, call: AdmittedCall | ToolOutcome) {
  if ("outcome" in call) return call;
  const held = draft.step(step).consent;
  // A denial stands even if the call no longer needs consent, as when a sandbox has been installed since.
  if (held?.state === "denied") return refused(notes.denied(held.note));
  if (!call.needsApproval) return call;
  const { tool, input, access, target, needsApproval: why } = call;
  const action = access.type === "command" ? access.command : JSON.stringify(input);
  const binding = [tool.name, input, target, why];
  const subject = { subject: "call", step, tool: tool.name, action, why, binding } as const;
  return consentTo(draft, subject, runtime.approvalTimeoutMs).state === "granted" ? call : undefined;
}
