import { hash } from "node:crypto";
import { isListed } from "@docket-agent/kit/channel";
import { type Calls, limits, tooLong } from "../protocol.js";
import type { Dependencies } from "../service/assistant.js";
import {
  type ChannelState,
  type ConversationEvent,
  newConversation,
  type Received,
} from "../service/conversation-state.js";
import { Streams } from "../service/streams.js";
import { messageOf } from "../thrown.js";
import type { ChannelInput } from "./inputs.js";
import { type Leases, leaseMs } from "./leases.js";
import { commandIn, cutOff, isCommand, replyTo } from "./reply.js";

const maxWaiting = 100;
const maxAgeMs = 3_600_000;

const digest = (...parts: (string | undefined)[]) => hash("sha256", JSON.stringify(parts)).slice(0, 24);

/** The dot keeps it apart from every name that `docket chat` takes. */
export const conversationAt = (channel: string, room: string, thread?: string): string =>
  `${channel}.${digest(room, thread)}`;

/** Saves each message once, and answers a conversation's messages in order. */
export class Inbox {
  readonly #deps: Dependencies;
  readonly #calls: Calls;
  readonly #leases: Leases;
  /** A mark for each message that was answered. It is made before the message leaves the inbox. */
  readonly #answered: Streams<true, { type: "answered" }>;

  constructor(deps: Dependencies, calls: Calls, leases: Leases) {
    this.#deps = deps;
    this.#calls = calls;
    this.#leases = leases;
    this.#answered = new Streams("conversation-message", deps.context.records, deps.host);
  }

  async receive({ channel, message, settings }: ChannelInput<"receive">): Promise<"saved" | "duplicate" | "ignored"> {
    const { host, conversations } = this.#deps;
    const { room, thread, sender, text, addressed } = message;
    const isForDocket = addressed || isCommand(commandIn(text)?.name ?? "");
    if (!isListed(settings, sender)) {
      if (isForDocket) host.log.warn({ channel, room, sender }, "a message was ignored: its sender is not listed");
      return "ignored";
    }
    const conversation = conversationAt(channel, room, thread);
    const isHeard = isForDocket || settings.hear === "all" || (thread && (await conversations.read(conversation)));
    if (!isHeard || (text === "" && !addressed)) return "ignored";

    const key = digest(channel, room, message.id);
    let isNew = false;
    await conversations.change(conversation, async ({ state, revision } = { state: newConversation, revision: 0 }) => {
      const before = state.channel ?? { place: { channel, room, thread }, inbox: [], outbox: [], offered: {} };
      isNew = !before.inbox.some((each) => each.key === key) && !(await this.#answered.read(key));
      if (!isNew) return undefined;
      if (before.inbox.length >= maxWaiting) {
        throw host.error("order_refused", `${maxWaiting} messages already wait in ${room}.`, { transient: true });
      }
      const inbox = [...before.inbox, { key, position: revision }];
      return { state: { ...state, channel: { ...before, inbox } }, events: [this.#eventFor(message, settings)] };
    });
    return isNew ? "saved" : "duplicate";
  }

  #eventFor(message: ChannelInput<"receive">["message"], settings: ChannelInput<"receive">["settings"]): Received {
    const { host, context } = this.#deps;
    const { sender, text, sentAt } = message;
    const late = `A message from ${sender} reached Docket over an hour late, so nothing was done. Send it again.`;
    const refusal =
      host.clock.now() - sentAt > maxAgeMs ? late : text.length > limits.messageLength ? tooLong : undefined;
    return {
      type: "received",
      sender,
      mayApprove: settings.approvers.includes(sender),
      text: refusal ? "" : context.mask(text, settings.task.secrets ?? []),
      grants: settings.task,
      refusal,
    };
  }

  /** False if no message waits, or another node is at work. */
  async answerNext(conversation: string, signal: AbortSignal): Promise<boolean> {
    const { host, conversations } = this.#deps;
    let before: ChannelState | undefined;
    await conversations.change(conversation, (saved) => {
      const channel = saved?.state.channel;
      before = channel?.inbox.length && this.#leases.isFree(channel.answering) ? channel : undefined;
      if (!saved || !before) return undefined;
      const answering = this.#leases.take();
      return { state: { ...saved.state, channel: { ...before, answering } }, events: [{ type: "answering" }] };
    });
    const [first] = before?.inbox ?? [];
    if (!before || !first) return false;

    const { key, position } = first;
    const { answering, offered } = before;
    const hold = (change: (channel: ChannelState) => Partial<ChannelState>, event: ConversationEvent) =>
      conversations.change(conversation, (saved) => {
        const channel = saved?.state.channel;
        if (!saved || channel?.inbox[0]?.key !== key || !this.#leases.isOwn(channel.answering)) return undefined;
        return { state: { ...saved.state, channel: { ...channel, ...change(channel) } }, events: [event] };
      });
    const renew = () =>
      hold(() => ({ answering: this.#leases.take() }), { type: "answering" }).catch((thrown) =>
        host.log.warn(messageOf(thrown)),
      );
    const renewal = setInterval(renew, leaseMs / 3);
    try {
      const [message] = (await conversations.read(conversation, position, 1))?.events ?? [];
      const wasOffered = (approval: string) => (offered[approval] ?? Number.POSITIVE_INFINITY) < position;
      const turn = { conversation, key, isRepeat: answering !== undefined, wasOffered };
      const text =
        message?.type === "received"
          ? await replyTo(this.#deps, this.#calls, { ...turn, message }, signal)
          : `A message ${cutOff}`;
      await this.#answered.change(key, (marked) =>
        marked ? undefined : { state: true, events: [{ type: "answered" }] },
      );
      await hold(({ inbox }) => ({ inbox: inbox.slice(1), answering: undefined }), { type: "answered", text });
      return true;
    } catch (thrown) {
      await hold(() => ({ answering: this.#leases.take(0) }), { type: "released" });
      throw thrown;
    } finally {
      clearInterval(renewal);
    }
  }
}
