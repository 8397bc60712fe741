import type { Plugin } from "@docket-agent/core";
import * as z from "zod";
import { parallel } from "./parallel.js";

const plugin: Plugin<{ maxRevisions: number }> = {
  name: "strategy-parallel",
  // The host allows no strategy more than ten.
  config: z.strictObject({ maxRevisions: z.int().min(0).max(10).default(2) }),
  setup(host, { maxRevisions }) {
    host.hooks.strategies.tap("strategy-parallel", (register) => register(parallel(maxRevisions)));
  },
};

export default plugin;
