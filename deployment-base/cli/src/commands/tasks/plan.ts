import { pathFrom } from "@docket-agent/kit/paths";
import type { Context } from "../../context.js";
import { withSession } from "../../host/session.js";
import { describePlan } from "../../render/plan.js";
import { sayWhatContinues } from "./following/outcome.js";
import { order } from "./order.js";

export async function plan(context: Context, id: string, flags: { edit?: string; sendBack?: string }): Promise<void> {
  const { edit, sendBack: note } = flags;
  if (note !== undefined) return order(context, (operator) => operator.replan({ id, note }));
  const steps =
    edit === undefined
      ? undefined
      : (await import("../../files/task-file.js")).readPlanFile(pathFrom(context.cwd, edit));
  await withSession(context, steps ? "order" : "read", async ({ operator, serving, own }) => {
    const task = await (steps ? operator.editPlan({ id, steps }) : operator.show({ id }));
    const planned = task.steps.map(({ task, tier, reason, evidence, outcomes, after, writes, call, check, status }) => {
      return { task, tier, reason, evidence, outcomes, after, writes, call, check, status };
    });
    context.print({ steps: planned }, () => describePlan(task));
    if (steps) sayWhatContinues(context, [task], { serving, own });
  });
}
