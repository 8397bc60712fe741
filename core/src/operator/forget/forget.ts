import pLimit from "p-limit";
import { codedError } from "../../contract/errors.js";
import type { Rewrite, StreamHead } from "../../contract/ledger.js";
import type { ForgetRequest, Forgotten } from "../../contract/service.js";
import { idIn, type Journal, streamOf } from "../../dispatcher/ledger/journal.js";
import { tombstoneOf } from "../../dispatcher/ledger/tombstones.js";
import type { Folders } from "../../dispatcher/workspace/folders.js";
import { isOver, type Task } from "../../task/state.js";
import { summaryOf } from "../../task/views/present.js";
import { onceLetGo } from "../exclusive.js";
import { kindsOfServices } from "../marks.js";
import { wholeId } from "../task-id.js";
import { clearLeftovers, isFree, type Leftover, leftoversStream } from "./leftovers.js";
import { headsOf, readsAtOnce, restated, tombstonesFor, turnsWithout } from "./rewrites.js";

export interface ForgetParts {
  readonly journal: Journal;
  readonly folders: Folders;
  /** The present date, as 2027-01-03. */
  readonly today: string;
  /** Tells the services, and gives the rewrites that they ask for. */
  tell(tasks: readonly string[], how: ForgetRequest["how"]): Promise<Rewrite[]>;
}

/** A rewrite of a shared ledger holds up every node's commits, so it must take much less time than a lease lasts. */
const maxPerRewrite = { tasks: 5000, events: 200_000 };
const maxConflicts = 20;

const keptChanging = () => codedError("order_refused", "The records kept changing while they were removed. Try again.");

async function whySpared(task: Task, request: ForgetRequest, { journal, folders }: ForgetParts) {
  const { id, status, writes, entry } = task;
  if (!isOver(task)) return `It is ${status.name}. End it first: docket cancel ${id}`;
  if (writes.undoing) return `An undo of it was cut off. Finish that first: docket undo ${id}`;
  const { worktree } = entry.authority;
  const held = worktree && !request.unmerged && (await (await folders.workspaces()).workHeld(worktree, id));
  if (held) return `${held}, or add --unmerged.`;
  const busy = "A host has not yet let go of it. Try again shortly.";
  const probe = async () => request.dryRun || isFree(streamOf(id), journal, folders);
  return (await (request.how === "erased" ? onceLetGo(probe, busy) : probe())) ? undefined : busy;
}

/** Only what is needed of each task is kept, since there may be very many. */
async function examine(head: StreamHead, request: ForgetRequest, parts: ForgetParts) {
  const task = await parts.journal.outline(idIn(head));
  const { id, title, createdAt } = summaryOf(task);
  const { workspace, worktree } = task.entry.authority;
  const hasFiles =
    worktree || task.writes.open || task.writes.stretches.length > 0 || task.writes.hasForked || task.damaged;
  const [isErased, { unmerged }] = [request.how === "erased", request];
  const leftover: Leftover[] = hasFiles ? [{ id, workspace, worktree, isErased, unmerged }] : [];
  const why = await whySpared(task, request, parts);
  return { head, id, why, leftover, shown: { id, title, createdAt, worktree: worktree?.folder } };
}
type Examined = Awaited<ReturnType<typeof examine>>;

/** The tasks, what services keep of them, and their tombstones: one commit has it all. */
async function rewritesFor(tasks: readonly Examined[], { how }: ForgetRequest, { journal, today, tell }: ForgetParts) {
  const { store } = journal;
  const ids = tasks.map(({ id }) => id);
  const kinds = await kindsOfServices(store);
  const ofServices = await tell(ids, how);
  const named = await headsOf(
    store,
    kinds.flatMap((kind) => ids.map((id) => `${kind}/${id}`)),
  );
  const added = tasks.flatMap(({ leftover }) => leftover);
  const all = [
    ...ofServices,
    ...[...named, ...tasks.map(({ head }) => head)].map((head) => ({ head })),
    ...(await tombstonesFor(store, ids, `${how} on ${today}`)),
    await restated<Leftover[]>(store, leftoversStream, (before) => [...(before ?? []), ...added]),
    ...(await turnsWithout(store, new Set(ids))),
  ];
  return [...new Map(all.map((each) => [each.head.stream, each])).values()];
}

function firstBatch(heads: readonly StreamHead[]): StreamHead[] {
  let events = 0;
  return heads.filter(({ revision }, index) => {
    events += revision;
    return index === 0 || events <= maxPerRewrite.events;
  });
}

/** The ledger goes first and the files after it, so no task is ever left without its snapshots. */
export async function forget(request: ForgetRequest, parts: ForgetParts): Promise<Forgotten> {
  const { journal, folders, tell } = parts;
  const { store } = journal;
  if (!store.rewrite) {
    const advice =
      "Pin a later release of its plugin, or move to the file or postgres store with: docket ledger migrate";
    throw codedError("order_refused", `This ledger's store cannot remove tasks. Nothing was changed.\n${advice}`);
  }
  const scrub = request.how === "erased";
  const ids = [...new Set(await Promise.all(request.tasks.map((id) => wholeId(id, store))))];
  // An erase of a task that has gone already still clears what may be left of it.
  for (const id of scrub ? ids : []) {
    if (!(await tombstoneOf(store, id))) await journal.outline(id);
    else if (!request.dryRun && (await store.rewrite(await tell([id], "erased"), { scrub })) === "conflict")
      throw keptChanging();
  }

  const done: Examined[] = [];
  for (let at = 0, conflicts = 0; at < ids.length; ) {
    const next = ids.slice(at, at + maxPerRewrite.tasks);
    const heads = await headsOf(store, next.map(streamOf));
    const batch = firstBatch(heads);
    const examined = await pLimit(readsAtOnce).map(batch, (head) => examine(head, request, parts));
    const going = request.dryRun ? [] : examined.filter(({ why }) => !why);
    if (going.length > 0 && (await store.rewrite(await rewritesFor(going, request, parts), { scrub })) === "conflict") {
      if (++conflicts === maxConflicts) throw keptChanging();
      continue;
    }
    for (const { id } of going) journal.drop(id);
    done.push(...examined);
    const following = heads[batch.length];
    at += following ? next.indexOf(idIn(following)) : next.length;
  }
  return {
    removed: done.flatMap(({ why, shown }) => (why ? [] : shown)),
    spared: done.flatMap(({ id, why }) => (why ? { id, why } : [])),
    left: request.dryRun ? [] : await clearLeftovers(journal, folders),
  };
}
