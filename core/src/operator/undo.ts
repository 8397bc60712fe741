import { relative, resolve } from "node:path";
import { codedError } from "../contract/errors.js";
import type { Claim } from "../contract/ledger.js";
import type { Operator, Undone } from "../contract/operator.js";
import type { UndoPlan } from "../contract/workspace.js";
import type { Journal } from "../dispatcher/ledger/journal.js";
import type { Folders } from "../dispatcher/workspace/folders.js";
import { refusals } from "../task/allowed.js";
import { some } from "../task/clip.js";
import { cancelIfUnfinished, refuse } from "../task/orders.js";
import { assertSeen, hasRunSince } from "../task/seen.js";
import { isLive, type Task } from "../task/state.js";
import { changesOf } from "./changes.js";
import { onceLetGo, refused, withTurn } from "./exclusive.js";

type UndoOrder = Parameters<Operator["undo"]>[0];
type Outcome = Omit<Undone, "task"> & { readonly task: Task };

/** Whoever undoes a task that is at work means all that it does until it stops. */
const asSeen = (task: Task, order: UndoOrder) => (hasRunSince(task, order) ? task : assertSeen(task, order.ifRevision));

/** Refuses one that has a conflict. */
async function planFor(
  task: Task,
  { step, redo, keep = [] }: UndoOrder,
  { workspaces }: Folders,
  isForNow = true,
): Promise<UndoPlan | undefined> {
  if (redo && step !== undefined)
    throw codedError("input_invalid", "A redo takes back the latest undo, so it takes no step.");
  const rule = refusals[redo ? "redo" : "undo"](task);
  if (rule) refuse(task, rule);
  const { removed } = task.writes;
  const work = await changesOf(task, step, workspaces, removed);
  const { whole: changes, notes } = redo ? { whole: task.writes.undos.slice(-1), notes: [] } : work;
  if (changes.length === 0 && removed === undefined && notes.length > 0) throw refused(notes.join(" "));
  if (changes.length === 0) return undefined;
  const { authority } = task.entry;
  const kept = keep.map((path) => relative(authority.workspace, resolve(authority.workspace, path)));
  const stray = keep.find((_, at) => /^(\.\.(\/|$)|$)/.test(kept[at] as string));
  if (stray)
    throw codedError("input_invalid", `A path to keep lies inside ${authority.workspace}, and ${stray} does not.`);
  const wanted = changes.map((change) =>
    keep.length > 0 ? { ...change, except: [...(change.except ?? []), ...kept] } : change,
  );
  const plan = await (await workspaces()).planUndo(authority, wanted, work.shown, isForNow);
  if (plan.conflicts.length === 0) return { ...plan, notes: [...notes, ...plan.notes] };
  const what = `These have changed since, in ways that clash with the ${redo ? "redo" : "undo"}: ${some(plan.conflicts, 50)}`;
  const next = `Move those changes out of the way, leave a path as it is with --keep PATH, or take what you need from: docket diff ${task.id}`;
  throw codedError("undo_conflict", `${what}\nNothing was changed. ${next}`);
}

async function described(task: Task, plan: UndoPlan | undefined, { workspaces }: Folders): Promise<Outcome> {
  const { files = [], refs = [] } = plan ? await (await workspaces()).diff(task.entry.authority, [plan]) : {};
  return { task, files, refs, notes: plan?.notes ?? [] };
}

/** Holds the task's claim and the folder's turn, so that no worker writes meanwhile. */
export async function undo(order: UndoOrder, journal: Journal, folders: Folders): Promise<Outcome> {
  const { id, dryRun } = order;
  const task = asSeen(await journal.read(id), order);
  if (dryRun) return described(task, await planFor(task, order, folders, !isLive(task)), folders);
  const attempt = (given: UndoOrder) =>
    folders.withClaim(id, (claim) =>
      withTurn(id, task.entry.authority.workspace, folders, () => carryOut(given, claim, journal, folders)),
    );
  const undone = await attempt(order);
  if (undone) return undone;

  // A host is at work on it, and it is cancelled only for an undo that can go through. Its own programs end with it.
  await planFor(await journal.read(id), order, folders, false);
  await journal.change(id, (draft) => {
    asSeen(draft.task, order);
    cancelIfUnfinished(draft);
  });
  // The cancel has itself moved the revision on.
  const again = () => attempt({ ...order, ifRevision: undefined });
  return onceLetGo(again, `Task ${id} is cancelled, and its host has not yet let go of it. Undo it again shortly.`);
}

async function carryOut(order: UndoOrder, claim: Claim, journal: Journal, folders: Folders): Promise<Outcome> {
  const { id, step, redo = false } = order;
  const cutOff = asSeen(await journal.read(id), order).writes.undoing;
  let task = await folders.windUp(id, claim);
  // The same order again is there to finish the one that was cut off.
  if (cutOff?.redo === redo && cutOff.step === step)
    return described(task, { ...cutOff, conflicts: [], notes: [] }, folders);
  const plan = await planFor(task, order, folders);
  const isEmpty = !plan || (plan.from === plan.to && !redo);
  task = await journal.change(id, (draft) => {
    cancelIfUnfinished(draft);
    if (!isEmpty) draft.add({ type: "undo_started", from: plan.from, to: plan.to, step, redo });
  });
  if (task.writes.hasForked) await folders.dropForks(task);
  if (isEmpty) return described(task, plan, folders);
  await (await folders.workspaces()).restore(task.entry.authority, plan, false);
  return described(await journal.change(id, (draft) => draft.add({ type: "undo_finished" })), plan, folders);
}
