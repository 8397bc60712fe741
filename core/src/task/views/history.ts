import type { HistoryEntry } from "../../contract/worker.js";
import type { Event } from "../events.js";
import { isInDoubt, needsNewWork } from "../rules.js";
import { phaseReached, reasonOf, type Step, type Task } from "../state.js";

/** The clarifications that came after the step's last model call. */
export const untold = ({ clarifications }: Task, { told }: Step): HistoryEntry[] =>
  clarifications.slice(told).map((text) => ({ type: "clarification", text }));

/** What an event means to a step's worker. `task` and `step` are as they stood before it. */
export function historyEntries(event: Event, task: Task, step: Step): HistoryEntry[] {
  if (event.type === "retried") {
    const reason = isInDoubt(step) ? undefined : reasonOf(step);
    return reason ? [{ type: "retry", reason: reason.message, needsNewWork: needsNewWork(reason.code) }] : [];
  }
  if (!("step" in event) || event.step !== step.number) return [];
  switch (event.type) {
    case "model_called":
      return untold(task, step);
    case "model_replied": {
      const { text, calls, finish, echo, servedBy, usage, aside = false } = event;
      return [{ type: "reply", text, calls, finish, echo, servedBy, usage, aside }];
    }
    case "tool_returned":
    case "resolved": {
      const phase = phaseReached(step);
      // What was in doubt may be an outside agent's turn.
      if (phase.name === "working" && event.type === "resolved")
        return [{ type: "retry", reason: event.output, needsNewWork: false }];
      if (phase.name !== "acting" || !phase.calls[0]) return [];
      const about = { call: phase.calls[0], output: event.output, number: task.revision, maxShown: phase.maxShown };
      return event.type === "resolved"
        ? [{ type: "result", ...about, outcome: event.happened ? "unknown" : "failed" }]
        : [
            {
              type: "result",
              ...about,
              outcome: event.outcome,
              images: event.images,
              maxShown: event.shown ?? phase.maxShown,
            },
          ];
    }
    case "step_returned":
      return [{ type: "feedback", missing: event.missing }];
    case "worker_noted":
      return [{ type: "note", data: event.data }];
    default:
      return [];
  }
}
