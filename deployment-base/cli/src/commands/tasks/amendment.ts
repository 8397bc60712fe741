import type { Amendment, TaskDetail } from "@docket-agent/core";
import { codedError } from "@docket-agent/core/errors";
import type { Context } from "../../context.js";
import { checkTask } from "../../files/check-task.js";
import { pathsToRead } from "./task-input.js";

/** The options that give a list, and their keys in a task. */
export const listKeys = {
  check: "checks",
  hiddenCheck: "hiddenChecks",
  allow: "allow",
  allowOutside: "allowOutside",
  read: "read",
  network: "network",
  secret: "secrets",
  tool: "tools",
} as const;
export type ListKey = (typeof listKeys)[keyof typeof listKeys];

export type AmendFlags = { readonly [Flag in keyof typeof listKeys]?: readonly string[] } & {
  readonly expires?: string;
  readonly setup?: string;
  readonly budget?: readonly string[];
  readonly clear?: readonly string[];
  readonly add?: boolean;
};

const emptied: Readonly<Record<string, Amendment>> = {
  check: { checks: [] },
  "hidden-check": { hiddenChecks: [] },
  allow: { allow: [] },
  "allow-outside": { allowOutside: [] },
  read: { read: [] },
  network: { network: [] },
  secret: { secrets: [] },
  services: { services: {} },
};

function cleared(name: string): Amendment {
  const word = name.trim().toLowerCase();
  const found = Object.entries(emptied).find(([key]) => key === word || `${key}s` === word);
  if (!found) throw codedError("usage", `--clear takes one of: ${Object.keys(emptied).join(", ")}.`);
  return found[1];
}

function limit(setting: string): [string, string | number] {
  const [, key, value] = /^\s*(\w+)\s*=\s*(\S+)\s*$/.exec(setting) ?? [];
  if (key && value) return [key, Number.isNaN(Number(value)) ? value : Number(value)];
  throw codedError("usage", "--budget takes modelCalls, workingTime, tokens or costUsd, as in: --budget costUsd=5");
}

/** What the flags ask for, checked as the options of `run` are. */
export function readAmendment({ cwd }: Context, flags: AmendFlags): Amendment {
  const all = {
    ...Object.fromEntries(Object.entries(listKeys).map(([flag, key]) => [key, flags[flag as keyof typeof listKeys]])),
    read: pathsToRead(cwd, flags.read),
    expires: flags.expires,
    setup: flags.setup,
    budget: flags.budget && Object.fromEntries(flags.budget.map(limit)),
  };
  const given = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
  const empty: Amendment = Object.assign({}, ...(flags.clear ?? []).map(cleared));
  const both = Object.keys(empty).find((key) => key in given);
  if (both) throw codedError("usage", `The task's ${both} cannot be both cleared and given. Leave out --clear.`);
  const { task: _, ...amendment } = checkTask({ task: "-", ...given, ...empty });
  if (Object.keys(amendment).length > 0) return amendment;
  throw codedError("usage", 'Name what to replace, as in: docket amend TASK --check "npm test"');
}

/** Nothing for `tools` means every tool. */
export function listOf(
  { checks, hiddenChecks = [], authority }: TaskDetail,
  key: ListKey,
): readonly string[] | undefined {
  return { ...authority, read: authority.read ?? [], checks, hiddenChecks }[key];
}

/** For `--add`: each list that is given follows what the task has. */
export function addedTo(task: TaskDetail, amendment: Amendment): Amendment {
  const joined = Object.values(listKeys).flatMap((key) => {
    const [has, more] = [listOf(task, key), amendment[key]];
    if (!more?.length) return [];
    if (!has) throw codedError("usage", `Task ${task.id} has every tool already, so --add --tool would add nothing.`);
    return [[key, [...new Set([...has, ...more])]]];
  });
  return { ...amendment, ...Object.fromEntries(joined) };
}
