import type { Plugin, Service } from "@docket-agent/core";
import * as z from "zod";
import type { Memory } from "./memory.js";

const name = "memory";

/** Every host loads this file, since the plugin lists hooks. All else is imported when it is first needed. */
export default {
  name,
  config: z.strictObject({ enabled: z.boolean("must be true or false").default(false) }),
  setup(host, { enabled }) {
    let memory: (() => Promise<Memory>) | undefined;
    const open: Service["open"] = async (context) => {
      let opening: Promise<Memory> | undefined;
      const opened = () => {
        opening ??= import("./memory.js").then(({ Memory }) => new Memory(host, context, enabled));
        return opening;
      };
      memory = opened;
      context.onForget(async (tasks) => {
        const own = await opened();
        await own.caughtUp();
        return own.notebooks.without(new Set(tasks));
      });
      if (enabled) await opened();
      return {
        call: async (call, input) => (await import("./calls.js")).answer(host, await opened(), call, input),
        close: async () => (await opening)?.close(),
      };
    };
    host.hooks.services.tap(name, (register) => register({ id: name, eager: true, open }));
    host.hooks.commands.tap(name, (register) =>
      register({ id: name, run: async (args, context) => (await import("./command.js")).run(host, args, context) }),
    );
    if (!enabled) return;
    host.hooks.workerContext.tap(name, async (task) => (await memory?.())?.forWorker(task));
    host.hooks.plannerContext.tap(name, async (task, _, maxBytes) => (await memory?.())?.forPlanner(task, maxBytes));
  },
} satisfies Plugin<{ enabled: boolean }>;
