import type { Plugin } from "@docket-agent/core";
import { readFile } from "./read-file.js";
import { createTurns } from "./replace-file.js";
import { shell } from "./shell.js";
import { writeFile } from "./write-file.js";

export default {
  name: "tools-workspace",
  setup({ hooks }) {
    hooks.tools.tap("tools-workspace", (register) => {
      for (const tool of [readFile, writeFile(createTurns()), shell]) register(tool);
    });
  },
} satisfies Plugin;
