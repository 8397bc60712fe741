import { setTimeout as sleep } from "node:timers/promises";
import { codedError } from "@docket-agent/core/client";
import type { Context } from "../context.js";
import { narrator } from "../render/narrator.js";
import { describeList } from "../render/task.js";
import { withSession } from "../session.js";
import { exitCodeFor, isSettled, printTasks, sayWhatContinues } from "./outcome.js";
import { defaultLimit, listTasks } from "./pages.js";

export function list(context: Context, flags: { limit?: number; unfinished?: boolean }): Promise<void> {
  const { unfinished, limit = defaultLimit(context) } = flags;
  return withSession(context, "read", async ({ operator }) => {
    const { tasks, more } = await listTasks(operator, { limit, unfinished });
    context.print(tasks, () => (tasks.length > 0 ? describeList(tasks) : "No tasks."));
    if (more && !context.json)
      context.say(`There are more. See: ${context.command(`docket list --limit ${limit * 5}`)}`);
  });
}

export function show(context: Context, id: string): Promise<void> {
  return withSession(context, "read", async ({ operator, own }) => {
    const task = await operator.show({ id });
    printTasks(context, [task]);
    if (own) sayWhatContinues(context, [task], false);
  });
}

export function logs(context: Context, id: string): Promise<void> {
  return withSession(context, "read", async ({ operator }) => {
    const { events } = await operator.events({ id });
    const tell = narrator(400);
    const lines = () =>
      events.flatMap((event) => {
        const time = new Date(event.at).toISOString();
        return tell(event).map((line) => `${time}  ${line}`);
      });
    context.print(events, () => lines().join("\n"));
  });
}

/** Runs nothing. With no host it keeps looking, since one may be about to start. */
export async function wait(context: Context, id: string, { timeout }: { timeout?: number }): Promise<number> {
  const deadline = Date.now() + (timeout ?? Number.POSITIVE_INFINITY) * 1000;
  for (let looks = 0; ; looks++) {
    const task = await withSession(context, "read", async ({ operator, own, serving }) => {
      const waitMs = own || looks === 0 ? 0 : Math.ceil(Math.max(0, Math.min(deadline - Date.now(), 60_000)));
      const found = await operator.wait({ id, waitMs });
      if (looks === 0 && (own || found.status === "queued")) sayWhatContinues(context, [found], serving);
      return found;
    });
    if (isSettled(task.status)) {
      printTasks(context, [task]);
      return exitCodeFor([task]);
    }
    if (Date.now() >= deadline)
      throw codedError("wait_timeout", `Task ${id} is still ${task.status} after ${timeout} s.`);
    await sleep(Math.min(100 * (looks + 1), 1000));
  }
}
