import type { Cost, Judgment, PlannedStep, TaskEvent } from "@docket-agent/core";
import { count, oneLine } from "./text.js";

const usualWorker = "model";

const tokens = ({ usage }: Cost) =>
  usage ? ` [${usage.inputTokens} tokens in, ${usage.outputTokens} out${usage.estimated ? ", estimated" : ""}]` : "";

const shortReasonLength = 300;

/** The reason of a verdict on checks goes on with their output, of which a long one's start says nothing. */
export const gistOf = ({ reason, checks }: Pick<Judgment, "reason" | "checks">): string =>
  checks?.length && reason.length > shortReasonLength ? (reason.split("\n", 1)[0] ?? "") : reason;

/** A command's output closes with a line in brackets that says how it ended. Its start seldom says what went wrong. */
function endOf(output: string, width: number): string {
  const [last = "", ending = ""] = output.slice(-2000).split("\n").slice(-2);
  return /^\[.*\]$/.test(ending) ? `${oneLine(last, width)} ${oneLine(ending, width)}` : oneLine(output, width);
}

/** What a `step` of an event or an approval stands for. Attempts are numbered on from the plan's last step. */
export const nameOf = (step: number, plan: readonly unknown[]): string =>
  step > plan.length && plan.length > 0 ? `Attempt ${step - plan.length}` : `Step ${step}`;

/** An event in words, or nothing for one that is only bookkeeping. `width` bounds each piece of quoted text. */
export function describeEvent(event: TaskEvent, plan: readonly PlannedStep[], width = 110): string | undefined {
  const name = nameOf("step" in event ? (event.step ?? 0) : 0, plan);
  const short = (text: string) => oneLine(text, width);
  switch (event.type) {
    case "submitted":
      return `Submitted, ${event.entry.strategy.id} strategy: ${short(event.entry.task)}`;
    case "clarified":
      return `${event.origin ? `Added through ${short(event.origin)}` : "The operator clarified"}: ${short(event.text)}`;
    case "amended":
      return `The operator replaced the task's ${event.changed.join(", ")}.`;
    case "plan_dropped":
      return "The plan is dropped, and will be made anew.";
    case "setup_called":
      return `  Setting up: ${short(event.command)}`;
    case "setup_returned":
      return event.reason && `  ${oneLine(event.reason.message, width * 3)}`;
    case "retried":
      return "The operator asked for another try.";
    case "rechecked":
      return "The operator asked for a recheck.";
    case "accepted":
      return `The operator accepted ${name.toLowerCase()} over its judges: ${short(event.note)}`;
    case "resolved":
      return `The operator says that the interrupted command ${event.happened ? "took" : "did not take"} effect.`;
    case "asked":
      return `Asking the ${event.role} role (${event.model})`;
    case "answered":
      return `  answered${tokens(event)}`;
    case "waived":
      return `The operator waived outcome ${event.outcome}: ${short(event.note)}`;
    case "closed":
      return `The operator closed the task${event.note ? `: ${short(event.note)}` : "."}`;
    case "reopened":
      return event.earlier ? "The operator followed up." : "The operator reopened the task.";
    case "approval_requested":
      return `  Approval ${event.approval.id} is needed. ${short(event.approval.why)}`;
    case "approved":
      return `The operator approved ${event.approval}.`;
    case "denied":
      return `The operator denied ${event.approval}${event.note ? `: ${short(event.note)}` : "."}`;
    case "approval_expired":
      return `Approval ${event.approval} expired.`;
    case "plan_edited":
    case "revised":
    case "planned": {
      const title = { planned: "Plan", plan_edited: "The operator's plan", revised: "Revision" }[event.type];
      const lines = event.steps.map(({ tier, task, call }, index) => {
        return `  ${event.type === "revised" ? "+" : `${index + 1}.`} [${call ? "command" : tier}] ${short(task)}`;
      });
      return [`${title} of ${count(lines.length, "step")}`, ...lines].join("\n");
    }
    case "step_started":
    case "attempt_started": {
      const { step, tier, worker = usualWorker } = event;
      if (plan[step - 1]?.call) return `${name} starts its command`;
      const at = "of" in event && plan.length > 1 ? ` at step ${event.of}` : "";
      return `${name}${at} starts on the ${tier} tier${worker === usualWorker ? "" : `, with the ${worker} worker`}`;
    }
    case "attempts_limited":
      return oneLine(event.why, width * 3);
    case "attempt_discarded":
      return `${name} is discarded`;
    case "attempt_chosen":
      return `${name} is chosen`;
    case "adoption_returned":
      if (event.reason) return `${name} stopped (${event.reason.code})`;
      return `Its work is merged into the workspace${event.isAsJudged ? "" : ", where the judges look at it again"}`;
    case "model_replied": {
      const names = event.calls.map(({ name }) => oneLine(name, 40)).join(", ");
      const said = event.text.trim() === "" ? "gave an empty reply" : `says: ${short(event.text)}`;
      const what = names ? `calls ${names}` : event.aside ? "answered" : said;
      return `  ${oneLine(event.servedBy ?? "worker", 60)} ${event.finish === "length" ? "was cut off" : what}${tokens(event)}`;
    }
    case "reported":
      return `  worker reports${event.status === "complete" ? "" : ` (${event.status})`}: ${short(event.text)}`;
    case "model_failed": {
      const retry = event.retryAt ? ` Trying again in ${Math.ceil((event.retryAt - event.at) / 1000)} s.` : "";
      return `  ${oneLine(event.reason.message, width * 3)}${retry}`;
    }
    case "tool_called": {
      const { tool, access } = event;
      return `    ${tool} ${short("command" in access ? access.command : "path" in access ? access.path : "")}`.trimEnd();
    }
    case "agent_said":
      return `  agent says: ${short(event.text)}`;
    case "agent_claimed":
      return `    agent claims: ${short(event.tool)} ${short(event.title)}${event.outcome === "succeeded" ? "" : ` (${event.outcome})`}`;
    case "tool_returned":
      return event.outcome === "succeeded" ? undefined : `      ${event.outcome}: ${endOf(event.output, width)}`;
    case "judge_answered": {
      const { judge, verdict, restsOn } = event;
      const said = restsOn
        ? `, but only with its changes to ${short(restsOn.paths.join(", ") || "the checks")}`
        : `. ${short(gistOf(event))}`;
      return `  judge ${judge}: ${verdict}${said}${tokens(event)}`;
    }
    case "ask_failed":
    case "judge_failed":
      return `  ${oneLine(event.reason.message, width * 3)}`;
    case "internal":
      return event.text && `${event.step === undefined ? "" : "  "}${oneLine(event.text, width * 3)}`;
    case "step_returned":
      // Every verdict on such a step may be `completed`, so none of them says why.
      return `${name} goes back to its worker${event.evidence === "tests" ? `: ${oneLine(event.missing.split("\n", 1)[0] ?? "", width * 2)}` : ""}`;
    case "step_passed":
      return `${name} passed${event.testsAllowedBy ? `, with changes to the tests that the ${event.testsAllowedBy} allows` : ""}`;
    case "step_blocked":
      return `${name} stopped (${event.reason.code})`;
    case "interrupted":
      return "  A call was interrupted.";
    case "blocked":
      return `Blocked (${event.reason.code})`;
    case "waiting":
      return "Waiting for the operator";
    case "turn_awaited":
      return `Waiting for its turn: task ${event.holder} is changing the same folder`;
    case "turn_taken":
      return event.unfinished.length > 0
        ? `It works on the unfinished changes of task ${event.unfinished.join(", ")}`
        : undefined;
    case "undo_started":
      return event.redo
        ? "The operator took an undo back."
        : `The operator undid ${event.step ? `step ${event.step}` : "the task"}.`;
    case "apply_started":
      return "The operator applied the work to the checkout.";
    case "worktree_settled":
      return event.removed ? "Its worktree held no change, and is removed." : event.notes.join("\n") || undefined;
    case "cancelled":
      return "Cancelled";
    case "completed":
      return "Completed";
    case "fork_made":
    case "adoption_called":
    case "snapshot_taken":
    case "undo_finished":
    case "apply_finished":
    case "ran_with":
    case "context_added":
    case "tools_requested":
    case "model_called":
    case "judge_called":
    case "judge_asked":
      return undefined;
  }
}
