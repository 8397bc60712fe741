import type { Grants } from "../grant-flags.js";

/** The public calls of the `conversation` service. Make them with `operator.callService`. Each is safe to repeat. */

/** Each place is one conversation. */
export interface Place {
  /** The adapter's name: up to 30 lower-case letters, digits and dashes. */
  readonly channel: string;
  readonly room: string;
  readonly thread?: string | undefined;
}

/** A new message that a person wrote. An edit, or a bot's message, is none. */
export interface ChannelMessage extends Omit<Place, "channel"> {
  /** Unique in its room, and the same at each delivery. */
  readonly id: string;
  /** The id that the chat service vouches for, never a display name. */
  readonly sender: string;
  /** Plain text, without the leading mention of Docket or a quote of another message. */
  readonly text: string;
  /** Epoch milliseconds. */
  readonly sentAt: number;
  /** It mentions Docket or replies to it. */
  readonly addressed: boolean;
}

/** The operator's settings for a room. Nothing in them may come from a message. */
export interface RoomSettings {
  readonly people: readonly string[];
  /** They are heard too. */
  readonly approvers: readonly string[];
  readonly hear: "mentions" | "all";
  /** What every task that is delegated there gets. */
  readonly task: Omit<Grants, "outcomes" | "key" | "steps"> & { readonly workspace: string };
}

export interface Post extends Place {
  /** The same at each try. */
  readonly id: string;
  /** It holds models' words, so it must be shown literally: no markup, mention or link preview. */
  readonly text: string;
}

export interface ChannelCalls {
  /** Answers once the message is in the ledger. Acknowledge it to the chat service only then. */
  receive(input: {
    readonly channel: string;
    readonly message: ChannelMessage;
    readonly settings: RoomSettings;
  }): "saved" | "duplicate" | "ignored";
  /**
   * The next post that is due, or null after `waitMs`. No other node gets it for a minute. Keep calling it: it also
   * takes up the messages that a stopped host left.
   */
  take(input: { readonly channel: string; readonly maxLength: number; readonly waitMs: number }): Post | null;
  /** After `failed`, the post comes again in `retryInMs`. After `refused`, it comes later each time, ten times in all. */
  settle(input: {
    readonly id: string;
    readonly outcome: "posted" | "failed" | "refused";
    readonly retryInMs?: number | undefined;
  }): null;
}
