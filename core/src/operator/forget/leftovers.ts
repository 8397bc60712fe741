import pLimit from "p-limit";
import { failureOf } from "../../contract/errors.js";
import type { StreamHead } from "../../contract/ledger.js";
import type { TaskSummary } from "../../contract/task-views.js";
import type { Place, SnapshotsInUse } from "../../contract/workspace.js";
import { eachHead, headOf, stateIn } from "../../dispatcher/ledger/heads.js";
import { idIn, type Journal, pageLength, taskKind } from "../../dispatcher/ledger/journal.js";
import { tombstoneKind } from "../../dispatcher/ledger/tombstones.js";
import type { Folders } from "../../dispatcher/workspace/folders.js";
import { contentFor, readsAtOnce } from "./rewrites.js";

/** The commit that removes tasks lists them here, until their files are gone too. */
export const leftoversStream = `${tombstoneKind}/leftovers`;

export interface Leftover extends Place {
  readonly id: string;
  readonly isErased: boolean;
  /** Its worktree goes whatever it holds. */
  readonly unmerged?: boolean | undefined;
}

const leftoversIn = (head: StreamHead | undefined) => stateIn<Leftover[]>(head) ?? [];
const folderOf = ({ workspace, worktree }: Place) => worktree?.source ?? workspace;

/** Whether no host is at work on the task at this moment. */
export async function isFree(stream: string, journal: Journal, folders: Folders): Promise<boolean> {
  const claim = await journal.store.claim(stream);
  if (!claim) return false;
  await journal.store.release(claim);
  const head = await headOf(journal.store, stream);
  if (head && !head.finished) folders.onFreed(await journal.read(idIn(head)));
  return true;
}

/** The tasks that remain, by their folder. */
class Remaining {
  /** Null for a task whose summary a repair has lost. */
  readonly #folders = new Map<string, string | null>();

  constructor(
    private readonly journal: Journal,
    private readonly folders: Folders,
  ) {}

  async inUse(folder: string): Promise<SnapshotsInUse> {
    const { journal, folders } = this;
    for await (const { stream, summary } of eachHead(journal.store, { kind: taskKind })) {
      if (this.#folders.has(stream)) break;
      const task: TaskSummary | null = JSON.parse(summary);
      this.#folders.set(stream, task && (task.worktreeOf ?? task.workspace));
    }
    const streams = [...this.#folders].flatMap(([stream, own]) => ((own ?? folder) === folder ? stream : []));
    const words = new Set<string>();
    const free = await pLimit(readsAtOnce).map(streams, async (stream) => {
      const wasFree = await isFree(stream, journal, folders);
      let head: StreamHead | undefined;
      for (let from = 0; from < (head?.revision ?? 1); from += pageLength) {
        const page = await journal.store.read(stream, from, pageLength);
        head = page?.head;
        for (const { json } of page?.events ?? [])
          for (const word of json.match(/[0-9a-f]{32,}/g) ?? []) words.add(word);
      }
      return wasFree;
    });
    return { words, isBusy: free.includes(false) };
  }
}

/** Removes the files of forgotten tasks, and says which are still there. */
export async function clearLeftovers(journal: Journal, folders: Folders): Promise<string[]> {
  const { store } = journal;
  const byFolder = new Map<string, Leftover[]>();
  for (const each of leftoversIn(await headOf(store, leftoversStream))) {
    if (!byFolder.get(folderOf(each))?.push(each)) byFolder.set(folderOf(each), [each]);
  }
  const [remaining, cleared, left] = [new Remaining(journal, folders), new Set<string>(), [] as string[]];
  for (const [folder, tasks] of byFolder) {
    try {
      const workspaces = await folders.workspaces();
      // Days may have passed since the order, and somebody may have gone on working there.
      const held = new Set<string>();
      for (const { id, worktree, unmerged } of tasks) {
        if (!worktree || unmerged || !(await workspaces.workHeld(worktree, id))) continue;
        held.add(id);
        const what = `The worktree ${worktree.folder} or its branch now has work that is not merged, and stays.`;
        left.push(`${what} Merge that, or remove both with git.`);
      }
      const places = tasks.map((task) => (held.has(task.id) ? { id: task.id, workspace: folder } : task));
      let used: SnapshotsInUse | undefined;
      await workspaces.forget(places, async () => {
        used = await remaining.inUse(folder);
        return used;
      });
      if (used?.isBusy && tasks.some(({ isErased }) => isErased)) {
        throw new Error("Another task is at work there. Give the same order again once it has stopped.");
      }
      for (const { id } of tasks) if (!held.has(id)) cleared.add(id);
    } catch (thrown) {
      left.push(`Snapshots or worktrees of ${folder} are still there. ${failureOf(thrown).message}`);
    }
  }
  while (cleared.size > 0) {
    const head = await headOf(store, leftoversStream);
    const content = contentFor(leftoversIn(head).filter(({ id }) => !cleared.has(id)));
    const append = { stream: leftoversStream, expected: head?.revision ?? 0, seen: head?.summary, ...content };
    if ((await store.append(append)) === "committed") break;
  }
  return left;
}
