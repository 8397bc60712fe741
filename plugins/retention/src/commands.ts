import { existsSync } from "node:fs";
import { createInterface } from "node:readline/promises";
import { parseArgs } from "node:util";
import type { CommandContext, Forgotten, Host } from "@docket-agent/core";
import { count } from "@docket-agent/kit/layout";
import { age } from "./age.js";
import type { Elsewhere } from "./elsewhere.js";

const flags = `  --unmerged    even if a worktree or branch has work that is not merged
  --dry-run     only say what would be removed
  --yes         do not ask`;

const usages = {
  prune: `Usage: docket prune --older-than AGE [options]

Removes the finished tasks that nothing has happened to for AGE, such as 12h, 30d or 8w, with their snapshots and worktrees.

${flags}`,
  erase: `Usage: docket erase TASK [options]

Removes a finished task from every file and row, with its snapshots, its worktree and the chat sessions that name it.

${flags}`,
};
type Verb = keyof typeof usages;
type Outcome = Forgotten & { readonly elsewhere?: Elsewhere };

const boolean = { type: "boolean", default: false } as const;
const options = {
  "older-than": { type: "string" },
  unmerged: boolean,
  "dry-run": boolean,
  yes: { ...boolean, short: "y" },
  help: { ...boolean, short: "h" },
} as const;

const maxListed = 20;
const alsoErased =
  "This also empties the chat sessions that name it, and deletes the files in the ledger's aside folder.";
const notErased =
  "Your own files, and any copy of the home that you made, are not touched.\nThe commits of a removed branch stay in its repository until: git gc --prune=now\nChange a secret that has leaked.";

function listed(heading: string, lines: readonly string[], max = maxListed): string[] {
  const more = lines.length > max ? [`and ${lines.length - max} more; --json has all`] : [];
  return lines.length === 0 ? [] : [heading, ...[...lines.slice(0, max), ...more].map((line) => `  ${line}`)];
}

const sparedLines = ({ spared }: Forgotten) =>
  listed(
    `Spared ${count(spared.length, "task")}:`,
    spared.map(({ id, why }) => `${id}  ${why}`),
  );

/** Nothing is cut, since the task's neighbours cannot be asked for again once it has gone. */
function elsewhereLines({ elsewhere }: Outcome): string[] {
  if (!elsewhere) return [];
  const { backups, ledgers, evaluations, tasks } = elsewhere;
  const all = (heading: string, lines: readonly string[]) => listed(heading, lines, lines.length);
  return [
    ...all(
      "Not touched: these backups",
      backups.map((each) => (existsSync(each) ? each : `${each} (not there now)`)),
    ),
    ...all("Not touched: these ledgers, which migrate left behind", ledgers),
    ...all("Not touched: these evaluations, which have copies of projects", evaluations),
    ...all("Not touched: these tasks of the same folder, whose records and snapshots have what was there", tasks),
  ];
}

function preview(verb: Verb, plan: Outcome): string {
  const rows = plan.removed.map(({ id, createdAt, title }) => `${id}  ${createdAt.slice(0, 10)}  ${title}`);
  const heading = `Would remove ${count(rows.length, "task")} for good, with any snapshots, worktrees and branches:`;
  const none =
    verb === "erase" ? "The task has gone already. Would remove what is left of it." : "There is nothing to remove.";
  const lines = rows.length === 0 ? [none] : listed(heading, rows);
  return [...lines, ...(verb === "erase" ? [alsoErased] : []), ...elsewhereLines(plan), ...sparedLines(plan)].join(
    "\n",
  );
}

async function isConfirmed(): Promise<boolean> {
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => lines.once("close", () => resolve("")));
  const answer = await Promise.race([lines.question("Remove? [y/N] ").catch(() => ""), closed]).finally(() =>
    lines.close(),
  );
  return /^y(es)?$/i.test(answer.trim());
}

function readArguments(verb: Verb, host: Host, args: readonly string[]) {
  try {
    const { values, positionals } = parseArgs({ args: [...args], options, allowPositionals: true });
    const olderThan = values["older-than"];
    if (values.help) return { ...values, target: {} };
    if (verb === "erase") {
      if (positionals.length !== 1 || olderThan !== undefined) throw new Error("erase takes one task.");
      return { ...values, target: { id: positionals[0] } };
    }
    if (positionals.length > 0) throw new Error("prune takes no task. To remove one: docket erase TASK");
    const { data: ms, error } = age.safeParse(olderThan);
    if (error) throw new Error(`--older-than: ${error.issues[0]?.message}.`);
    return { ...values, target: { before: host.clock.now() - ms } };
  } catch (thrown) {
    throw host.error("usage", `${(thrown as Error).message}\n\n${usages[verb]}`);
  }
}

async function run(verb: Verb, host: Host, args: readonly string[], context: CommandContext): Promise<number> {
  const { print, say } = context;
  const { target, unmerged, yes, help, "dry-run": onlySay } = readArguments(verb, host, args);
  if (help) {
    print({ usage: usages[verb] }, () => usages[verb]);
    return 0;
  }
  // The ledger is not held while the question waits.
  async function call(dryRun: boolean): Promise<Outcome> {
    const order = { id: "retention", name: verb, input: { ...target, unmerged, dryRun } };
    const outcome = (await context.withOperator((operator) => operator.callService(order))).result as Outcome;
    const [kept] = verb === "erase" ? outcome.spared : [];
    if (kept) throw host.error("order_refused", `Task ${kept.id} was not erased. ${kept.why}`);
    return outcome;
  }

  const plan = onlySay || !yes ? await call(true) : undefined;
  if (plan && onlySay) {
    print(plan, () => preview(verb, plan));
    return 0;
  }
  if (plan && (plan.removed.length > 0 || verb === "erase")) {
    say(preview(verb, plan));
    if (!process.stdin.isTTY) throw host.error("usage", "Nothing was removed. With no terminal to ask at, add --yes.");
    if (!(await isConfirmed())) throw host.error("order_refused", "Nothing was removed.");
  }
  const outcome = await call(false);
  const { removed, left } = outcome;
  const erased = removed[0] ? `Erased task ${removed[0].id}.` : "The ledger no longer had that task.";
  const done =
    verb === "erase" ? [erased, ...elsewhereLines(outcome), notErased] : [`Pruned ${count(removed.length, "task")}.`];
  // The title may be the very secret.
  const result = { ...outcome, removed: removed.map(({ id }) => id) };
  print(result, () => [...done, ...sparedLines(outcome), ...left].join("\n"));
  return left.length > 0 ? 1 : 0;
}

export const prune = run.bind(undefined, "prune");
export const erase = run.bind(undefined, "erase");
