import type { Host, OpenService, ServiceContext } from "@docket-agent/core";
import { Loop } from "@docket-agent/kit/service";
import { answerCalls } from "@docket-agent/kit/service/calls";
import { callsOf } from "./calls.js";
import type { Config } from "./config.js";
import { Watcher } from "./watcher.js";

/** Events after which there may be something to push or to say. */
const worthTelling = ["worktree_settled", "blocked", "waiting", "cancelled"];
/** How long a host that exits once it is idle waits for the forge, at its start and at its end. */
const idleHostWaitMs = 45_000;

export function open(host: Host, context: ServiceContext, settings: Config): OpenService {
  const closing = new AbortController();
  const watchers = Object.entries(settings.projects).map(
    (entry) => new Watcher(host, context, settings, entry, closing.signal),
  );
  const loops: Loop[] = [];
  let stopListening = () => {};
  let isUntilIdle = false;

  async function forAWhile(work: Promise<unknown>): Promise<void> {
    const ended = new AbortController();
    await Promise.race([work, host.clock.sleep(idleHostWaitMs, ended.signal)]).finally(() => ended.abort());
  }

  return {
    async serve({ untilIdle = false }) {
      isUntilIdle = untilIdle;
      await Promise.all(watchers.map((watcher) => watcher.check()));
      const polled = watchers.map(
        (watcher) => new Promise<void>((done) => loops.push(new Loop(host, () => watcher.round().finally(done)))),
      );
      stopListening = context.onChange(({ id, events, elsewhere }) => {
        if (elsewhere || !events.some(({ type }) => worthTelling.includes(type))) return;
        for (const [at, watcher] of watchers.entries()) if (watcher.noteChange(id)) loops[at]?.wake();
      });
      if (untilIdle) await forAWhile(Promise.all(polled));
    },
    call: answerCalls(host, "forge", callsOf(host, context, watchers)),
    async close() {
      stopListening();
      const stopped = Promise.all(loops.map((loop) => loop.stop()));
      const last = isUntilIdle ? stopped.then(() => Promise.all(watchers.map((each) => each.round()))) : stopped;
      if (isUntilIdle) await forAWhile(last);
      closing.abort();
      await last;
    },
  };
}
