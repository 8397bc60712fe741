import type { Host } from "@docket-agent/core";
import type { Records } from "@docket-agent/kit/service";
import {
  type Conversation,
  type ConversationEvent,
  isIdle,
  newConversation,
  withPostsQueued,
} from "./conversation-state.js";
import { type Decide, Streams } from "./streams.js";

export const conversationKind = "conversation";

export class Conversations extends Streams<Conversation, ConversationEvent> {
  constructor(records: Records, host: Host) {
    super(conversationKind, records, host, isIdle);
  }

  async stateOf(name: string): Promise<Conversation> {
    return (await this.read(name))?.state ?? newConversation;
  }

  override change(name: string, decide: Decide<Conversation, ConversationEvent>): Promise<void> {
    return super.change(name, async (saved) => {
      const change = await decide(saved);
      return change && withPostsQueued(change, saved?.revision ?? 0);
    });
  }
}
