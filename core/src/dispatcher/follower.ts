import type { TaskEvent } from "../contract/events.js";
import { reduce } from "../task/reduce.js";
import { blankTask, type Task } from "../task/state.js";
import { type Journal, pageLength } from "./journal.js";

/**
 * Replays other nodes' commits one by one, each with the task as it left it. That costs a read for each, so it
 * happens only while `isWanted`.
 */
export function followOthers(
  journal: Journal,
  isWanted: () => boolean,
  listener: (task: Task, events: readonly TaskEvent[]) => void,
  onFailure: (thrown: unknown) => void,
): void {
  if (!journal.store.sharing) return;
  /** Kept while a task runs elsewhere, so that its next commit is all there is to read. */
  const latest = new Map<string, Promise<Task | undefined>>();
  journal.onCommit(({ id }) => void latest.delete(id));
  journal.onElsewhere((id, { from, to }) => {
    if (!isWanted()) return latest.clear();
    const replay = async (known: Task | undefined) => {
      const before = known && known.revision <= from ? known : blankTask(id);
      const events: TaskEvent[] = [];
      for (let at = before.revision, more = true; more && at < to; at = before.revision + events.length) {
        const page = await journal.events(id, at, Math.min(to - at, pageLength));
        events.push(...page.events);
        more = page.more;
      }
      const task = events.reduce(reduce, before);
      listener(task, events.slice(from - before.revision));
      return task;
    };
    const next: Promise<Task | undefined> = Promise.resolve(latest.get(id))
      .then(replay)
      .catch((thrown) => void onFailure(thrown))
      .then((task) => {
        if (task?.standing.status !== "running" && latest.get(id) === next) latest.delete(id);
        return task;
      });
    latest.set(id, next);
  });
}
