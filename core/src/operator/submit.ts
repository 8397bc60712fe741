import { randomUUID } from "node:crypto";
import { realpathSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type * as z from "zod";
import { codedError, failureOf } from "../contract/errors.js";
import type { BookEntry } from "../contract/events.js";
import type { Strategy } from "../contract/strategy.js";
import type { Journal } from "../dispatcher/journal.js";
import type { Draft } from "../task/draft.js";
import { contains } from "../task/gates.js";
import { isLive, type Task } from "../task/state.js";
import type { Secrets } from "../worker/secrets.js";
import type { inputs } from "./inputs.js";
import { idForKey } from "./task-id.js";

type Submission = z.output<typeof inputs.submit>;
type Input = Submission["tasks"][number];

/** What taking a task in needs from the host. */
export interface Intake {
  /** The real path of Docket's home. */
  readonly home: string;
  readonly secrets: Secrets;
  /** The named strategy, or else the configured one. Throws when it is not installed. */
  strategyFor(id: string | undefined): Promise<Strategy>;
  /** Throws when the host could not honour the task, as when it has checks and nothing to run them. */
  assertRunnable(input: Pick<Input, "checks" | "secrets">): void;
}

const invalid = (message: string) => codedError("input_invalid", `${message} Nothing was submitted.`);

function realWorkspace(given: string | undefined, home: string): string {
  if (given === undefined || !isAbsolute(given)) throw invalid("A task needs a workspace, as an absolute path.");
  let workspace: string;
  try {
    workspace = realpathSync.native(given);
  } catch (error) {
    throw invalid(`The workspace ${given} cannot be opened (${failureOf(error).code}). Name a folder that exists.`);
  }
  if (!statSync(workspace).isDirectory()) throw invalid(`The workspace ${given} is not a folder.`);
  if (contains(workspace, home) || ["ledger", "plugins", "run"].some((own) => contains(join(home, own), workspace))) {
    throw invalid(
      `The workspace ${workspace} would put Docket's home, ${home}, within a worker's reach. Name another folder with --workspace.`,
    );
  }
  return workspace;
}

export function refuseSecrets(texts: readonly string[], secrets: Secrets): void {
  const name = secrets.foundIn(texts.join("\0"));
  if (!name) return;
  const why = `That text holds the value of the secret ${name}, which must not be saved or sent to a model.`;
  throw codedError("input_invalid", `${why} Refer to a variable by its name, and grant it with --secret.`);
}

async function entryFor(input: Input, workspace: string, intake: Intake): Promise<BookEntry> {
  const { task, outcomes, checks, allow, secrets, budget, tier, key } = input;
  intake.assertRunnable(input);
  intake.secrets.addGranted(secrets);
  refuseSecrets([task, key ?? "", ...outcomes, ...checks, ...allow], intake.secrets);
  const { id, version } = await intake.strategyFor(input.strategy);
  const { modelCalls, workingTime: workingMs } = budget;
  const authority = { workspace, allow, secrets, budget: { modelCalls, workingMs } };
  return { task, outcomes, checks, authority, strategy: { id, version }, tier, key };
}

/** The configured strategy may change between two submissions of one task, so only a named one is compared. */
function assertSame(saved: BookEntry, entry: BookEntry, input: Input): void {
  const fields = ["key", "task", "outcomes", "checks", "tier", "authority"] as const;
  const differs =
    fields.find((field) => !isDeepStrictEqual(saved[field], entry[field])) ??
    (input.strategy !== undefined && input.strategy !== saved.strategy.id ? "strategy" : undefined);
  if (!differs) return;
  const what = differs === "authority" ? "workspace, grants or budget" : differs === "task" ? "text" : differs;
  const owner = `The key ${JSON.stringify(entry.key)} belongs to task ${idForKey(entry.key ?? "")}`;
  throw codedError("key_conflict", `${owner}, which differs in its ${what}. Use a new key for a new task.`);
}

/** Checks every task before it saves any. */
export async function submit(
  { tasks: inputs, attempt = randomUUID() }: Submission,
  journal: Journal,
  intake: Intake,
): Promise<Task[]> {
  const workspaces = new Map<string | undefined, string>();
  const keyed = new Map<string, BookEntry>();
  const checked: { input: Input; entry: BookEntry }[] = [];
  for (const input of inputs) {
    const workspace = workspaces.get(input.workspace) ?? realWorkspace(input.workspace, intake.home);
    workspaces.set(input.workspace, workspace);
    const entry = await entryFor(input, workspace, intake);
    checked.push({ input, entry });
    if (input.key === undefined) continue;
    const saved = keyed.get(input.key) ?? (await savedEntry(journal, idForKey(input.key))) ?? entry;
    assertSame(saved, entry, input);
    keyed.set(input.key, saved);
  }
  return Promise.all(
    checked.map(({ input, entry }, index) => save(idForKey(entry.key ?? `${attempt}/${index}`), entry, input, journal)),
  );
}

async function savedEntry(journal: Journal, id: string): Promise<BookEntry | undefined> {
  try {
    return (await journal.read(id)).entry;
  } catch (thrown) {
    if (failureOf(thrown).code === "task_not_found") return undefined;
    throw thrown;
  }
}

async function save(id: string, entry: BookEntry, input: Input, journal: Journal): Promise<Task> {
  const create = (draft: Draft) => {
    if (draft.task.revision === 0 && isLive(draft.task)) draft.add({ type: "submitted", entry });
  };
  const task = await journal.change(id, create, { create: true });
  if (task.entry !== entry) assertSame(task.entry, entry, input);
  return task;
}
