import type { Plugin, Strategy } from "@docket-agent/core";

const direct: Strategy = {
  id: "direct",
  version: 1,
  decide({ steps: [step], tier, outcomes }) {
    if (step?.status === "pending") return [{ type: "start", step: 1, tier: step.tier }];
    if (step) return step.status === "completed" ? [{ type: "finish" }] : [];
    const only = {
      task: "Do the whole task.",
      tier: tier ?? "medium",
      reason: tier ? "The task names this tier." : "The default tier.",
      evidence: "Everything that the task asks for has been done.",
      outcomes: outcomes.map((_, index) => index + 1),
    };
    return [{ type: "plan", steps: [only] }];
  },
};

const plugin: Plugin = {
  name: "strategy-direct",
  setup(host) {
    host.hooks.strategies.tap("strategy-direct", (register) => register(direct));
  },
};

export default plugin;
