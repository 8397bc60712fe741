import type { Host, Message } from "@docket-agent/core";
import { oneLine } from "@docket-agent/kit/layout";
import { type Grants, limits, type Notice, type SessionInfo, type SessionView } from "../protocol.js";
import { codeOf, messageOf } from "../thrown.js";
import { newConversation } from "./conversation-state.js";
import type { Conversations } from "./conversations.js";
import type { Streams } from "./streams.js";

export interface Said {
  readonly type: "said";
  readonly id: string;
  readonly text: string;
  /** Who wrote it, in a chat service. */
  readonly sender?: string | undefined;
  /** When it was saved. */
  readonly at?: number;
  /** What the tasks that this message leads to may do. */
  readonly grants: Grants;
  /** What became of tasks since the message before. */
  readonly notices: readonly Notice[];
  /** The conversation's revision when those were read. */
  readonly heard: number;
}

export type SessionEvent =
  | { readonly type: "opened"; readonly forgotten?: readonly string[] }
  | Said
  | { readonly type: "replied"; readonly message: Extract<Message, { role: "assistant" }> }
  | {
      readonly type: "returned";
      readonly message: Extract<Message, { role: "tool" }>;
      readonly refusal?: string;
      /** The task that the call gave the message to. */
      readonly told?: string;
    };

export interface SessionState extends Omit<SessionInfo, "id"> {
  /** The owner, fixed when the session is opened. */
  readonly conversation: string;
  readonly heard: number;
  /** How many events come before its latest message, or before the first that it gets. */
  readonly turnAt: number;
}

export interface Session extends SessionState {
  readonly id: string;
}

/** A message of the operator's and all that followed it. `at` is its place in the session. */
export interface Turn {
  readonly at: number;
  readonly said: Said;
  readonly steps: Extract<SessionEvent, { type: "replied" | "returned" }>[];
}

/** How many events a session has when this is its last turn. */
export const endOf = ({ at, steps }: Turn): number => at + 1 + steps.length;

export const titleOf = (firstMessage: string): string => oneLine(firstMessage, 60);

/** How far back a session is ever read from its latest message. */
const lookBackEvents = 200;

export function answerOf({ steps }: Turn): string | undefined {
  const last = steps.at(-1);
  return last?.type === "replied" && last.message.calls.length === 0 ? last.message.text : undefined;
}

/** The session store. A session's id is never trusted: its own record must name the conversation that asks. */
export class Sessions {
  readonly #streams: Streams<SessionState, SessionEvent>;
  readonly #conversations: Conversations;
  readonly #host: Host;

  constructor(streams: Streams<SessionState, SessionEvent>, conversations: Conversations, host: Host) {
    this.#streams = streams;
    this.#conversations = conversations;
    this.#host = host;
  }

  /** The session that the conversation is bound to. Its first is opened here. */
  async current(conversation: string): Promise<Session> {
    const saved = await this.#conversations.read(conversation);
    if (!saved?.state.sessions) return this.open(conversation, 1);
    const session = await this.#owned(conversation, saved.state.session);
    if (session) return session;
    const fault = `The conversation ${conversation} is bound to a session that is damaged or not its own.`;
    throw this.#host.error("order_refused", `${fault} Start one with /new, or choose one with /sessions and /resume.`);
  }

  async open(conversation: string, given?: number): Promise<Session> {
    const saved = await this.#conversations.read(conversation);
    const number = given ?? (saved?.state.sessions ?? 0) + 1;
    const state = {
      conversation,
      title: "",
      updatedAt: this.#host.clock.now(),
      heard: saved?.revision ?? 0,
      turnAt: 1,
    };
    const id = `${conversation}.${number}`;
    await this.#streams.change(id, (left) => ({ state, events: left ? [] : [{ type: "opened" }] }));
    return this.bind(conversation, id, number);
  }

  async bind(conversation: string, id: string, opened = 0): Promise<Session> {
    const session = await this.#owned(conversation, id);
    if (!session) {
      throw this.#host.error("input_invalid", `The conversation ${conversation} has no such session. See /sessions.`);
    }
    await this.#conversations.change(conversation, ({ state } = { state: newConversation, revision: 0 }) => ({
      state: { ...state, session: id, sessions: Math.max(state.sessions, opened) },
      events: [{ type: "bound", session: id }],
    }));
    return session;
  }

  /** The newest first. */
  async list(conversation: string): Promise<{ current: string; sessions: SessionInfo[] }> {
    const { session, sessions: count } = await this.#conversations.stateOf(conversation);
    const ids = Array.from(
      { length: Math.min(count, limits.listedSessions) },
      (_, i) => `${conversation}.${count - i}`,
    );
    const found = await Promise.all(ids.map((id) => this.#owned(conversation, id)));
    const sessions = found.flatMap((each) =>
      each ? { id: each.id, title: each.title, updatedAt: each.updatedAt } : [],
    );
    return { current: (await this.#owned(conversation, session))?.id ?? "", sessions };
  }

  /** Its latest turns, oldest first. They start at the same one for as long as a turn lasts. */
  async turns({ id }: Session): Promise<Turn[]> {
    const from = Math.max(0, ((await this.#streams.read(id))?.state.turnAt ?? 0) - lookBackEvents);
    const turns: Turn[] = [];
    for (const [index, event] of (await this.#streams.read(id, from))?.events.entries() ?? []) {
      if (event.type === "said") turns.push({ at: from + index, said: event, steps: [] });
      else if (event.type !== "opened") turns.at(-1)?.steps.push(event);
    }
    return turns;
  }

  async view(session: Session): Promise<SessionView> {
    const turn = (await this.turns(session)).at(-1);
    const last = turn ? { said: turn.said.text, answer: answerOf(turn) ?? null } : null;
    return { id: session.id, title: session.title, updatedAt: session.updatedAt, last };
  }

  /** Only at the `position` that the caller has seen, so two nodes that answer one message cannot both act on it. */
  async add({ id }: Session, event: SessionEvent, position: number): Promise<void> {
    await this.#streams.change(id, (saved) => {
      if (saved?.revision !== position) {
        const message = `Session ${id} was changed meanwhile, by another node, a prune or an erase. Say it again.`;
        throw this.#host.error("order_refused", message, { transient: true });
      }
      const { state, revision } = saved;
      const turn = event.type === "said" && {
        title: state.title || titleOf(event.text),
        heard: event.heard,
        turnAt: revision,
      };
      return { state: { ...state, ...turn, updatedAt: this.#host.clock.now() }, events: [event] };
    });
  }

  async #owned(conversation: string, id: string): Promise<Session | undefined> {
    if (!/^[a-z0-9_.-]{1,100}$/.test(id)) return undefined;
    const saved = await this.#streams.read(id).catch((thrown) => {
      if (codeOf(thrown) !== "order_refused") throw thrown;
      this.#host.log.warn(messageOf(thrown));
    });
    return saved?.state.conversation === conversation ? { ...saved.state, id } : undefined;
  }
}
