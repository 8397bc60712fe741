import type { Cost } from "../contract/events.js";
import type { Caps, Reason } from "../contract/task.js";
import type { Spent } from "../contract/task-views.js";
import type { Event } from "./events.js";
import type { Task } from "./state.js";

const withCalls = (spent: Spent, more: number): Spent => ({ ...spent, modelCalls: spent.modelCalls + more });

export const isProvidersFault = ({ wait }: Reason): boolean => wait?.cause === "outage" || wait?.cause === "rate_limit";

/** A call counts from its intent, so one that a crash cut off is counted too. */
export function spend(spent: Spent, event: Event): Spent {
  switch (event.type) {
    case "asked":
    case "model_called":
    case "judge_asked":
    case "agent_claimed":
      return withCalls(spent, 1);
    case "judge_called":
      return event.callsModel ? withCalls(spent, 1) : spent;
    case "request_refused":
      return event.sent ? spent : withCalls(spent, -1);
    case "ask_failed":
    case "model_failed":
    case "judge_failed": {
      const isFree = isProvidersFault(event.reason) || (event.type === "judge_failed" && event.unsent);
      return addCost(isFree ? withCalls(spent, -1) : spent, event);
    }
    default:
      return "ms" in event ? addCost(spent, event) : spent;
  }
}

/** A model answered, so the result has a cost, known or not. */
const isBilled = ({ type, model, usage }: Cost & { readonly type: string }): boolean =>
  type === "answered" || type === "model_replied" || (model ?? usage) !== undefined;

export function addCost(spent: Spent, result: Cost & { readonly type: string }): Spent {
  const { ms, usage } = result;
  const cost = isBilled(result) ? usage?.costUsd : 0;
  return {
    modelCalls: spent.modelCalls,
    workingMs: spent.workingMs + ms,
    inputTokens: spent.inputTokens + (usage?.inputTokens ?? 0),
    outputTokens: spent.outputTokens + (usage?.outputTokens ?? 0),
    costUsd: spent.costUsd === null || cost === undefined ? null : spent.costUsd + cost,
    ...((spent.estimated || usage?.estimated) && { estimated: true }),
  };
}

const spentOut = (message: string): Reason => ({ code: "budget_exhausted", message });

/** A cost that is unknown cannot be shown to be under its cap. */
export function overCaps(whose: string, tokens: number, costUsd: number | null, caps: Caps): Reason | undefined {
  if (caps.tokens !== undefined && tokens >= caps.tokens)
    return spentOut(`${whose} has used its ${caps.tokens} tokens.`);
  if (caps.costUsd === undefined) return undefined;
  if (costUsd === null) {
    return spentOut(
      `${whose} has a cost cap, and the cost of a reply is unknown. Set prices on each role, or cap tokens.`,
    );
  }
  return costUsd >= caps.costUsd ? spentOut(`${whose} has used its $${caps.costUsd}.`) : undefined;
}

/** Why the task's own budget allows no further call, if it does not. */
export function overBudget({ entry, used }: Task, callsModel: boolean): Reason | undefined {
  const { budget } = entry.authority;
  if (used.workingMs >= budget.workingMs)
    return spentOut(`The task has used its ${budget.workingMs / 1000} s of working time.`);
  if (!callsModel) return undefined;
  if (used.modelCalls >= budget.modelCalls) return spentOut(`The task has used its ${budget.modelCalls} model calls.`);
  return overCaps("The task", used.inputTokens + used.outputTokens, used.costUsd, budget);
}
