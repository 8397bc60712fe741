import type { Amendment, TaskDetail } from "@docket-agent/core";
import { isFinished } from "@docket-agent/kit/status";
import type { Context } from "../../context.js";
import { withSession } from "../../host/session.js";
import { describeService } from "../../render/task.js";
import { indented, oneLine } from "../../render/text.js";
import { describeWaysOn } from "../../render/ways-on.js";
import { type AmendFlags, addedTo, listKeys, listOf, readAmendment } from "./amendment.js";
import { sayWhatContinues } from "./following/outcome.js";

/** Each value that an amendment can name, as a list of lines. */
function valuesOf(task: TaskDetail): Record<string, readonly string[]> {
  const { setup, services = {} } = task.authority;
  const lists = Object.values(listKeys).map((key) => [key, listOf(task, key) ?? ["every other tool"]]);
  return {
    ...Object.fromEntries(lists),
    setup: setup === undefined ? [] : [setup],
    services: Object.entries(services).map(describeService),
  };
}

function describeBudget({ authority: { budget } }: TaskDetail): string {
  const { workingMs, ...limits } = budget;
  const all = Object.entries({ ...limits, workingTime: `${workingMs / 1000}s` });
  return all.flatMap(([key, value]) => (value === undefined ? [] : `${key}=${value}`)).join(", ");
}

/** A list may have come from the task's project, so what it has lost is shown beside what it holds. */
function describeChange(before: TaskDetail, task: TaskDetail, amendment: Amendment): string[] {
  const [was, now] = [valuesOf(before), valuesOf(task)];
  const quoted = (items: readonly string[]) => items.map((item) => `\n    ${oneLine(item, 300)}`).join("");
  return Object.keys(amendment).map((key) => {
    if (key === "expires") return `  expires: ${amendment.expires} from now`;
    if (key === "budget") return `  budget: ${describeBudget(task)}`;
    const items = now[key] ?? [];
    const lost = (was[key] ?? []).filter((item) => !items.includes(item));
    return `  ${key}:${quoted(items) || " none"}${lost.length > 0 ? `\n  no longer in ${key}:${quoted(lost)}` : ""}`;
  });
}

function describeState(before: TaskDetail, task: TaskDetail, context: Context): string {
  const { id, status, reason } = task;
  if (reason) return `It is ${status} (${reason.code}).\n${indented(reason.message)}\n${describeWaysOn(task, context)}`;
  if (isFinished(status)) {
    return `It stays ${status}. This applies to a follow-up: ${context.command(`docket continue ${id} TEXT`)}`;
  }
  if (before.status === "completed") return "It is queued, to be judged again.";
  return `It is ${status}${before.reason ? " again" : ""}.`;
}

export async function amend(context: Context, id: string, flags: AmendFlags): Promise<void> {
  const given = readAmendment(context, flags);
  await withSession(context, "work", async (session) => {
    const before = await session.operator.wait({ id, waitMs: 0 });
    const amendment = flags.add ? addedTo(before, given) : given;
    const task = await session.operator.amend({ ...amendment, id: before.id });
    const lines = [`Task ${task.id} now has`, ...describeChange(before, task, amendment)];
    context.print(task, () => [...lines, describeState(before, task, context)].join("\n"));
    sayWhatContinues(context, [task], session);
  });
}
