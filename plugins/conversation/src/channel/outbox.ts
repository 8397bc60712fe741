import type { Post } from "@docket-agent/kit/channel";
import type { Dependencies } from "../service/assistant.js";
import type { ChannelState, Conversation } from "../service/conversation-state.js";
import type { ChannelInput } from "./inputs.js";
import type { Leases } from "./leases.js";
import { partsOf, textOf } from "./posts.js";

const maxRefusals = 10;
const [afterRefusalMs, maxDelayMs] = [15_000, 3_600_000];

const withoutFirst = (channel: ChannelState): ChannelState => ({
  ...channel,
  outbox: channel.outbox.slice(1),
  sending: undefined,
});

/** Those of `offered` that still wait. */
function stillOffered({ watched, channel }: Conversation, except?: string): ChannelState["offered"] {
  const waiting = Object.values(watched).flatMap(({ approvals }) => approvals);
  const entries = Object.entries(channel?.offered ?? {});
  return Object.fromEntries(entries.filter(([id]) => id !== except && waiting.includes(id)));
}

/** Hands out a conversation's posts in order. Each try is saved before it is made, so nodes do not double one. */
export class Outbox {
  readonly #deps: Dependencies;
  readonly #leases: Leases;

  constructor(deps: Dependencies, leases: Leases) {
    this.#deps = deps;
    this.#leases = leases;
  }

  /** The next post, or the time when there may be one, or nothing if none waits. */
  async next(conversation: string, maxLength: number): Promise<Post | number | undefined> {
    const { conversations, context } = this.#deps;
    let next: Post | number | undefined;
    await conversations.change(conversation, async (saved) => {
      next = undefined;
      const channel = saved?.state.channel;
      const position = channel?.outbox[0];
      if (!saved || !channel || position === undefined) return undefined;
      const { part = 0, refusals = 0, notBefore = 0, post } = channel.sending ?? {};
      if (!this.#leases.isFree(post)) next = post?.until;
      else if (this.#leases.isAhead(notBefore, 2 * maxDelayMs)) next = notBefore;
      if (next !== undefined) return undefined;

      const [event] = (await conversations.read(conversation, position, 1))?.events ?? [];
      const whole = await textOf(event, context.operator);
      const parts = whole?.text ? partsOf(context.mask(whole.text), maxLength) : [];
      const text = parts[part];
      if (text === undefined) {
        next = 0;
        return { state: { ...saved.state, channel: withoutFirst(channel) }, events: [{ type: "skipped" }] };
      }
      const id = [conversation, event?.at, position, part].join("/");
      next = { ...channel.place, id, text };
      const isLast = part === parts.length - 1;
      const approval = isLast ? whole?.approval : undefined;
      // It counts as shown from here, since an answer can come before the chat service has confirmed the post.
      const offered = { ...(approval && { [approval]: saved.revision }), ...stillOffered(saved.state) };
      const sending = { part, refusals, post: { ...this.#leases.take(), id, isLast, approval } };
      return { state: { ...saved.state, channel: { ...channel, sending, offered } }, events: [{ type: "posting" }] };
    });
    return next;
  }

  async settle(conversation: string, { id, outcome, retryInMs }: ChannelInput<"settle">): Promise<void> {
    const { host, conversations } = this.#deps;
    await conversations.change(conversation, (saved) => {
      const before = saved?.state.channel;
      const { part = 0, refusals = 0, post } = before?.sending ?? {};
      if (!saved || !before || post?.id !== id) return undefined;
      const becomes = (channel: ChannelState) => ({ state: { ...saved.state, channel }, events: [{ type: outcome }] });
      if (outcome === "posted") {
        return becomes(post.isLast ? withoutFirst(before) : { ...before, sending: { part: part + 1, refusals: 0 } });
      }
      const unshown = { ...before, offered: stillOffered(saved.state, post.approval) };
      const now = host.clock.now();
      if (outcome === "failed") return becomes({ ...unshown, sending: { part, refusals, notBefore: now + retryInMs } });
      if (refusals + 1 < maxRefusals) {
        const notBefore = now + Math.min(maxDelayMs, afterRefusalMs * 2 ** refusals);
        return becomes({ ...unshown, sending: { part, refusals: refusals + 1, notBefore } });
      }
      host.log.error(before.place, `a post was given up, as it was refused ${maxRefusals} times`);
      return becomes(withoutFirst(unshown));
    });
  }
}
