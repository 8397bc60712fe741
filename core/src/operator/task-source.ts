import type { StreamHead } from "../contract/ledger.js";
import type { Clock } from "../contract/plugin.js";
import type { TaskSource } from "../contract/task-index.js";
import { headOf } from "../dispatcher/ledger/heads.js";
import { type Journal, streamOf, taskKind, unlessGone } from "../dispatcher/ledger/journal.js";
import { detailOf } from "../task/views/present.js";

export function taskSourceOf(journal: Journal, clock: Clock): TaskSource {
  const { store } = journal;
  const listed = async (head: StreamHead) => ({ summary: await journal.summary(head), revision: head.revision });
  return {
    async page(cursor, unfinished) {
      const { heads, next } = await store.list({ kind: taskKind, limit: 1000, cursor, unfinished });
      return { tasks: await Promise.all(heads.map(listed)), next };
    },
    listed: (id) => headOf(store, streamOf(id)).then((head) => head && listed(head), unlessGone),
    detail: (id) => journal.outline(id).then((task) => detailOf(task, clock.now()), unlessGone),
    onChange(listener) {
      journal.onCommit(({ id }) => listener(id));
      journal.onElsewhere(listener);
    },
  };
}
