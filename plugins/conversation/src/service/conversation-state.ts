import type { Place } from "@docket-agent/kit/channel";
import type { Grants, Notice } from "../protocol.js";
import type { Change } from "./streams.js";

/** What has already been reported to the conversation about one unfinished task. */
export interface Reported {
  readonly approvals: readonly string[];
  /** The task's revision when its latest block was reported. */
  readonly blockedAt?: number | undefined;
  /** When the latest wait for a model that was reported began. */
  readonly delayedSince?: number | undefined;
}

/** Keeps other nodes from a piece of work until a time. */
export interface Lease {
  readonly node: string;
  readonly until: number;
}

/** What a conversation in a chat service has besides. Its messages and posts are events, named here by position. */
export interface ChannelState {
  readonly place: Place;
  /** The messages that wait to be answered, oldest first. */
  readonly inbox: readonly { readonly key: string; readonly position: number }[];
  /** Set once a host has begun on the first of them. */
  readonly answering?: Lease | undefined;
  /** The events that wait to be posted, oldest first. */
  readonly outbox: readonly number[];
  /** How far the first of them has come. */
  readonly sending?:
    | {
        readonly part: number;
        readonly refusals: number;
        readonly notBefore?: number | undefined;
        readonly post?:
          | (Lease & { readonly id: string; readonly isLast: boolean; readonly approval?: string | undefined })
          | undefined;
      }
    | undefined;
  /** The waiting approvals that were posted whole, each with the conversation's revision at that time. */
  readonly offered: Readonly<Record<string, number>>;
}

export interface Conversation {
  /** The session that messages go to. Only `Sessions` may use this id, since it checks who owns the session. */
  readonly session: string;
  /** How many sessions it has opened. */
  readonly sessions: number;
  readonly watched: Readonly<Record<string, Reported>>;
  /** The key of the latest delegation. Only that one can be made again after a crash. */
  readonly lastKey?: string | undefined;
  /** How many of its events the operator has seen. */
  readonly shown: number;
  readonly channel?: ChannelState | undefined;
}

export interface Received {
  readonly type: "received";
  readonly sender: string;
  readonly mayApprove: boolean;
  readonly text: string;
  readonly grants: Grants;
  /** Why it is not acted on. */
  readonly refusal?: string | undefined;
}

export type ConversationEvent = { readonly at?: number | undefined } & (
  | { readonly type: "bound"; readonly session: string }
  | { readonly type: "noticed"; readonly notice: Notice }
  | { readonly type: "watched"; readonly task: string }
  | { readonly type: "shown"; readonly upTo: number }
  | Received
  | { readonly type: "answered"; readonly text: string }
  | { readonly type: "answering" | "released" | "posting" | "posted" | "failed" | "refused" | "skipped" }
  | { readonly type: "forgotten"; readonly sender?: string | undefined }
);

type ConversationChange = Change<Conversation, ConversationEvent>;

export const newConversation: Conversation = { session: "", sessions: 0, watched: {}, shown: 0 };

export const originOf = (conversation: string): string => `conversation/${conversation}`;

export const conversationOf = (origin: string | undefined): string | undefined =>
  /^conversation\/(.+)$/.exec(origin ?? "")?.[1];

export const noticesIn = (events: readonly ConversationEvent[]): Notice[] =>
  events.flatMap((event) => (event.type === "noticed" ? [event.notice] : []));

/** A host that starts looks only at the conversations that are not. */
export const isIdle = ({ channel, watched }: Conversation): boolean =>
  !channel || channel.inbox.length + channel.outbox.length + Object.keys(watched).length === 0;

/** A notice or an answer joins the outbox in the commit that saves it. */
export function withPostsQueued({ state, events }: ConversationChange, revision: number): ConversationChange {
  const { channel } = state;
  if (!channel) return { state, events };
  const added = events.flatMap(({ type }, index) =>
    type === "noticed" || type === "answered" ? revision + index : [],
  );
  return { state: { ...state, channel: { ...channel, outbox: [...channel.outbox, ...added] } }, events };
}
