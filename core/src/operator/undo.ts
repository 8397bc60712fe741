import { lstatSync } from "node:fs";
import { relative, resolve } from "node:path";
import { codedError } from "../contract/errors.js";
import type { Claim } from "../contract/ledger.js";
import type { Operator, Undone } from "../contract/operator.js";
import type { Change, Place, UndoPlan, Workspaces } from "../contract/workspace.js";
import type { Journal } from "../dispatcher/ledger/journal.js";
import type { Folders } from "../dispatcher/workspace/folders.js";
import { contains } from "../gates/rules.js";
import { refusals } from "../task/allowed.js";
import { some } from "../task/clip.js";
import { cancelIfUnfinished, refuse } from "../task/orders.js";
import { assertSeen, hasRunSince } from "../task/seen.js";
import type { Task } from "../task/state.js";
import { changesOf } from "./changes.js";
import { onceLetGo, refused, withTurn } from "./exclusive.js";

type UndoOrder = Parameters<Operator["undo"]>[0];
type Outcome = Omit<Undone, "task"> & { readonly task: Task };

/** Whoever undoes a task that is at work means all that it does until it stops. */
const asSeen = (task: Task, order: UndoOrder) => (hasRunSince(task, order) ? task : assertSeen(task, order.ifRevision));

/** From the workspace. A mistyped one is refused, since the file that was meant would be lost. */
async function keptPaths(keep: readonly string[], place: Place, changes: readonly Change[], workspaces: Workspaces) {
  const { workspace } = place;
  const changed = (await workspaces.diff(place, changes)).files.map(({ path }) => resolve(workspace, path));
  return keep.map((given) => {
    const path = resolve(workspace, given);
    const isKnown = changed.some((each) => contains(path, each)) || lstatSync(path, { throwIfNoEntry: false });
    if (isKnown && path !== workspace && contains(workspace, path)) return relative(workspace, path);
    throw codedError("input_invalid", `There is no ${given} to keep inside ${workspace}. Nothing was changed.`);
  });
}

/** Refuses one that has a conflict. */
async function planFor(
  task: Task,
  { step, redo, keep = [] }: UndoOrder,
  { workspaces }: Folders,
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
  const kept = keep.length > 0 ? await keptPaths(keep, authority, changes, await workspaces()) : undefined;
  const wanted = changes.map((change) => (kept ? { ...change, except: [...(change.except ?? []), ...kept] } : change));
  const ofKept = kept ? [`Kept as it is: ${some(kept)}`] : [];
  const plan = await (await workspaces()).planUndo(authority, wanted, work.shown, true);
  if (plan.conflicts.length === 0) return { ...plan, notes: [...notes, ...ofKept, ...plan.notes] };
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
  if (dryRun) return described(task, await planFor(task, order, folders), folders);
  const attempt = (given: UndoOrder) =>
    folders.withClaim(id, (claim) =>
      withTurn(id, task.entry.authority.workspace, folders, () => carryOut(given, claim, journal, folders)),
    );
  const undone = await attempt(order);
  if (undone) return undone;

  // A host is at work on it, and it is cancelled only for an undo that can go through.
  await planFor(await journal.read(id), order, folders);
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
  if (cutOff && order.keep?.length)
    throw refused(`An undo of task ${id} was cut off. Finish it without --keep, and then use --redo if you need to.`);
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
