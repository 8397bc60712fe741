import type { Cost, TaskEvent } from "@docket-agent/core";
import { count, oneLine } from "./text.js";

const tokens = ({ usage }: Cost) => (usage ? ` [${usage.inputTokens} tokens in, ${usage.outputTokens} out]` : "");

/** An event in words, or nothing for one that is only bookkeeping. `width` bounds each piece of quoted text. */
export function describeEvent(event: TaskEvent, width = 110): string | undefined {
  const short = (text: string) => oneLine(text, width);
  switch (event.type) {
    case "submitted":
      return `Submitted, ${event.entry.strategy.id} strategy: ${short(event.entry.task)}`;
    case "clarified":
      return `The operator clarified: ${short(event.text)}`;
    case "retried":
      return "The operator asked for another try.";
    case "rechecked":
      return "The operator asked for a recheck.";
    case "accepted":
      return `The operator accepted step ${event.step} over its judges: ${short(event.note)}`;
    case "resolved":
      return `The operator says that the interrupted command ${event.happened ? "took" : "did not take"} effect.`;
    case "asked":
      return `Asking the ${event.role} role (${event.model})`;
    case "answered":
      return `  answered${tokens(event)}`;
    case "planned": {
      const lines = event.steps.map(({ tier, task }, index) => `  ${index + 1}. [${tier}] ${short(task)}`);
      return [`Plan of ${count(lines.length, "step")}`, ...lines].join("\n");
    }
    case "step_started":
      return `Step ${event.step} starts on the ${event.tier} tier`;
    case "model_replied": {
      const names = event.calls.map(({ name }) => oneLine(name, 40)).join(", ");
      const what = names ? `calls ${names}` : `reports: ${short(event.text)}`;
      return `  ${oneLine(event.servedBy ?? "worker", 60)} ${event.finish === "length" ? "was cut off" : what}${tokens(event)}`;
    }
    case "model_failed": {
      const retry = event.retryAt ? ` Trying again in ${Math.ceil((event.retryAt - event.at) / 1000)} s.` : "";
      return `  ${oneLine(event.reason.message, width * 3)}${retry}`;
    }
    case "tool_called":
      return `    ${event.tool} ${short(event.access.type === "command" ? event.access.command : event.access.path)}`;
    case "tool_returned":
      return event.outcome === "succeeded" ? undefined : `      ${event.outcome}: ${short(event.output)}`;
    case "judge_answered":
      return `  judge ${event.judge}: ${event.verdict}. ${short(event.reason)}${tokens(event)}`;
    case "ask_failed":
    case "judge_failed":
      return `  ${oneLine(event.reason.message, width * 3)}`;
    case "discarded":
      return "  A result came after the task had changed, and was not applied.";
    case "step_returned":
      return `Step ${event.step} goes back to its worker`;
    case "step_passed":
      return `Step ${event.step} passed`;
    case "step_blocked":
      return `Step ${event.step} stopped (${event.reason.code})`;
    case "interrupted":
      return "  A call was interrupted.";
    case "blocked":
      return `Blocked (${event.reason.code})`;
    case "woken":
      return "Going on by itself.";
    case "cancelled":
      return "Cancelled";
    case "completed":
      return "Completed";
    case "model_called":
    case "judge_called":
    case "paused":
      return undefined;
  }
}
