import type { ForgetRequest, Rewrite, StoredEvent, StreamHead } from "@docket-agent/core";
import { allHeads, type Records } from "@docket-agent/kit/service";
import type { ConversationEvent } from "./conversation-state.js";
import type { SessionEvent, SessionState } from "./sessions.js";

/** Takes the notices of the tasks out of an event. A conversation counts its events, so each keeps its place. */
function withoutNotices(stored: StoredEvent, tasks: ReadonlySet<string>): StoredEvent {
  const event: ConversationEvent | SessionEvent = JSON.parse(stored.json);
  if (event.type === "noticed" && tasks.has(event.notice.task)) {
    return { ...stored, json: JSON.stringify({ type: "watched", task: event.notice.task }) };
  }
  if (event.type !== "said" || !event.notices.some(({ task }) => tasks.has(task))) return stored;
  const notices = event.notices.filter(({ task }) => !tasks.has(task));
  const forgotten = event.notices.flatMap(({ task }) => (tasks.has(task) ? task : []));
  return { ...stored, json: JSON.stringify({ ...event, notices, forgotten }) };
}

/** The operator's words and the assistant's may repeat anything of a task, so nothing that was said stays. */
function emptied(head: StreamHead): Rewrite {
  const before: SessionState | null = JSON.parse(head.summary);
  if (!before) return { head };
  const state = { summary: JSON.stringify({ ...before, title: "", turnAt: 1 }), wakeAt: null, finished: true };
  return { head, content: { events: [{ half: "execution", json: '{"type":"opened"}' }], state } };
}

/** Conversations lose their notices of forgotten tasks. An erase also empties each session that names the task. */
export async function forgetTasks(records: Records, ids: readonly string[], how: ForgetRequest["how"]) {
  const tasks = new Set(ids);
  const rewrites: Rewrite[] = [];
  for (const kind of ["conversation", "session"]) {
    for await (const { stream } of allHeads(records, { kind })) {
      const found = await records.read(stream);
      if (!found) continue;
      const { head, events: before } = found;
      if (kind === "session" && how === "erased" && before.some(({ json }) => ids.some((id) => json.includes(id)))) {
        rewrites.push(emptied(head));
        continue;
      }
      const events = before.map((event) => withoutNotices(event, tasks));
      if (events.every((event, index) => event === before[index])) continue;
      // What a repair has cut short cannot go on, and would look whole if it were written again.
      rewrites.push(head.damage === undefined ? { head, content: { events, state: head } } : { head });
    }
  }
  return rewrites;
}
