import type { Host } from "@docket-agent/core";
import type { Records } from "@docket-agent/kit/service";
import {
  type Conversation,
  type ConversationEvent,
  isIdle,
  withoutTasks,
  withPostsQueued,
} from "./conversation-state.js";
import { type Change, type Saved, Streams } from "./streams.js";

export const conversationKind = "conversation";

const streamId = (name: string, copy: number) => (copy === 0 ? name : `${name}..${copy}`);

export function parseStream(stream: string): { name: string; copy: number } {
  const [name = "", copy = 0] = stream.slice(conversationKind.length + 1).split("..");
  return { name, copy: Number(copy) };
}

/**
 * The conversation store. A stream can only be removed whole, so a conversation forgets by moving to a copy that lacks
 * the text. Its stream is first sealed, and whoever finds it so finishes the move. Neither a crash nor another node's
 * write is lost that way, and every event keeps its position.
 */
export class Conversations {
  readonly #streams: Streams<Conversation, ConversationEvent>;
  /** The number of the copy in use, for each conversation that has moved. */
  readonly #moves: Streams<number, { type: "moved" }>;
  /** The same as this host last saw it. */
  readonly #copies = new Map<string, number>();

  constructor(records: Records, host: Host) {
    this.#streams = new Streams(conversationKind, records, host, isIdle);
    this.#moves = new Streams("conversation-move", records, host);
  }

  async read(name: string, from?: number, limit?: number) {
    for (;;) {
      const copy = this.#copies.get(name) ?? 0;
      const saved = await this.#streams.read(streamId(name, copy), from, limit);
      if (await this.#isInUse(name, copy, saved)) return saved;
    }
  }

  /** As `Streams.change`. */
  async change(
    name: string,
    decide: (
      saved: Saved<Conversation> | undefined,
    ) =>
      | Change<Conversation, ConversationEvent>
      | undefined
      | Promise<Change<Conversation, ConversationEvent> | undefined>,
  ): Promise<void> {
    for (let isInUse = false; !isInUse; ) {
      const copy = this.#copies.get(name) ?? 0;
      await this.#streams.change(streamId(name, copy), async (saved) => {
        isInUse = await this.#isInUse(name, copy, saved);
        const change = isInUse ? await decide(saved) : undefined;
        return change && withPostsQueued(change, saved?.revision ?? 0);
      });
    }
  }

  /** Moves to a copy without those tasks' notices, and without what was said. The old stream is left to be removed. */
  async leaveOut(name: string, tasks: readonly string[]): Promise<void> {
    await this.change(
      name,
      (saved) => saved && { state: { ...saved.state, forgetting: tasks }, events: [{ type: "sealed" }] },
    );
    await this.read(name);
  }

  async copyInUse(name: string): Promise<number> {
    return (await this.#moves.read(name))?.state ?? 0;
  }

  async #isInUse(name: string, copy: number, saved: Saved<Conversation> | undefined): Promise<boolean> {
    if (saved && !saved.state.forgetting) return true;
    const latest = await this.copyInUse(name);
    if (latest !== copy) this.#copies.set(name, latest);
    else if (saved) await this.#move(name, copy);
    return latest === copy && !saved;
  }

  async #move(name: string, copy: number): Promise<void> {
    const sealed = await this.#streams.read(streamId(name, copy), 0);
    if (!sealed) return;
    await this.#streams.change(streamId(name, copy + 1), (made) => (made ? undefined : withoutTasks(sealed)));
    await this.#moves.change(name, (moved) =>
      (moved?.state ?? 0) > copy ? undefined : { state: copy + 1, events: [{ type: "moved" }] },
    );
  }
}
