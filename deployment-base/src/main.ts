import { CommanderError } from "commander";
import { createProgram } from "./cli/program.js";
import { createContext } from "./context.js";
import { protectLazyImports } from "./lazy-imports.js";

async function report(thrown: unknown, json: boolean): Promise<number> {
  if (thrown instanceof CommanderError && thrown.exitCode === 0) return 0;
  const { commandCodes, failureOf, isCommandCode } = await import("@docket-agent/core/errors");
  const { say, print } = createContext({ json, home: "." });
  const misuse = (error: CommanderError) =>
    error.code === "commander.help" ? "Name a command." : `${error.message.replace(/^error: /, "")}\nSee --help.`;
  const failure = thrown instanceof CommanderError ? { code: "usage", message: misuse(thrown) } : failureOf(thrown);
  const code = isCommandCode(failure.code) ? failure.code : "internal";
  say(code === "internal" && thrown instanceof Error ? `${thrown.stack}` : failure.message);
  if (json) print({ error: { code, message: failure.message } }, () => "");
  return commandCodes[code].exit;
}

async function main(): Promise<void> {
  protectLazyImports();
  const streams = [process.stdout, process.stderr];
  // A reader that has gone, as `head` does, must not stop a task half-way.
  for (const stream of streams) stream.on("error", () => {});

  const program = createProgram();
  try {
    await program.parseAsync();
  } catch (thrown) {
    process.exitCode = await report(thrown, program.opts().json === true);
  }

  // A plugin may have left a timer or a socket open.
  await Promise.all(streams.map((stream) => new Promise((flushed) => stream.write("", flushed))));
  process.exit();
}

void main();
