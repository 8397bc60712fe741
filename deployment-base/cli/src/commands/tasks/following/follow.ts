import type { TaskDetail } from "@docket-agent/core";
import { isLive } from "@docket-agent/kit/status";
import type { Context } from "../../../context.js";
import { type Session, withSession } from "../../../host/session.js";
import { type Interruption, watchSignals } from "../../../host/signals.js";
import { describePlan } from "../../../render/plan.js";
import { detailsOf } from "../pages.js";
import { narrate } from "./narrate.js";
import { exitCodeFor, printTasks } from "./outcome.js";

export interface Followed {
  /** Gives the tasks to follow. It must be safe to call again, on another host. */
  begin(session: Session): Promise<readonly TaskDetail[]>;
  /** Progress starts at each task's first event, not at its next one. */
  readonly fromStart: boolean;
  readonly many: boolean;
  /** A plan that waits for consent is what was asked for, so it is printed, and nobody is prompted. */
  readonly planOnly?: boolean | undefined;
}

/**
 * Runs tasks in the foreground, on the running host if there is one. When that host goes away, this process takes
 * its place.
 */
export async function follow(context: Context, { begin, fromStart, many, planOnly }: Followed): Promise<number> {
  const seen = new Map<string, number>();
  let signals: Interruption | undefined;
  return withSession(context, "work", async (session) => {
    const { operator, own } = session;
    signals ??= watchSignals();
    // These also hold once the result is printed, while this host waits for the calls of other followers.
    void signals.first.then(() => own?.stop("drain"));
    void signals.second.then(() => own?.stop("abort"));
    await own?.listen();
    if (seen.size === 0) for (const { id, revision } of await begin(session)) seen.set(id, fromStart ? 0 : revision);
    const ids = [...seen.keys()];
    for (const id of ids) await operator.attend({ id, waiting: true });

    const stop = new AbortController();
    const mayPrompt = !planOnly && context.canAsk();
    const narrated = narrate(context, operator, seen, mayPrompt, stop.signal);
    const exitCode = await Promise.race([narrated, signals.first, ...(own ? [own.failed] : [])]).finally(() =>
      stop.abort(),
    );
    if (exitCode !== undefined) await leave(context, session, ids);

    const tasks = await detailsOf(operator, ids);
    context.say("");
    const [first] = tasks;
    if (planOnly && first && !many && first.approvals[0]) {
      context.print(
        first,
        () =>
          `${describePlan(first)}\n\nTo run it:\n  ${context.command(first.reason?.next ?? "")}\n  ${context.command(`docket resume ${first.id}`)}`,
      );
      return 0;
    }
    await printTasks(context, operator, tasks, many);
    const [left, more] = tasks.filter(({ status }) => isLive(status));
    if (!left || exitCode === undefined) return exitCodeFor(tasks);
    const resume = more ? "docket serve --until-idle" : `docket resume ${left.id}`;
    const state = session.serving
      ? "The serving host goes on with it. To follow it again"
      : "Nothing is lost. To go on";
    context.say(`\n${state}: ${context.command(resume)}`);
    return exitCode;
  });
}

async function leave(context: Context, { operator, own }: Session, ids: readonly string[]) {
  if (own) {
    context.say("\nStopping. A command that is running may finish first; Ctrl-C again ends it.");
    await own.stop("drain");
  } else {
    for (const id of ids) await operator.attend({ id, waiting: false });
  }
}
