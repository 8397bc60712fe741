import type { TaskDetail, TaskSummary } from "@docket-agent/core";
import type { Context } from "../../context.js";
import { withSession } from "../../host/session.js";
import { describeApproval, describeChoice } from "../../render/approval.js";
import { oneLine } from "../../render/text.js";
import { defaultLimit, detailsOf, listTasks, sayThereAreMore } from "./pages.js";

const idsOf = (tasks: readonly TaskSummary[]) => tasks.map(({ id }) => id);

export function approvals(context: Context): Promise<void> {
  return withSession(context, "read", async ({ operator }) => {
    const keep = (task: TaskSummary) => task.approvals.length > 0;
    const { tasks } = await listTasks(operator, { limit: Number.POSITIVE_INFINITY, unfinished: true, keep });
    const pending = (await detailsOf(operator, idsOf(tasks))).flatMap(({ id, title, workspace, approvals }) =>
      approvals.map((approval) => ({ ...approval, task: id, title, workspace })),
    );
    const describe = (each: (typeof pending)[number]) =>
      `Task ${each.task}, in ${each.workspace}: ${oneLine(each.title)}\n${describeApproval(each)}\n${describeChoice(each, context)}`;
    const held = (await operator.holds()).map(
      ({ task, title, why, next }) => `Task ${task}: ${oneLine(title)}\n${why}\n  ${context.command(next)}`,
    );
    context.print(pending, () => [...pending.map(describe), ...held].join("\n\n") || "Nothing waits for consent.");
    // A program takes each entry of the JSON for something that `docket approve` answers.
    if (context.json && held.length > 0) context.say(held.join("\n\n"));
  });
}

function describeEntry({ id, status, closed, generation, title, clarifications, book }: TaskDetail): string {
  const standing = [status, closed && "closed", generation > 1 && `generation ${generation}`]
    .filter(Boolean)
    .join(", ");
  return [
    `${id} (${standing}) ${oneLine(title)}`,
    ...clarifications.map((text) => `  clarified: ${oneLine(text)}`),
    ...book.flatMap(({ text, state, evidence }, index) => [
      `  ${index + 1}. ${state}: ${oneLine(text)}`,
      ...evidence.map((line) => `       ${oneLine(line)}`),
    ]),
  ].join("\n");
}

export function book(
  context: Context,
  id: string | undefined,
  flags: { limit?: number; all?: boolean },
): Promise<void> {
  return withSession(context, "read", async ({ operator }) => {
    const keep = ({ closed }: TaskSummary) => flags.all || !closed;
    const { limit = defaultLimit(context) } = flags;
    const listed = id === undefined ? await listTasks(operator, { limit, keep }) : undefined;
    const details = await detailsOf(operator, id === undefined ? idsOf(listed?.tasks ?? []) : [id]);
    const entries = details.map(({ id, status, closed = false, generation, task, clarifications, book }) => {
      return { id, status, closed, generation, task, clarifications, outcomes: book };
    });
    context.print(id ? entries[0] : entries, () => details.map(describeEntry).join("\n\n") || "The book is empty.");
    if (listed?.more) sayThereAreMore(context, `docket book${flags.all ? " --all" : ""}`, limit);
  });
}
