import { codedError, failureOf, isCommandCode } from "../contract/errors.js";
import type { Operator } from "../contract/operator.js";
import type { Change, Diff, Workspaces } from "../contract/workspace.js";
import { type Changes, changesFor, outputNotes, sharedNotes } from "../dispatcher/workspace/stretches.js";
import type { Secrets } from "../gates/secrets/secrets.js";
import { attemptNamed, ownView } from "../task/attempts/rules.js";
import { some } from "../task/clip.js";
import { isOver, planOf, type Task } from "../task/state.js";
import { isDirty, type Stretch, wroteUnsaved } from "../task/writes.js";
import { withoutSetup } from "./setup-output.js";

const maxPatchBytes = 16_000_000;

/** A plugin's own failure, such as git's, under one code. */
export function asWorkspaceFailure(thrown: unknown): never {
  const { code, message } = failureOf(thrown);
  throw isCommandCode(code) && code !== "internal" ? thrown : codedError("workspace_failed", message);
}

/**
 * What the task has changed so far, or one step of its present generation, and what a reader must know of that. It
 * leaves out the first `skipped` stretches.
 */
export async function changesOf(
  task: Task,
  step: number | undefined,
  workspaces: () => Promise<Workspaces>,
  skipped = 0,
): Promise<Omit<Changes, "shared"> & { notes: string[] }> {
  const { id: taskId, entry, generation, writes } = task;
  if (step !== undefined && !planOf(task)[step - 1]) {
    throw codedError("input_invalid", `Task ${taskId} has no step ${step}. See: docket show ${taskId}`);
  }
  const all: Stretch[] = writes.stretches.slice(skipped);
  if (writes.open && isDirty(task)) {
    const { id: to, ...rest } = await (await workspaces()).snapshotAfter(entry.authority, { taskId, ...writes.open });
    all.push({ ...writes.open, ...rest, to });
  }
  const chosen = all.filter(
    (each) =>
      step === undefined || (each.generation === generation && each.steps.some(({ number }) => number === step)),
  );
  const changes = await changesFor(task, all, step, workspaces);
  // Installing them is what a setup is for.
  const dependencies = [...new Set(chosen.flatMap((each) => (each.isSetup ? [] : each.dependencies)))];
  const notes = [
    ...(wroteUnsaved(task)
      ? ["The task wrote with no snapshot, and what it changed then cannot be shown or undone."]
      : []),
    ...(dependencies.length > 0
      ? [`Installed dependencies changed too, and are not saved: ${some(dependencies)}`]
      : []),
    ...new Set(chosen.flatMap((each) => each.notes)),
    ...(await sharedNotes(task, changes, workspaces)),
  ];
  return { ...changes, notes };
}

/** What an attempt has changed in its fork, which may be gone by now. */
async function changesOfAttempt(
  task: Task,
  number: number,
  workspaces: () => Promise<Workspaces>,
): ReturnType<typeof changesOf> {
  const step = attemptNamed(task, number);
  const { fork, own, end } = step.attempt;
  if (!fork || !own.writes.open) return { whole: [], shown: [], notes: [] };
  const view = ownView(task, step);
  const isUnderWay = isDirty(view) && !end && !isOver(task);
  const to = isUnderWay ? (await (await workspaces()).snapshot(view.entry.authority)).id : own.writes.open.from;
  const whole = [{ from: fork.start, to }];
  return { whole, shown: whole, notes: [] };
}

export async function diffOf(
  task: Task,
  { step, attempt, summary, all }: Omit<Parameters<Operator["diff"]>[0], "id">,
  workspaces: () => Promise<Workspaces>,
  secrets: Secrets,
): Promise<Diff> {
  if (step !== undefined && attempt !== undefined)
    throw codedError("input_invalid", "Name a step or an attempt, not both.");
  const [first] = task.writes.stretches;
  const setup = !all && first?.precedesWork && first.to ? first : undefined;
  const { whole, shown, notes } = await (attempt
    ? changesOfAttempt(task, attempt, workspaces)
    : changesOf(task, step, workspaces, setup ? 1 : 0));
  let changes: readonly Change[] = all ? whole : shown;
  if (setup?.to && !attempt) {
    const rest = await withoutSetup(task, { from: setup.from, to: setup.to }, shown, await workspaces());
    notes.push(...(step ? [] : [...setup.notes, ...rest.ofFirst]), ...rest.ofLater);
    changes = rest.changes;
  }
  secrets.addGranted(task.entry.authority.secrets);
  if (changes.length === 0) return { files: [], refs: [], patch: "", notes: secrets.maskAll(notes) };
  const { output, ...diff } = await (await workspaces()).diff(
    task.entry.authority,
    changes,
    summary ? undefined : maxPatchBytes,
  );
  const patch = secrets.maskDiff(diff.patch, task.entry.authority);
  return {
    ...secrets.maskAll({ ...diff, patch: "", notes: [...new Set([...notes, ...outputNotes(output), ...diff.notes])] }),
    patch,
  };
}
