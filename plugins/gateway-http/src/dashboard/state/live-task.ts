import type { TaskDetail, TaskEvent } from "@docket-agent/core";
import { useRef, useState } from "preact/hooks";
import { follow, get, quickMs } from "./api.js";
import { isHidden } from "./browser.js";
import { ordersGiven } from "./order.js";
import { isFinal, pollMs, sleep, useLoop } from "./queries.js";

const reconnectMs = 1000;
/** However fast a task runs, its page is drawn no more often than this, and less often if the host is slow to answer. */
const redrawMs = 100;

export interface LiveTask {
  readonly task?: TaskDetail | undefined;
  /** Without tool output, which may not fit in a tab. */
  readonly events: readonly TaskEvent[];
  readonly error?: Error | undefined;
}

/** A task as it changes. A browser has only six connections to a host, so a hidden tab gives its stream up. */
export function useLiveTask(id: string): LiveTask {
  const events = useRef<TaskEvent[]>([]).current;
  const [state, setState] = useState<LiveTask>({ events: [] });
  const hidden = isHidden.use();
  const path = `tasks/${encodeURIComponent(id)}`;
  useLoop(
    async (signal) => {
      if (isFinal(state.error) || (hidden && state.task)) return "done";
      let task: TaskDetail | undefined;
      let isLoading = false;
      const draw = () => setState({ task, events: [...events] });
      const load = async () => {
        if (isLoading) return;
        isLoading = true;
        try {
          do {
            const [start, seen] = [performance.now(), events.length];
            task = await get<TaskDetail>(path, signal, quickMs * 3);
            // A repair or a restore has removed events that this page holds.
            if (task.revision < seen) return location.reload();
            draw();
            await sleep(Math.min(pollMs, redrawMs + 4 * (performance.now() - start)));
          } while (events.length > task.revision);
        } catch (error) {
          if (signal.aborted) return;
          // A task that was erased must not stay on the page.
          setState((before) => ({ ...(isFinal(error) ? { events: [] } : before), error: error as Error }));
          if (!isFinal(error)) setTimeout(() => signal.aborted || load(), pollMs);
        }
        isLoading = false;
      };
      void load();
      if (hidden) return "done";
      await follow<TaskEvent>(`${path}/stream?outputs=none&from=${events.length}`, signal, (event) => {
        if (signal.aborted) return;
        events.push(event);
        // The task as it was loaded already reflects every event up to its revision.
        if (events.length === task?.revision) draw();
        else if (events.length > (task?.revision ?? 0)) void load();
      }).catch(() => {});
      return sleep(reconnectMs);
    },
    [hidden, isFinal(state.error), ordersGiven.use()],
  );
  return state;
}
