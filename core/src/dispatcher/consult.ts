import * as z from "zod";
import { failureOf } from "../contract/errors.js";
import { roles, tiers } from "../contract/model.js";
import type { Action, Strategy } from "../contract/strategy.js";
import { limits } from "../contract/submission.js";
import type { Reason } from "../contract/task.js";
import { clip } from "../task/clip.js";
import { viewOf } from "../task/present.js";
import { forbidden, outcomeGap, overBudget } from "../task/rules.js";
import { notConfigured } from "../worker/model.js";
import { questionLane, type Round } from "./call.js";

const plannedStep = z.object({
  task: z.string().min(1),
  tier: z.enum(tiers),
  reason: z.string(),
  evidence: z.string().min(1),
  outcomes: z.array(z.int()).optional(),
});

const question = z.object({
  system: z.string(),
  prompt: z.string(),
  // Left as it is, so that it keeps its identity for the provider's cache.
  output: z.custom<{ name: string; schema: Record<string, unknown> }>((value) => typeof value === "object").optional(),
});

/** A strategy is somebody's plugin, and what it returns is saved for good. */
const actions: z.ZodType<Action[]> = z.array(
  z.discriminatedUnion("type", [
    z.object({ type: z.literal("ask"), role: z.enum(roles), question }),
    z.object({ type: z.literal("plan"), steps: z.array(plannedStep).min(1).max(limits.planSteps) }),
    z.object({ type: z.literal("start"), step: z.int(), tier: z.enum(tiers) }),
    z.object({ type: z.literal("finish") }),
    z.object({ type: z.literal("block"), code: z.enum(["plan_malformed", "strategy_blocked"]), message: z.string() }),
  ]),
);

/** Asks the strategy once, and drafts what the rules allow. Returns the reason if the task is to stop. */
export function consult(round: Round, strategy: Strategy): Reason | undefined {
  const failed = (what: string): Reason => ({
    code: "strategy_failed",
    message: `The ${strategy.id} strategy failed: ${clip(what, 2000)}`,
  });
  let decided: z.ZodSafeParseResult<Action[]>;
  try {
    decided = actions.safeParse(strategy.decide(viewOf(round.draft.task)));
  } catch (thrown) {
    return failed(failureOf(thrown).message);
  }
  if (!decided.success) return failed(`it returned no valid list of actions.\n${z.prettifyError(decided.error)}`);
  for (const action of decided.data) {
    const refusal = forbidden(round.draft.task, action);
    const reason = refusal ? failed(`${refusal}.`) : take(round, action);
    if (reason || action.type === "finish") return reason;
  }
  return undefined;
}

function take({ draft, runtime, calls, takeSlot }: Round, action: Action): Reason | undefined {
  switch (action.type) {
    case "ask": {
      const { role, question } = action;
      const model = runtime.models[role];
      if (!model) return notConfigured(role);
      const spentOut = overBudget(draft.task, true);
      if (spentOut || !takeSlot(questionLane)) return spentOut;
      draft.add({ type: "asked", role, model: model.name });
      calls.push({ type: "ask", lane: questionLane, role, model, question });
      return undefined;
    }
    case "plan": {
      const gap = outcomeGap(draft.task.entry.outcomes, action.steps);
      if (gap) return { code: "plan_malformed", message: gap };
      draft.add({ type: "planned", steps: action.steps });
      return undefined;
    }
    case "start": {
      if (!takeSlot(action.step)) return undefined;
      let context: string | undefined;
      try {
        context = runtime.workerContext(draft.task);
      } catch (thrown) {
        return { code: "plugin_failed", message: failureOf(thrown).message };
      }
      draft.add({ type: "step_started", step: action.step, tier: action.tier, context });
      return undefined;
    }
    case "finish":
      draft.add({ type: "completed" });
      return undefined;
    case "block":
      return { code: action.code, message: clip(action.message, 2000) };
  }
}
