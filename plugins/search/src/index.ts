import type { Plugin } from "@docket-agent/core";
import { Search } from "./search.js";

const name = "search";

export default {
  name,
  setup(host) {
    host.hooks.indexes.tap(name, (register) => register({ id: name, open: (source) => new Search(source, host) }));
    host.hooks.services.tap(name, (register) => register({ id: name, open: () => ({}) }));
  },
} satisfies Plugin;
