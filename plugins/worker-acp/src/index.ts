import type { Agent, Plugin } from "@docket-agent/core";
import { type Config, config } from "./config.js";
import { work } from "./work.js";

export default {
  name: "worker-acp",
  config,
  setup(host, { agents: configured }) {
    const agents = Object.entries(configured).map(([given, config]): [string, Agent] => {
      const name = given.toLowerCase();
      for (const [variable, value] of Object.entries(config.env)) {
        if (/(key|token|secret|password)$/i.test(variable)) host.keepSecret(variable, value);
      }
      const about = { name, config, host };
      const agent: Agent = {
        worker: { id: "acp", work },
        complete: async (request, turn) => (await import("./turn.js")).complete(about, request, turn),
        greet: async (turn) => (await import("./connect.js")).greet(about, turn),
      };
      return [name, agent];
    });
    const forget = async (tasks: readonly string[]) => (await import("./home.js")).removeHomes(host, tasks);
    host.hooks.agentSources.tap("worker-acp", (register) => register({ id: "acp", agents: new Map(agents), forget }));
  },
} satisfies Plugin<Config>;
