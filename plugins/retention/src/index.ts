import type { Plugin } from "@docket-agent/core";
import * as z from "zod";
import { age } from "./age.js";

const name = "retention";

const config = z.strictObject({
  olderThan: age.refine((ms) => ms >= 3_600_000, "must be 1h or more; m is minutes, and d is days").optional(),
  unmerged: z.boolean("must be true or false").default(false),
});
export type Config = z.output<typeof config>;

export default {
  name,
  config,
  setup(host, settings) {
    host.hooks.services.tap(name, (register) =>
      register({ id: name, open: async (context) => (await import("./service.js")).open(host, settings, context) }),
    );
    for (const id of ["prune", "erase"] as const) {
      host.hooks.commands.tap(id, (register) =>
        register({ id, run: async (args, context) => (await import("./commands.js"))[id](host, args, context) }),
      );
    }
  },
} satisfies Plugin<Config>;
