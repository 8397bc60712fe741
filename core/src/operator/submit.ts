import { hash, randomUUID } from "node:crypto";
import { realpathSync, statSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import type * as z from "zod";
import { codedError, failureOf } from "../contract/errors.js";
import type { BookEntry } from "../contract/events.js";
import type { Strategy } from "../contract/strategy.js";
import type { Worktrees } from "../contract/worktree.js";
import { type Journal, unlessGone } from "../dispatcher/ledger/journal.js";
import { tombstoneOf } from "../dispatcher/ledger/tombstones.js";
import { contains } from "../gates/rules.js";
import type { Secrets } from "../gates/secrets/secrets.js";
import type { Draft } from "../task/draft.js";
import { isLive, type Task } from "../task/state.js";
import { asAsked, type Blockers } from "./blockers.js";
import type { inputs } from "./inputs.js";
import { aliasOf, markAlias, markSecret } from "./marks.js";
import { idForKey, isTaskId } from "./task-id.js";

type Submission = z.output<typeof inputs.submit>;
type Input = Submission["tasks"][number];

/** What taking a task in needs from the host. */
export interface Intake {
  /** The real paths of Docket's home and of whatever else of its own lies outside it. */
  readonly ownPaths: readonly string[];
  /** The real paths that no task may read. */
  hidden(): readonly string[];
  /** What the config gives a task that names no budget. */
  readonly budget: Input["budget"];
  readonly secrets: Secrets;
  /** The strategy that the task names, or else the usual one for its kind. Throws when it is not installed. */
  strategyFor(input: Input): Promise<Strategy>;
  /** Throws when the host could not honour the task, as when it has checks and nothing to run them. */
  assertRunnable(input: Pick<Input, "checks" | "hiddenChecks" | "steps" | "tools" | "secrets">): Promise<void>;
  /** Throws when the request is too large for a model that would get it. */
  assertFits(entry: BookEntry, strategy: Strategy): void;
  worktrees(): Promise<Worktrees>;
  /** Asked at each submission. The function adds a project's settings to a task, and sets `project` to its name. */
  readonly projects?: (() => (input: Input) => Input) | undefined;
}

const invalid = (message: string) => codedError("input_invalid", `${message} Nothing was submitted.`);

function keyConflict(key: string | undefined, id: string, which: string) {
  const owner = `The key ${JSON.stringify(key)} belongs to task ${id}`;
  return codedError("key_conflict", `${owner}, which ${which}. Use a new key for a new task.`);
}

function existing(given: string, what: string, kind: string): string {
  try {
    return realpathSync.native(given);
  } catch (error) {
    throw invalid(`${what} ${given} cannot be opened (${failureOf(error).code}). Name a ${kind} that exists.`);
  }
}

export function realReadable(given: string, { hidden }: Intake): string {
  if (!isAbsolute(given)) throw invalid(`A path to read must be absolute, and ${given} is not.`);
  const path = existing(given, "The path to read", "file or folder");
  const covering = hidden().find((each) => contains(each, path));
  if (!covering) return path;
  throw invalid(
    `${covering} is hidden from every task, so ${given} cannot be granted. Grant a copy of what is needed.`,
  );
}

export function realWorkspace(given: string | undefined, ownPaths: readonly string[]): string {
  if (given === undefined || !isAbsolute(given)) throw invalid("A task needs a workspace, as an absolute path.");
  const workspace = existing(given, "The workspace", "folder");
  if (!statSync(workspace).isDirectory()) throw invalid(`The workspace ${given} is not a folder.`);
  const exposes = (own: string) => {
    const worktrees = join(own, "worktrees");
    // Plugins keep other things beside the tasks' worktrees, such as snapshots and agents' logins.
    if (contains(worktrees, workspace)) return !isTaskId(relative(worktrees, workspace).replace(/[./].*/s, ""));
    const parts = ["ledger", "plugins", "run", "secrets"];
    return contains(workspace, own) || parts.some((part) => contains(join(own, part), workspace));
  };
  const exposed = ownPaths.find(exposes);
  if (exposed) {
    const what = `Docket's home or its files (${exposed})`;
    throw invalid(
      `The workspace ${workspace} would put ${what} within a worker's reach. Name another with --workspace.`,
    );
  }
  return workspace;
}

export function refuseSecrets(input: object, secrets: Secrets): void {
  const name = secrets.foundIn(JSON.stringify(input));
  if (!name) return;
  const why = `That text holds the value of the secret ${name}, which must not be saved or sent to a model.`;
  throw codedError("input_invalid", `${why} Refer to a variable by its name, and grant it with --secret.`);
}

async function entryFor(
  input: Input,
  place: Pick<BookEntry["authority"], "workspace" | "worktree">,
  source: Pick<BookEntry, "origin" | "verbatim" | "project">,
  intake: Intake,
): Promise<BookEntry> {
  const { task, outcomes, checks, tools, allow, allowOutside, network, secrets, tier, key, steps, approve } = input;
  await intake.assertRunnable(input);
  intake.secrets.addGranted(secrets);
  intake.secrets.addFromFiles(place);
  refuseSecrets(input, intake.secrets);
  const chosen = await intake.strategyFor(input);
  const { id, version, runsWrittenSteps = false } = chosen;
  if (runsWrittenSteps !== (steps !== undefined)) {
    throw invalid(
      `The ${id} strategy ${steps ? "makes its own steps, and would ignore" : "needs a task file with"} \`steps\`.`,
    );
  }
  const { modelCalls = 1000, workingTime: workingMs = 8 * 3_600_000, ...caps } = { ...intake.budget, ...input.budget };
  const budget = { modelCalls, workingMs, ...caps };
  const { workspace, worktree } = place;
  const authority = {
    workspace,
    worktree,
    tools,
    allow,
    allowOutside,
    read: input.read.length > 0 ? input.read.map((path) => realReadable(path, intake)) : undefined,
    network,
    secrets,
    setup: input.setup,
    services: input.services,
    lifetimeMs: input.expires,
    budget,
  };
  const strategy = { id, version };
  const hiddenChecks = input.hiddenChecks.length > 0 ? input.hiddenChecks : undefined;
  const entry = { task, outcomes, checks, hiddenChecks, authority, strategy, tier, key, steps, approve, ...source };
  intake.assertFits(entry, chosen);
  return entry;
}

/** Empty lists are left out, so that a release which adds a key gives the same digest. */
function digestOf({ key: _, ...given }: Input): string {
  const said = Object.entries(given).filter(([, value]) => value !== undefined && JSON.stringify(value) !== "[]");
  return hash("sha256", JSON.stringify(said.sort(([a], [b]) => (a < b ? -1 : 1))), "base64url").slice(0, 22);
}

/** The config may change between two submissions of one task, so a strategy or a budget is compared only if named. */
function assertSame(saved: BookEntry, entry: BookEntry, input: Input, id: string): void {
  if (saved.project && saved.project.submitted === entry.project?.submitted) return;
  const fields = [
    "key",
    "task",
    "outcomes",
    "checks",
    "hiddenChecks",
    "tier",
    "steps",
    "approve",
    "authority",
  ] as const;
  const budget = input.budget ? entry.authority.budget : saved.authority.budget;
  const given = { ...entry, authority: asAsked({ ...entry.authority, budget }) };
  const first = { ...saved, authority: asAsked(saved.authority) };
  const differs =
    fields.find((field) => JSON.stringify(first[field]) !== JSON.stringify(given[field])) ??
    (input.strategy !== undefined && input.strategy !== saved.strategy.id ? "strategy" : undefined);
  if (!differs) return;
  const what =
    differs === "authority" ? "workspace, worktree, grants or budget" : differs === "task" ? "text" : differs;
  throw keyConflict(entry.key, id, `differs in its ${what}`);
}

interface Prepared {
  readonly entry: BookEntry;
  save(): Promise<Task>;
}

/** Checks every task before it saves any. */
export async function submit(...given: Parameters<typeof prepare>): Promise<Task[]> {
  return Promise.all((await prepare(...given)).map(({ save }) => save()));
}

/** Checks every task, and gives back the entry of each and what would save it. */
export async function prepare(
  { tasks: inputs, attempt = randomUUID(), origin, verbatim, base }: Submission,
  journal: Journal,
  intake: Intake,
  blockers?: Blockers,
): Promise<Prepared[]> {
  const workspaces = new Map<string | undefined, string>();
  const planned = new Map<string, Awaited<ReturnType<Worktrees["plan"]>>>();
  const keyed = new Map<string, BookEntry>();
  const prepared: Prepared[] = [];
  let withProject: ((input: Input) => Input) | undefined;
  for (const [index, given] of inputs.entries()) {
    const id = idForKey(given.key ?? `${attempt}/${index}`);
    const stored = given.key === undefined ? undefined : await savedEntry(journal, id);
    const saved = stored ?? keyed.get(id);
    const alias = given.key === undefined || saved ? undefined : await aliasOf(journal.store, id);
    if (given.key !== undefined && !saved) await refuseForgotten(alias ?? id, given.key, journal);
    let blocker = alias ? await journal.read(alias) : undefined;
    // A key goes on naming its task, whatever has become of the projects since.
    const known = saved ?? blocker?.original ?? blocker?.entry;
    if (known?.project && known.project.submitted === digestOf(given)) {
      prepared.push({ entry: known, save: async () => blocker ?? save(id, known, given, journal, !stored) });
      continue;
    }
    withProject ??= intake.projects?.();
    const hadNoProject = known && !known.project && given.project === undefined;
    const input = hadNoProject || !withProject ? given : withProject(given);
    const workspace = workspaces.get(input.workspace) ?? realWorkspace(input.workspace, intake.ownPaths);
    workspaces.set(input.workspace, workspace);
    if (base && !input.worktree) throw invalid("A base commit is for a worktree. Set `worktree: true`.");
    if (input.worktree && !planned.has(workspace)) {
      planned.set(workspace, await (await intake.worktrees()).plan(workspace, base));
    }
    const place = (input.worktree && planned.get(workspace)?.(id)) || { workspace };
    const project = input.project === undefined ? undefined : { name: input.project, submitted: digestOf(given) };
    const entry = await entryFor(input, place, { origin, verbatim, project }, intake);
    if (input.key !== undefined) {
      if (!known) blocker = await blockers?.find(entry);
      const first = saved ?? (blocker && { ...(known ?? blocker.entry), key: entry.key });
      if (first) assertSame(first, entry, input, blocker?.id ?? id);
      if (!blocker) keyed.set(id, saved ?? entry);
    }
    prepared.push({
      entry,
      save: () =>
        blocker
          ? markAlias(journal.store, id, blocker.id).then(() => blocker)
          : save(id, entry, input, journal, !stored),
    });
  }
  return prepared;
}

async function refuseForgotten(id: string, key: string, { store }: Journal): Promise<void> {
  const gone = await tombstoneOf(store, id);
  if (gone) throw keyConflict(key, id, `was ${gone}`);
}

async function savedEntry(journal: Journal, id: string): Promise<BookEntry | undefined> {
  const task = await journal.read(id).catch(unlessGone);
  return task?.original ?? task?.entry;
}

/** A task that was found in the ledger is never made again, even if it has been forgotten since. */
async function save(id: string, entry: BookEntry, input: Input, journal: Journal, isNew: boolean): Promise<Task> {
  for (const name of input.secrets) await markSecret(journal.store, name);
  const create = (draft: Draft) => {
    if (draft.task.revision === 0 && isLive(draft.task)) draft.add({ type: "submitted", entry });
  };
  const task = await journal.change(id, create, { create: isNew });
  if (task.entry !== entry) assertSame(task.original ?? task.entry, entry, input, id);
  return task;
}
