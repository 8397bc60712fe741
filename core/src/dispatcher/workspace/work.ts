import { codedError } from "../../contract/errors.js";
import type { ChangeEvidence, ForkOptions, When } from "../../contract/judge.js";
import type { Sandbox } from "../../contract/sandbox.js";
import type { Change, FileChange, Fork, Workspaces } from "../../contract/workspace.js";
import type { Scoped } from "../../gates/scope-of.js";
import type { Secrets } from "../../gates/secrets.js";
import type { Task } from "../../task/state.js";
import { type Stretch, unjudged } from "../../task/writes.js";

const maxDiffBytes = 2_000_000;
const maxNamedFiles = 50;
const noSnapshot =
  "The task wrote with no snapshot, so only the files that its edit tools named are known, and no diff.";

const inFork = "This work is in a copy. Only its files will be kept, and no commit, branch or stash.";

/** A check may write thousands of files. Those that were there before matter most. */
function byChecks(files: readonly FileChange[]): string {
  const sorted = files.toSorted((a, b) => Number(a.status === "added") - Number(b.status === "added"));
  const named = sorted.slice(0, maxNamedFiles).map(({ path, status }) => `${status} ${JSON.stringify(path)}`);
  const more = files.length > named.length ? ` and ${files.length - named.length} more` : "";
  return `After this diff was taken, running the checks ${named.join(", ")}${more}.`;
}

/** What a task has done to its workspace, for its judges. */
export class Work {
  readonly #task: Task & Scoped;
  readonly #workspaces: () => Promise<Workspaces>;
  readonly #secrets: Secrets;
  #snapshots: Promise<Record<When, string> | undefined> | undefined;

  constructor(task: Task, workspaces: () => Promise<Workspaces>, secrets: Secrets) {
    this.#task = task;
    this.#workspaces = workspaces;
    this.#secrets = secrets;
  }

  /** The task's change, or one step's. With `paths`, only in those. Undefined where there is none. */
  async change({
    step,
    paths,
  }: {
    step?: number | undefined;
    paths?: readonly string[] | undefined;
  } = {}): Promise<ChangeEvidence | undefined> {
    const { entry, writes, filesChanged } = this.#task;
    if (writes.wentUnsaved && filesChanged.length > 0) {
      const files = filesChanged.map((path) => ({ path, status: "modified", added: null, removed: null }) as const);
      return { files, dependencies: [], notes: [noSnapshot], diff: "", isCut: false };
    }
    if (writes.stretches.length === 0) return undefined;
    const changes = (await changesFor(this.#task, unjudged(this.#task), step, this.#workspaces)).map((change) =>
      paths ? { ...change, paths } : change,
    );
    if (changes.length === 0) return undefined;
    const { files, patch, notes } = await (await this.#workspaces()).diff(entry.authority, changes, maxDiffBytes);
    const stretches = unjudged(this.#task);
    const dependencies = [...new Set(stretches.flatMap((stretch) => stretch.dependencies))];
    if (files.length + dependencies.length === 0) return undefined;
    const diff = this.#secrets.maskDiff(patch, entry.authority);
    const all = [...(this.#task.fork ? [inFork] : []), ...stretches.flatMap((each) => each.notes), ...notes];
    const listed = { files, dependencies, notes: [...new Set(all)] };
    return { ...this.#secrets.maskAll(listed), diff, isCut: notes.length > 0 };
  }

  /** The same for a judge that comes after the checks. They run the worker's code, so it is told what they changed too. */
  async changeAfterChecks(step: number, final: boolean): Promise<ChangeEvidence | undefined> {
    const { entry, writes } = this.#task;
    const change = await this.change({ step: final ? undefined : step });
    const own = writes.open?.steps.find(({ number }) => number === step);
    if (!change || !writes.open || !own) return change;
    const workspaces = await this.#workspaces();
    const [{ from, steps }, { id: to }] = [writes.open, await workspaces.snapshot(entry.authority)];
    if (from === to) return change;
    const { files } = await workspaces.diff(entry.authority, [
      { from, to, paths: steps.length > 1 ? own.paths : undefined },
    ]);
    return files.length > 0 ? { ...change, notes: [...change.notes, this.#secrets.mask(byChecks(files))] } : change;
  }

  /** Without the task's work, and with it. What others changed while the task waited is in both. */
  snapshots(): Promise<Record<When, string> | undefined> {
    this.#snapshots ??= this.#findSnapshots();
    return this.#snapshots;
  }

  async #findSnapshots(): Promise<Record<When, string> | undefined> {
    const { entry, writes } = this.#task;
    if (!writes.open || writes.wentUnsaved) return undefined;
    const after = writes.open.from;
    const changes = await changesFor(this.#task, unjudged(this.#task), undefined, this.#workspaces);
    const before = changes[0]?.from ?? after;
    if (changes.every(({ to }, index) => to === (changes[index + 1]?.from ?? after))) return { before, after };
    const { from, to, conflicts } = await (await this.#workspaces()).planUndo(entry.authority, changes);
    return { before: conflicts.length > 0 ? before : to, after: from };
  }

  async #snapshot(when: When): Promise<string> {
    const snapshots = await this.snapshots();
    if (!snapshots) throw codedError("workspace_failed", "The task has no snapshot of its workspace.");
    return snapshots[when];
  }

  async list(when: When): Promise<readonly string[]> {
    return (await this.#workspaces()).listFiles(this.#task.entry.authority, await this.#snapshot(when));
  }

  /** What the workers' own commands have left where no snapshot sees it, until the judge began. */
  async marks(until: number, sandbox: Sandbox | undefined): Promise<string[]> {
    const { entry, writes, services, fork } = this.#task;
    const id = fork?.id ?? this.#task.id;
    const since = writes.start?.commandsSince;
    if (since === undefined) return [];
    const [hasCaches, hasBuilds] = await Promise.all([
      sandbox?.scopes?.wasWritten?.(id, since, until),
      (await this.#workspaces()).wasBuilt(entry.authority, since, until),
    ]);
    return [
      ...(services.length > 0 || Object.keys(entry.authority.services ?? {}).length > 0 ? ["a service"] : []),
      ...(hasCaches ? ["caches"] : []),
      ...(hasBuilds ? ["build folders"] : []),
    ];
  }

  async read(when: When, paths: readonly string[]): Promise<(Uint8Array | undefined)[]> {
    const snapshot = await this.#snapshot(when);
    return (await this.#workspaces()).readFiles(this.#task.entry.authority, snapshot, paths);
  }

  async fork({ at, swapped, rewritten, packages }: ForkOptions, inPlace: boolean, signal: AbortSignal): Promise<Fork> {
    const { entry, writes } = this.#task;
    const [own, other] = [await this.#snapshot(at), await this.#snapshot(at === "after" ? "before" : "after")];
    const withPathsFrom = swapped && { snapshot: other, paths: swapped };
    const saved = packages === "present" ? undefined : writes.start?.installed;
    const dependencies = writes.start && { since: writes.start.at, saved };
    const request = { at: own, withPathsFrom, rewritten, dependencies, inPlace };
    return (await this.#workspaces()).fork(entry.authority, request, signal);
  }
}

/** The stretches as changes, or only a step's. Where the last has no snapshot at its end, one is taken now. */
export async function changesFor(
  { entry, generation }: Task,
  stretches: readonly Stretch[],
  step: number | undefined,
  workspaces: () => Promise<Workspaces>,
): Promise<Change[]> {
  const isOpen = stretches.length > 0 && stretches.at(-1)?.to === undefined;
  const now = isOpen ? (await (await workspaces()).snapshot(entry.authority)).id : "";
  return stretches.flatMap((stretch, index) => {
    const own = stretch.steps.find(({ number }) => number === step);
    if (step !== undefined && !(own && stretch.generation === generation)) return [];
    // Steps that run side by side write different paths.
    const paths = stretch.steps.length > 1 ? own?.paths : undefined;
    return { from: stretch.from, to: stretch.to ?? stretches[index + 1]?.from ?? now, paths };
  });
}
