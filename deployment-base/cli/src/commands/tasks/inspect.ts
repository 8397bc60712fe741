import { setTimeout as sleep } from "node:timers/promises";
import type { TaskEvent } from "@docket-agent/core";
import { codedError } from "@docket-agent/core/errors";
import { receiptMarkdown } from "@docket-agent/kit/receipt/markdown";
import { isLive } from "@docket-agent/kit/status";
import { shellWord } from "@docket-agent/kit/text";
import type { Context } from "../../context.js";
import { withSession } from "../../host/session.js";
import { describeEvidence } from "../../render/evidence.js";
import { narrator } from "../../render/narrator.js";
import { describeList } from "../../render/task.js";
import { asJson } from "../../render/text.js";
import { summaryOf } from "./changes.js";
import { type FilterFlags, filtersOf } from "./filters.js";
import { exitCodeFor, printTask, sayWhatContinues } from "./following/outcome.js";
import { defaultLimit, listTasks, sayThereAreMore } from "./pages.js";

export function list(context: Context, flags: FilterFlags & { limit?: number }): Promise<void> {
  const [{ limit = defaultLimit(context) }, filters] = [flags, filtersOf(flags)];
  const given = Object.entries(filters).flatMap(([name, value]) =>
    value === undefined ? [] : value === true ? `--${name}` : `--${name} ${shellWord(`${value}`)}`,
  );
  return withSession(context, "read", async ({ operator }) => {
    const { tasks, more } = await listTasks(operator, { limit, ...filters });
    context.print(tasks, () =>
      tasks.length > 0 ? describeList(tasks) : given.length > 0 && !flags.unfinished ? "No task matches." : "No tasks.",
    );
    if (more) sayThereAreMore(context, ["docket list", ...given].join(" "), limit);
  });
}

interface ShowFlags {
  readonly reports?: boolean;
  readonly markdown?: boolean;
  readonly evidence?: boolean;
  readonly step?: number;
  readonly attempt?: number;
}

export function show(context: Context, id: string, flags: ShowFlags): Promise<void> {
  const { reports, markdown, evidence, step, attempt } = flags;
  if ((step ?? attempt) !== undefined && !evidence)
    throw codedError("usage", `--${step ? "step" : "attempt"} picks the verdicts of --evidence. Give both.`);
  if (markdown && context.json) throw codedError("usage", "Give --markdown or --json, not both.");
  return withSession(context, "read", async ({ operator, own }) => {
    if (evidence) {
      const judged = await operator.evidence({ id, step, attempt });
      return context.print(judged, () => describeEvidence(judged));
    }
    const task = await operator.show({ id });
    if (markdown) {
      const { files, notes } = await summaryOf(operator, task);
      for (const note of notes) context.say(note);
      return context.print(task, () => receiptMarkdown(task, files));
    }
    await printTask(context, operator, task, { reports, longDiff: true });
    if (own) sayWhatContinues(context, [task], { serving: false, own });
  });
}

/** A page at a time. If the host goes away, it goes on from the page that it had reached. */
export function logs(context: Context, id: string): Promise<void> {
  const tell = narrator(400);
  let from = 0;
  const asLines = (event: TaskEvent) => tell(event).map((line) => `${new Date(event.at).toISOString()}  ${line}\n`);
  const asItem = (event: TaskEvent, index: number) =>
    `${from + index > 0 ? "," : "["}\n${asJson([event]).slice(2, -2)}`;
  return withSession(context, "read", async ({ operator }) => {
    for (;;) {
      const { events, revision, more } = await operator.events({ id, from, outputs: context.json ? "all" : "failed" });
      await context.printPart((context.json ? events.map(asItem) : events.flatMap(asLines)).join(""));
      from = revision;
      if (!more) break;
    }
    if (context.json) await context.printPart(from > 0 ? "\n]\n" : "[]\n");
  });
}

/** Runs nothing. With no host it keeps looking, since one may be about to start. */
export async function wait(context: Context, id: string, { timeout }: { timeout?: number }): Promise<number> {
  const deadline = Date.now() + (timeout ?? Number.POSITIVE_INFINITY) * 1000;
  for (let looks = 0; ; looks++) {
    const task = await withSession(context, "read", async ({ operator, own, serving }) => {
      const waitMs = own || looks === 0 ? 0 : Math.ceil(Math.max(0, Math.min(deadline - Date.now(), 60_000)));
      const found = await operator.wait({ id, waitMs });
      if (looks === 0 && (own || found.status === "queued")) sayWhatContinues(context, [found], { serving, own });
      if (!isLive(found.status)) await printTask(context, operator, found);
      return found;
    });
    if (!isLive(task.status)) return exitCodeFor([task]);
    if (Date.now() >= deadline)
      throw codedError("wait_timeout", `Task ${task.id} is still ${task.status} after ${timeout} s.`);
    await sleep(Math.min(100 * looks, 1000));
  }
}
