import type { Tool } from "@docket-agent/core";
import * as z from "zod";
import { count, flag, toolArguments } from "./arguments.js";
import type { Scanner } from "./scan/scanner.js";

const defaultSeconds = 120;
const maxSeconds = 1800;
const maxChanged = 1000;

const noFolder = "A command starts in the workspace. To run it elsewhere, begin it with: cd FOLDER &&";

const input = toolArguments(
  {
    command: z.string().refine((text) => text.trim() !== "", "The command is empty."),
    outsideSandbox: flag.describe("Needs the operator's consent"),
    timeout: count.describe(`Seconds, default ${defaultSeconds}`),
  },
  {
    aliases: { cmd: "command", outside_sandbox: "outsideSandbox", timeout_seconds: "timeout" },
    refused: { cwd: noFolder, workdir: noFolder },
  },
);

export const shell = (scanner: Scanner): Tool<z.infer<typeof input>> => ({
  name: "shell",
  description: "Run a command with sh in the workspace. It gets no input, and leaves no process running.",
  input,
  access: ({ command, outsideSandbox }) => ({ type: "command", command, ...(outsideSandbox && { outsideSandbox }) }),
  async run({ command, timeout }, { workspace, run, signal }) {
    const notes: string[] = [];
    // A failed scan must cost neither the command nor its result.
    const unknown = (error: Error) => void notes.push(`[The scan for changed files failed: ${error.message}.]`);

    const earlier = await scanner.run("snapshot", { workspace }, signal).catch(unknown);
    signal.throwIfAborted();
    const { output, ending, succeeded } = await run(command, Math.min(timeout || defaultSeconds, maxSeconds) * 1000);
    const changed =
      earlier === undefined
        ? undefined
        : await scanner.run("changesSince", { workspace, earlier }, signal).catch(unknown);

    if (changed && changed.length > maxChanged) {
      notes.push(`[${changed.length} files changed; the first ${maxChanged} are recorded.]`);
    }
    const text = [output.trimEnd() || "[no output]", `[${ending}]`, ...notes].join("\n");
    return { text, failed: !succeeded, changed: changed?.slice(0, maxChanged) };
  },
});
