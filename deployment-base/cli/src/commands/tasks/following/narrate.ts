import { setTimeout as sleep } from "node:timers/promises";
import type { Operator } from "@docket-agent/core";
import { isLive } from "@docket-agent/kit/status";
import type { Context } from "../../../context.js";
import { narrator } from "../../../render/narrator.js";

const sharedFolder =
  "While it runs, what you change in its folder counts as the task's. To work beside a task, give it --worktree.";

/** Tells each task's progress until it settles. `seen` holds how many of each task's events have been told. */
export async function narrate(
  context: Context,
  operator: Operator,
  seen: Map<string, number>,
  mayPrompt: boolean,
  stop: AbortSignal,
): Promise<undefined> {
  // With its output in a pipe, the keyboard may be a pager's.
  const maySteer = mayPrompt && seen.size === 1 && process.stdout.isTTY;
  for (const id of seen.keys()) {
    const steering = maySteer ? new (await import("./steering.js")).Steering(context, operator, id) : undefined;
    const say = (text: string) => (steering ?? context).say(text);
    if (steering) stop.addEventListener("abort", () => steering.close());
    say(`Task ${id}`);
    const tell = narrator(undefined, seen.get(id) ? (await operator.show({ id })).steps : []);
    const start = performance.now();
    let isHeldBack = false;
    let mayWarn = maySteer;
    for (let waitMs = 0; ; waitMs = 60_000) {
      const page = await operator.events({ id, from: seen.get(id), waitMs, outputs: "failed" });
      const { events, revision, status } = page;
      if (stop.aborted) return;
      seen.set(id, revision);
      const lines = events.flatMap(tell);
      if (lines.length > 0) say(lines.join("\n"));
      if (mayWarn && events.some(({ type }) => type === "snapshot_taken")) {
        mayWarn = false;
        const { authority, attempts } = await operator.show({ id });
        if (!authority.worktree && !attempts) say(sharedFolder);
      }
      if (page.more) continue;
      // What was just typed may have moved the task on again.
      if (!isLive(status) && (await steering?.hasSent())) continue;
      const mustAsk = status === "waiting" && mayPrompt;
      // The rest of a half-typed line must not reach the approval prompt as its answer.
      const holdsBack = mustAsk && steering?.isTyping === true;
      if (holdsBack && !isHeldBack) say("To answer, first send your line, or clear it with Ctrl-C.");
      isHeldBack = holdsBack;
      if (holdsBack) await sleep(200);
      else if (mustAsk) {
        steering?.close();
        const { askOperator } = await import("./approval-prompt.js");
        if (!(await askOperator(context, operator, id))) break;
      } else if (!isLive(status)) break;
      else await steering?.open();
      // A host lets go of a task when it stops for the operator, or when any follower leaves.
      if (status !== "running") await operator.attend({ id, waiting: true });
      // Lets a burst of commits gather, for longer as the task goes on. A host that is closing answers at once.
      await sleep(events.length > 0 ? Math.min(50, 5 + (performance.now() - start) / 50) : 50);
    }
  }
}
