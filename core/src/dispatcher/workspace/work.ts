import { codedError } from "../../contract/errors.js";
import type { ChangeEvidence, ForkOptions, When } from "../../contract/judge.js";
import type { Sandbox } from "../../contract/sandbox.js";
import type { FileChange, Fork, Workspaces } from "../../contract/workspace.js";
import type { Scoped } from "../../gates/scope-of.js";
import type { Secrets } from "../../gates/secrets/secrets.js";
import { covering } from "../../task/clip.js";
import type { Task } from "../../task/state.js";
import { isDirty, unjudged } from "../../task/writes.js";
import { changesFor, outputNotes, sharedNotes } from "./stretches.js";

const maxDiffBytes = 2_000_000;
const noSnapshot =
  "The task wrote with no snapshot, so only the files that its edit tools named are known, and no diff.";

const inFork = "This work is in a copy. Only its files will be kept, and no commit, branch or stash.";

/** A check may write thousands of files. Those that were there before matter most. */
function byChecks(files: readonly FileChange[]): string[] {
  const named = (["modified", "deleted", "added"] as const).flatMap((status) => {
    const paths = covering(files.flatMap((file) => (file.status === status ? file.path : [])));
    return paths.map((path) => `${status} ${JSON.stringify(path)}`);
  });
  return named.length > 0 ? [`After this diff was taken, running the checks ${named.join(", ")}.`] : [];
}

/** With `paths`, only those files and folders. Without `all`, the checks' output is only named. */
interface Part {
  readonly step?: number | undefined;
  readonly paths?: readonly string[] | undefined;
  readonly all?: boolean | undefined;
}

interface Named {
  readonly notes: readonly string[];
  readonly output: readonly string[];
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

  /** Undefined where there is none. `later` is what the checks have done since the last snapshot. */
  async change({ step, paths, all }: Part = {}, later?: Named): Promise<ChangeEvidence | undefined> {
    const { entry, writes, filesChanged } = this.#task;
    if (writes.wentUnsaved && filesChanged.length > 0) {
      const files = filesChanged.map((path) => ({ path, status: "modified", added: null, removed: null }) as const);
      return { files, dependencies: [], notes: [noSnapshot], diff: "", isCut: false };
    }
    const stretches = unjudged(this.#task);
    const found = await changesFor(this.#task, stretches, step, this.#workspaces);
    const changes = (all ? found.whole : found.shown).map((change) => (paths ? { ...change, paths } : change));
    if (changes.length === 0 && !later) return undefined;
    const { files, patch, notes, output } = await (await this.#workspaces()).diff(
      entry.authority,
      changes,
      maxDiffBytes,
    );
    const dependencies = [...new Set(stretches.flatMap((stretch) => stretch.dependencies))];
    const named = [
      ...(await sharedNotes(this.#task, found, this.#workspaces)),
      ...(later?.notes ?? []),
      ...outputNotes([...new Set([...(output ?? []), ...(later?.output ?? [])])]),
    ];
    if (files.length + dependencies.length + named.length === 0) return undefined;
    const diff = this.#secrets.maskDiff(patch, entry.authority);
    const said = [...(this.#task.fork ? [inFork] : []), ...stretches.flatMap((each) => each.notes), ...notes, ...named];
    const listed = { files, dependencies, notes: [...new Set(said)] };
    return { ...this.#secrets.maskAll(listed), diff, isCut: notes.length > 0 };
  }

  /** The same for a judge that comes after the checks. They run the worker's code, so it is told what they changed too. */
  async changeAfterChecks(step: number, final: boolean): Promise<ChangeEvidence | undefined> {
    const [task, { open }, part] = [this.#task, this.#task.writes, { step: final ? undefined : step }];
    if (!open || !isDirty(task, step)) return this.change(part);
    const found = await changesFor(task, [{ ...open, to: undefined }], step, this.#workspaces);
    if (found.shown.every(({ from, to }) => from === to)) return this.change(part);
    const { files, output = [] } = await (await this.#workspaces()).diff(task.entry.authority, found.shown);
    const notes = [...byChecks(files), ...(await sharedNotes(task, found, this.#workspaces))];
    return this.change(part, { notes, output });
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
    const { whole: changes } = await changesFor(this.#task, unjudged(this.#task), undefined, this.#workspaces);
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
