import { EventEmitter, once } from "node:events";
import type { Host, OpenService, Role, ServiceContext, TaskEvent } from "@docket-agent/core";
import { KeyedQueue } from "@docket-agent/kit/keyed-queue";
import type { Channels } from "../channel/channels.js";
import { type CallName, type Calls, inputs } from "../protocol.js";
import { codeOf, messageOf } from "../thrown.js";
import { answer, type Dependencies, finishOpenCalls } from "./assistant.js";
import { conversationOf, newConversation, noticesIn, originOf } from "./conversation-state.js";
import { Conversations } from "./conversations.js";
import { forgetTasks } from "./forget.js";
import { Sessions } from "./sessions.js";
import { Streams } from "./streams.js";
import { Watch } from "./watch.js";

type Types = readonly TaskEvent["type"][];

/** After these, a finished task goes on again. */
const restartEvents: Types = ["reopened", "rechecked"];
const stopEvents: Types = ["approval_requested", "waiting", "blocked", "completed", "cancelled"];

const channelCalls = ["receive", "take", "settle"];

export function openService(host: Host, role: Role, context: ServiceContext): OpenService {
  const { records, operator } = context;
  const closing = new AbortController();
  const changes = new EventEmitter().setMaxListeners(0);
  let channels: Promise<Channels> | undefined;
  const wake = (conversation: string) => {
    changes.emit(originOf(conversation));
    void channels?.then((opened) => opened.taskChanged(conversation));
  };
  const conversations = new Conversations(records, host);
  const sessions = new Sessions(new Streams("session", records, host), conversations, host);
  const watch = new Watch(conversations, operator, wake);
  const deps: Dependencies = { host, role, context, conversations, sessions, watch };
  const answering = new Map<string, AbortController>();
  /** Calls that read a session and then write it run one at a time in each conversation. */
  const queue = new KeyedQueue();

  context.onForget((tasks, how) => forgetTasks(records, tasks, how));
  const stopListening = context.onChange(({ events, summary }) => {
    const has = (types: Types) => events.some(({ type }) => types.includes(type));
    // A task that is making a call is already running, so there is nothing to report or to start.
    if (!has(stopEvents) && has(["model_called", "tool_called", "judge_called", "asked"])) return;
    const task = summary();
    const conversation = conversationOf(task.origin);
    if (conversation === undefined) return;
    if (has(restartEvents)) watch.add(conversation, task).catch((thrown) => host.log.warn(messageOf(thrown)));
    else wake(conversation);
  });

  /** Finishes the current session's open calls and returns it, or says why it cannot be used. */
  async function currentSession(conversation: string) {
    try {
      const session = await sessions.current(conversation);
      await finishOpenCalls(deps, session);
      return { session: await sessions.view(session) };
    } catch (thrown) {
      if (codeOf(thrown) !== "order_refused") throw thrown;
      return { fault: messageOf(thrown) };
    }
  }

  const calls: Calls = {
    join: ({ conversation }) =>
      queue.run(conversation, async () => {
        const { shown } = await conversations.stateOf(conversation);
        return { shown, ...(await currentSession(conversation)) };
      }),
    check: ({ grants }) => context.checkTask({ ...grants, task: "-" }).then(() => null, messageOf),
    async say(input) {
      const stop = answering.get(input.id) ?? new AbortController();
      answering.set(input.id, stop);
      const signal = AbortSignal.any([stop.signal, closing.signal]);
      return queue.run(input.conversation, () => answer(deps, input, signal)).finally(() => answering.delete(input.id));
    },
    async interrupt({ id }) {
      answering.get(id)?.abort();
      return null;
    },
    async news({ conversation, after, attend, waitMs }) {
      const over = new AbortController();
      const signal = AbortSignal.any([over.signal, closing.signal]);
      // Listening starts before the scan, so that no change falls between the two.
      const changed = once(changes, originOf(conversation), { signal }).catch(() => {});
      const timer = setTimeout(() => over.abort(), waitMs);
      try {
        const tasks = await watch.scan(conversation, attend);
        const { events = [], revision = 0 } = (await conversations.read(conversation, after)) ?? {};
        const notices = noticesIn(events);
        if (notices.length === 0) await changed;
        return { notices, upTo: revision, tasks };
      } finally {
        clearTimeout(timer);
        over.abort();
      }
    },
    async shown({ conversation, upTo }) {
      await conversations.change(conversation, ({ state, revision } = { state: newConversation, revision: 0 }) => ({
        state: { ...state, shown: upTo },
        events: upTo > state.shown && upTo <= revision ? [{ type: "shown", upTo }] : [],
      }));
      return null;
    },
    tasks: ({ conversation }) => watch.scan(conversation, []),
    sessions: ({ conversation }) => sessions.list(conversation),
    newSession: ({ conversation }) =>
      queue.run(conversation, async () => {
        const { session } = await currentSession(conversation);
        return session?.last === null ? session : sessions.view(await sessions.open(conversation));
      }),
    resume: ({ conversation, session }) =>
      queue.run(conversation, async () => {
        await currentSession(conversation);
        const id = /^\d+$/.test(session) ? `${conversation}.${Number(session)}` : session;
        return sessions.view(await sessions.bind(conversation, id));
      }),
  };

  const gone = () => host.error("host_gone", "The running host is stopping.");

  return {
    async call(name, given) {
      // A post that went out as the host began to stop is still recorded.
      if (closing.signal.aborted && name !== "settle") throw gone();
      if (channelCalls.includes(name)) {
        channels ??= import("../channel/channels.js").then(({ Channels }) => new Channels(deps, calls, closing.signal));
        return (await channels).call(name, given);
      }
      if (!Object.hasOwn(inputs, name)) throw host.error("input_invalid", `A conversation has no call "${name}".`);
      const input = inputs[name as CallName].safeParse(given);
      if (!input.success) throw host.error("input_invalid", input.error.issues.map((each) => each.message).join(" "));
      return calls[name as CallName](input.data as never).catch((thrown) => {
        throw closing.signal.aborted ? gone() : thrown;
      });
    },
    async close() {
      closing.abort();
      stopListening();
      await (await channels)?.drained();
      await queue.drained();
    },
  };
}
