import type { Notice } from "../protocol.js";
import type { Streams } from "./streams.js";

/** What the conversation has been told of one unfinished task. */
export interface Told {
  readonly approvals: readonly string[];
  /** The task's revision when its latest block was told. */
  readonly blockedAt?: number | undefined;
}

export interface Conversation {
  /** The binding: the session that messages go to. Only `Sessions` may follow it. */
  readonly session: string;
  /** How many sessions it has opened. */
  readonly sessions: number;
  readonly watched: Readonly<Record<string, Told>>;
  /** The key of the latest delegation. Only that one can be made again after a crash. */
  readonly lastKey?: string | undefined;
  /** How many of its events the operator has seen. */
  readonly shown: number;
}

export type ConversationEvent =
  | { readonly type: "bound"; readonly session: string }
  | { readonly type: "noticed"; readonly notice: Notice }
  | { readonly type: "watched"; readonly task: string }
  | { readonly type: "shown"; readonly upTo: number };

export type Conversations = Streams<Conversation, ConversationEvent>;

export const unopened: Conversation = { session: "", sessions: 0, watched: {}, shown: 0 };

export const originOf = (conversation: string): string => `conversation/${conversation}`;

export const conversationOf = (origin: string | undefined): string | undefined =>
  /^conversation\/(.+)$/.exec(origin ?? "")?.[1];

export const noticesIn = (events: readonly ConversationEvent[]): Notice[] =>
  events.flatMap((event) => (event.type === "noticed" ? [event.notice] : []));
