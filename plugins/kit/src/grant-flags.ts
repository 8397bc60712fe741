import { existsSync, statSync } from "node:fs";
import { type ParseArgsConfig, parseArgs } from "node:util";
import type { CommandContext, Host, TaskInput } from "@docket-agent/core";
import { pathFrom } from "./paths.js";

/** For a command through which a model delegates: the flags that say what each of its tasks gets. */

export type Grants = Omit<TaskInput, "task">;

export const grantsUsage = `\
  --workspace <dir>          the folder to work in (default: the current one)
  --strategy <id>            how a task is cut into steps
  --tier <tier>              run every step on simple, medium or high
  --check <command>          must succeed before a task completes; repeatable
  --allow <command>          an exact command that may run where there is no sandbox; repeatable
  --allow-outside <command>  an exact command that may run outside the sandbox; repeatable
  --read <path>              a file or folder outside the workspace that may be read; repeatable
  --network <host>           a host that sandboxed commands may reach; repeatable
  --tool <name>              offer only the tools so named; repeatable
  --secret <name>            a secret variable that commands get; repeatable
  --expires <duration>       end a task's authority after this long, such as 2h
  --approve <what>           wait for approval of the plan, or of each of the steps`;

const one = { type: "string" } as const;
const many = { type: "string", multiple: true } as const;
export const grantOptions = {
  workspace: one,
  strategy: one,
  tier: one,
  expires: one,
  approve: one,
  check: many,
  allow: many,
  "allow-outside": many,
  read: many,
  network: many,
  tool: many,
  secret: many,
} as const;

type Options = NonNullable<ParseArgsConfig["options"]>;
type Parsed<Known extends Options> = ReturnType<typeof parseArgs<{ options: Known; allowPositionals: true }>>;
type UsageError = (message: string) => Error;

export const usageErrors =
  (host: Host, context: CommandContext, command: string): UsageError =>
  (message) =>
    host.error("usage", `${message}\nSee: ${context.command(`docket ${command} --help`)}`);

export function parseFlags<Known extends Options>(
  args: readonly string[],
  options: Known,
  usageError: UsageError,
): Parsed<Known> {
  try {
    return parseArgs({ args: [...args], options, allowPositionals: true });
  } catch (thrown) {
    throw usageError((thrown as Error).message.replace(/\. To specify a positional.*/s, "."));
  }
}

/** A further value must have the name of a task's key. */
export function grantsFrom(
  values: Parsed<typeof grantOptions>["values"],
  context: CommandContext,
  usageError: UsageError,
): Grants {
  const { workspace: folder = ".", ...given } = values;
  const workspace = pathFrom(context.cwd, folder);
  if (folder.trim() === "" || !existsSync(workspace) || !statSync(workspace).isDirectory()) {
    throw usageError(`The workspace "${folder}" is not a folder. Name one that exists.`);
  }
  const { check: checks, "allow-outside": allowOutside, tool: tools, secret: secrets, read, ...same } = given;
  const { task: _, ...grants } = context.checkTask({
    task: "-",
    workspace,
    checks,
    allowOutside,
    tools,
    secrets,
    read: read?.map((path) => path && pathFrom(context.cwd, path)),
    ...same,
  });
  return grants;
}
