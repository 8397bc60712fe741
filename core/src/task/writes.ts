import type { Change } from "../contract/workspace.js";
import { writesOf } from "./declared-paths.js";
import type { Event, EventOf } from "./events.js";
import type { Task } from "./state.js";
import { isBesideCommand, ranBy, type StepWrites } from "./step-writes.js";

/** One stretch of writing. `to` is absent if no snapshot could be taken at its end. */
export interface Stretch extends Pick<EventOf<"snapshot_taken">, "dependencies" | "notes"> {
  readonly from: string;
  readonly to: string | undefined;
  readonly generation: number;
  /** It ends with the task's setup. */
  readonly isSetup?: boolean;
  /** It holds only the first setup, which ran before a worker could write anything for it to run. */
  readonly precedesWork?: true;
  readonly steps: readonly StepWrites[];
}

/** Where the work that judges look at begins: after the setup, and after whatever has passed or been undone. */
export interface Start {
  /** How many stretches came before it. */
  readonly stretches: number;
  readonly at: number;
  readonly installed: string | undefined;
  /** A worker or a check may have written since, so it no longer moves. */
  readonly isFixed: boolean;
  /** When a worker first ran a command that is not one of the task's checks. */
  readonly commandsSince?: number | undefined;
}

export interface Undo extends Change {
  readonly step: number | undefined;
  readonly generation: number;
  /** For a redo to bring back. */
  readonly start: Start | undefined;
}

/** What a task has done to its workspace. It lasts when the task is reopened. */
export interface Writes {
  /** The latest snapshot, and the steps that may have written since. */
  readonly open?: Pick<Stretch, "from" | "generation" | "steps"> & { readonly since: number };
  readonly stretches: readonly Stretch[];
  readonly start?: Start | undefined;
  /** The operator lets it write with no snapshot, and it has done so. */
  readonly mayGoUnsaved?: boolean;
  readonly wentUnsaved?: boolean;
  /** The setup command that has succeeded in this generation. `isSaved` once a snapshot has followed it. */
  readonly setUp?: { readonly command: string | undefined; readonly isSaved: boolean } | undefined;
  /** Some attempt of it may have left a fork. */
  readonly hasForked?: boolean;
  /** For the open stretch. */
  readonly notes?: readonly string[] | undefined;
  readonly ranOn: readonly string[];
  /** Those that have not been taken back, oldest first. */
  readonly undos: readonly Undo[];
  /** An undo that has begun to change files. */
  readonly undoing?: EventOf<"undo_started">;
  /** Its worktree has been committed or removed since the task last ended. */
  readonly isWorktreeSettled?: boolean;
  /** The latest merge into the checkout, until the task goes on. */
  readonly applied?: { readonly from: string; readonly to: string; readonly finished: boolean };
  /** How many of the stretches were in a worktree that has since been removed. No undo can reach those. */
  readonly removed?: number;
}

export const noWrites: Writes = { stretches: [], ranOn: [], undos: [] };

export const hasOnlyRead = ({ writes }: Task): boolean => writes === noWrites;

/** It has written with no snapshot: by the operator's leave, or under a release that took none. */
export const wroteUnsaved = ({ writes, filesChanged }: Task): boolean =>
  writes.wentUnsaved || (!writes.open && filesChanged.length > 0);

/** Some step may have changed the workspace since the last snapshot. */
export const isDirty = ({ writes: { open } }: Task, step?: number): boolean =>
  open?.steps.some(({ number }) => (step ?? number) === number) ?? false;

/** The task has ended in a worktree, which is yet to be committed or removed. */
export const mustSettle = ({ entry, status, writes }: Task): boolean =>
  entry.authority.worktree !== undefined &&
  (status.name === "completed" || status.name === "cancelled") &&
  !writes.isWorktreeSettled;

/** The call that the intent names can change the workspace. */
export const canWrite = (intent: Event | EventOf<Event["type"]>): boolean =>
  (intent.type === "tool_called" && intent.reach !== "nothing") ||
  (intent.type === "model_called" && intent.reach !== undefined) ||
  (intent.type === "judge_called" && !!intent.writes) ||
  intent.type === "setup_called" ||
  intent.type === "adoption_called";

/** The writing that verdicts are about. */
export const unjudged = ({ writes: { stretches, start } }: Task): readonly Stretch[] =>
  start ? stretches.slice(start.stretches) : [];

/** The undos of the task's present work. */
export const presentUndos = ({ writes, generation }: Task): Undo[] =>
  writes.undos.filter((undo) => undo.generation === generation);

const startAfter = (
  { start }: Writes,
  stretches: number,
  { at, installed }: { at: number; installed?: string | undefined },
): Start => (start?.isFixed ? start : { stretches, at, installed, isFixed: false });

function fixed(start: Start, event: Event, checks: readonly string[]): Start {
  const access = event.type === "tool_called" ? event.access : undefined;
  const isOwnCommand =
    event.type === "model_called" ||
    (access?.type === "command" && (!!access.service || !checks.includes(access.command.trim())));
  return { ...start, isFixed: true, commandsSince: start.commandsSince ?? (isOwnCommand ? event.at : undefined) };
}

export function reduceWrites(task: Task, event: Event): Writes {
  const { writes, generation, steps, entry, status } = task;
  const { open } = writes;
  switch (event.type) {
    case "turn_taken": {
      const ranOn = [...new Set([...writes.ranOn, ...event.unfinished])];
      if (event.snapshot === undefined) return { ...writes, ranOn, open: undefined, wentUnsaved: true };
      const start = startAfter(writes, writes.stretches.length, event);
      return { ...writes, ranOn, start, open: { from: event.snapshot, since: event.at, generation, steps: [] } };
    }
    case "setup_returned":
      return event.reason ? writes : { ...writes, setUp: { command: entry.authority.setup, isSaved: !open } };
    case "model_called":
    case "tool_called":
    case "setup_called":
    case "adoption_called":
    case "judge_called": {
      const plan = steps[event.step - 1]?.plan;
      if (!open || !plan || !canWrite(event)) return writes;
      const access = event.type === "tool_called" ? event.access : undefined;
      const ran = access || event.type === "judge_called" ? ranBy(task, event.step, access) : "commands";
      const own = open.steps.find(({ number }) => number === event.step);
      const writers = own
        ? open.steps.map((each) => (each === own && own.ran !== ran ? { ...own, ran: "commands" as const } : each))
        : [...open.steps, { number: event.step, paths: writesOf(plan), ran }];
      const start =
        writes.start && event.type !== "setup_called" ? fixed(writes.start, event, entry.checks) : writes.start;
      return { ...writes, start, open: { ...open, steps: writers } };
    }
    case "snapshot_taken": {
      if (!open) return writes;
      const { snapshot: to, dependencies, stillWriting, at: since } = event;
      const notes = [...(writes.notes ?? []), ...event.notes];
      const isSetup = writes.setUp?.isSaved === false;
      const stretch = {
        from: open.from,
        to,
        generation: open.generation,
        steps: open.steps,
        dependencies,
        notes,
        isSetup,
        ...(isSetup && writes.stretches.length === 0 && !writes.start?.isFixed && { precedesWork: true as const }),
      };
      const isEmpty = to === open.from && dependencies.length + notes.length === 0;
      const stretches = isEmpty ? writes.stretches : [...writes.stretches, stretch];
      const goingOn = open.steps
        .filter(({ number }) => stillWriting.includes(number))
        .map((own) => ({ ...own, wasBeside: isBesideCommand(own, open.steps) }));
      return {
        ...writes,
        notes: undefined,
        setUp: writes.setUp && { ...writes.setUp, isSaved: true },
        stretches,
        start: startAfter(writes, stretches.length, event),
        open: { ...open, from: to ?? open.from, since, steps: goingOn },
      };
    }
    case "attempt_started":
      return { ...writes, hasForked: true };
    case "adoption_returned":
      return { ...writes, notes: event.notes };
    case "unsaved_allowed":
      return { ...writes, mayGoUnsaved: true };
    case "reopened": {
      const start = status.name === "completed" ? undefined : writes.start;
      return { ...writes, start, mayGoUnsaved: false, setUp: undefined, applied: undefined };
    }
    case "rechecked":
      return { ...writes, applied: undefined };
    case "completed":
    case "cancelled":
      return writes.isWorktreeSettled ? { ...writes, isWorktreeSettled: false } : writes;
    case "worktree_settled": {
      const { from, to, notes } = event;
      if (event.removed)
        return { ...writes, isWorktreeSettled: true, removed: writes.stretches.length, undos: [], setUp: undefined };
      const stretch = from === undefined ? [] : [{ from, to, generation, steps: [], dependencies: [], notes }];
      return { ...writes, isWorktreeSettled: true, stretches: [...writes.stretches, ...stretch] };
    }
    case "apply_started":
      return { ...writes, applied: { from: event.from, to: event.to, finished: false } };
    case "apply_finished": {
      const applied = writes.applied && { ...writes.applied, finished: true };
      return {
        ...writes,
        applied,
        isWorktreeSettled: true,
        removed: writes.stretches.length,
        undos: [],
        setUp: undefined,
      };
    }
    case "undo_started":
      return { ...writes, undoing: event };
    case "undo_finished": {
      if (!writes.undoing) return writes;
      const [{ from, to, step, redo }, { undos, start }] = [writes.undoing, writes];
      return {
        ...writes,
        undoing: undefined,
        start: redo ? (undos.at(-1)?.start ?? start) : step === undefined ? undefined : start,
        undos: redo ? undos.slice(0, -1) : [...undos, { from, to, step, generation, start }],
      };
    }
    default:
      return writes;
  }
}
