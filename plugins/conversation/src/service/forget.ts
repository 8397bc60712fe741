import type { ForgetRequest, Rewrite } from "@docket-agent/core";
import { allHeads, type Records } from "@docket-agent/kit/service";
import type { Conversation, ConversationEvent } from "./conversation-state.js";
import { conversationKind } from "./conversations.js";
import { type SessionEvent, type SessionState, titleOf } from "./sessions.js";
import type { Change } from "./streams.js";

/** Those of the forgotten tasks that a value names. */
type Named = (value: unknown) => string[];

/**
 * Any message or answer in a room may repeat the task's words, so only those stay that still wait for their turn. A
 * conversation counts its events, so each keeps its place.
 */
function conversationWithout({ state, events }: Change<Conversation, ConversationEvent>, named: Named) {
  const { inbox = [], outbox = [], answering } = state.channel ?? {};
  const waiting = new Set([...inbox.slice(answering ? 1 : 0).map(({ position }) => position), ...outbox]);
  const kept = events.map((event, position): ConversationEvent => {
    const isTalk = event.type === "received" || event.type === "answered";
    if (named(event).length === 0 && (!isTalk || waiting.has(position))) return event;
    return { type: "forgotten", at: event.at, sender: "sender" in event ? event.sender : undefined };
  });
  const watched = Object.entries(state.watched).filter(([id]) => named(id).length === 0);
  return { state: { ...state, watched: Object.fromEntries(watched) }, events: kept };
}

/** A prune takes the turns that are about the task. An erase takes every turn, since any may repeat its words. */
function sessionWithout(
  { state, events }: Change<SessionState, SessionEvent>,
  named: Named,
  how: ForgetRequest["how"],
) {
  const turns: SessionEvent[][] = [];
  for (const event of how === "erased" ? [] : events) {
    if (event.type === "said")
      turns.push([{ ...event, notices: event.notices.filter((each) => named(each).length === 0) }]);
    else turns.at(-1)?.push(event);
  }
  // The ids let a later erase find the session.
  const earlier = events.flatMap((event) => (event.type === "opened" && event.forgotten) || []);
  const forgotten = how === "erased" ? [] : [...new Set([...earlier, ...named(events)])];
  // With a second event ahead of them, no turn counts as the first, whose history is as the model saw it.
  const start: SessionEvent[] = [{ type: "opened" }, { type: "opened", forgotten }];
  const kept = [...start, ...turns.filter((turn) => named(turn).length === 0).flat()];
  const first = kept.find((event) => event.type === "said");
  const turnAt = first ? kept.findLastIndex(({ type }) => type === "said") : kept.length;
  return { state: { ...state, title: first ? titleOf(first.text) : "", turnAt }, events: kept };
}

/** The rewrites that take tasks out of every conversation and session that names one. */
export async function forgetTasks(records: Records, ids: readonly string[], how: ForgetRequest["how"]) {
  const tasks = new Set(ids);
  const inJson = (json: string) => json.match(/(?<=\W|\\[nt])[a-z0-9]{12}\b/g)?.filter((id) => tasks.has(id)) ?? [];
  const named: Named = (value) => inJson(JSON.stringify(value));
  const rewrites: Rewrite[] = [];
  for (const kind of [conversationKind, "session"]) {
    for await (const { stream } of allHeads(records, { kind })) {
      const found = await records.read(stream);
      if (!found?.events.some(({ json }) => inJson(json).length > 0)) continue;
      const { head } = found;
      // What a repair has cut short cannot go on, and would look whole if it were written again.
      if (head.damage !== undefined) {
        rewrites.push({ head });
        continue;
      }
      const before = { state: JSON.parse(head.summary), events: found.events.map(({ json }) => JSON.parse(json)) };
      const after = kind === conversationKind ? conversationWithout(before, named) : sessionWithout(before, named, how);
      const events = after.events.map((event) => ({ half: "execution", json: JSON.stringify(event) }) as const);
      const state = { summary: JSON.stringify(after.state), wakeAt: null, finished: head.finished };
      rewrites.push({ head, content: { events, state } });
    }
  }
  return rewrites;
}
