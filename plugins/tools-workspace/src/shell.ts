import type { Tool } from "@docket-agent/core";
import { z } from "zod";
import { count, toolArguments } from "./arguments.js";

const input = toolArguments({ command: z.string(), timeout_seconds: count });

export const shell: Tool<z.infer<typeof input>> = {
  name: "shell",
  description: "Run a command with sh in the workspace.",
  input,
  access: ({ command }) => ({ type: "command", command }),
  async run({ command, timeout_seconds }, { run }) {
    const { output, ending, succeeded } = await run(command, Math.min(timeout_seconds || 120, 1800) * 1000);
    return { text: `${output}\n[${ending}]`, failed: !succeeded };
  },
};
