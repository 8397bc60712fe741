import type { Action, Plugin, TaskView } from "@docket-agent/core";
import { readPlan } from "./plan.js";
import { plannerQuestion } from "./prompt.js";

function plan(task: TaskView): Action {
  const [answer] = task.answers;
  if (!answer) return { type: "ask", role: "dispatcher", question: plannerQuestion(task) };
  const steps = readPlan(answer, task.outcomes);
  if (typeof steps === "string") {
    return { type: "block", code: "plan_malformed", message: `The planner's answer is not a valid plan: ${steps}` };
  }
  const { tier } = task;
  return {
    type: "plan",
    steps: tier ? steps.map((step) => ({ ...step, tier, reason: "The task names this tier." })) : steps,
  };
}

function decide(task: TaskView): Action[] {
  if (task.steps.length === 0) return [plan(task)];
  const step = task.steps.find(({ status }) => status !== "completed");
  if (!step) return [{ type: "finish" }];
  const tier = step.status === "pending" ? step.tier : step.mayMoveUpTo;
  return tier ? [{ type: "start", step: step.number, tier }] : [];
}

const plugin: Plugin = {
  name: "strategy-sequential",
  setup(host) {
    host.hooks.strategies.tap("strategy-sequential", (register) => register({ id: "sequential", version: 1, decide }));
  },
};

export default plugin;
