import type { Diff, Operator, TaskDetail } from "@docket-agent/core";
import { failureOf } from "@docket-agent/core/errors";
import { isFinished } from "@docket-agent/kit/status";
import type { Context } from "../../context.js";
import { withSession } from "../../host/session.js";
import { describeChanges } from "../../render/diff.js";

/** For the end of `run` and `show`. A task is still shown when its snapshots cannot be read. */
export const summaryOf = (operator: Operator, { id }: TaskDetail): Promise<Diff> =>
  operator.diff({ id, summary: true }).catch((thrown) => {
    return { files: [], refs: [], patch: "", notes: [`Its diff cannot be shown. ${failureOf(thrown).message}`] };
  });

export function diff(
  context: Context,
  id: string,
  { step, attempt, stat, all }: { step?: number; attempt?: number; stat?: boolean; all?: boolean },
): Promise<void> {
  return withSession(context, "read", async ({ operator }) => {
    const found = await operator.diff({ id, step, attempt, all, summary: stat });
    const summary = (some: Pick<Diff, "files" | "refs">) => describeChanges("Changed", some, Number.POSITIVE_INFINITY);
    if (context.json || stat) context.print(found, () => summary(found) || "No files changed.");
    // A program such as `git apply` needs every byte, carriage returns included, and a terminal must not act on any.
    else if (process.stdout.isTTY) await context.printPart(found.patch);
    else await new Promise((written) => process.stdout.write(found.patch, written));
    if (context.json) return;
    // What a patch cannot say.
    const rest = { files: found.files.filter(({ added, removed }) => !added && !removed), refs: found.refs };
    if (!stat && summary(rest)) context.say(summary(rest).replace(/^.*/, "Also changed"));
    if (!stat && found.files.length + found.refs.length === 0) context.say("No files changed.");
    for (const note of found.notes) context.say(note);
  });
}

export function undo(
  context: Context,
  id: string,
  flags: { step?: number; redo?: boolean; dryRun?: boolean; keep?: string[] },
): Promise<void> {
  const { step, redo, dryRun, keep } = flags;
  return withSession(context, "order", async ({ operator }) => {
    const before = await operator.show({ id });
    const undone = await operator.undo({ id, step, redo, dryRun, keep });
    const { task, notes } = undone;
    const changes = describeChanges(
      dryRun ? "This would change" : redo ? "The redo changed" : "The undo changed",
      undone,
      1000,
    );
    const isUnfinished = !isFinished(before.status);
    const parts = [
      changes ||
        (notes.length > 0 ? "No saved file changed." : "Nothing to undo: the workspace has none of that change."),
      ...notes,
      isUnfinished && `Task ${task.id} was unfinished, and ${dryRun ? "would be" : "is now"} cancelled.`,
      changes && !dryRun && !redo && `To take this back: ${context.command(`docket undo ${task.id} --redo`)}`,
    ];
    context.print(undone, () => parts.filter(Boolean).join("\n"));
  });
}

export function apply(context: Context, id: string): Promise<void> {
  return withSession(context, "order", async ({ operator }) => {
    const applied = await operator.apply({ id });
    const { task, files, notes } = applied;
    const parts = [
      describeChanges("Merged", { files, refs: [] }, 1000) || "Nothing to merge: the checkout lacks none of the work.",
      ...notes,
      `${task.authority.worktree?.repository} is up to date with task ${task.id}. Its worktree and branch are removed.`,
    ];
    context.print(applied, () => parts.join("\n"));
  });
}
