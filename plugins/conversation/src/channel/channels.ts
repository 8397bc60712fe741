import type { ChannelCalls, Post } from "@docket-agent/kit/channel";
import { allHeads } from "@docket-agent/kit/service";
import { parseInput } from "@docket-agent/kit/service/calls";
import type { Calls } from "../protocol.js";
import type { Dependencies } from "../service/assistant.js";
import { conversationKind } from "../service/conversations.js";
import { conversationAt, Inbox } from "./inbox.js";
import { type ChannelInput, inputs } from "./inputs.js";
import { leasesOf } from "./leases.js";
import { Outbox } from "./outbox.js";

/** How often a host looks for work that another node has left. */
const sweepEveryMs = 30_000;
/** A host hears of each change to a task, so few sweeps need to read the tasks. */
const sweepsPerScan = 10;

/** What one channel has to do. These are hints: the ledger decides. */
class Agenda {
  /** When to look at each conversation next. */
  readonly due = new Map<string, number>();
  /** The conversations whose tasks may have news. */
  readonly unscanned = new Set<string>();
  sweptAt: number | undefined;
  sweeps = 0;
  woken = new AbortController();

  wake(conversation: string): void {
    this.due.set(conversation, 0);
    this.woken.abort();
  }
}

/** Answers the calls of channel adapters. */
export class Channels {
  readonly #deps: Dependencies;
  readonly #closing: AbortSignal;
  readonly #inbox: Inbox;
  readonly #outbox: Outbox;
  readonly #agendas = new Map<string, Agenda>();
  /** The conversations that this host is answering in. `again` says that a message may have come meanwhile. */
  readonly #answering = new Map<string, { again: boolean; ended?: Promise<void> }>();

  constructor(deps: Dependencies, calls: Calls, closing: AbortSignal) {
    const leases = leasesOf(deps.host);
    this.#deps = deps;
    this.#closing = closing;
    this.#inbox = new Inbox(deps, calls, leases);
    this.#outbox = new Outbox(deps, leases);
  }

  async call(name: string, given: unknown): Promise<ReturnType<ChannelCalls[keyof ChannelCalls]>> {
    const { host } = this.#deps;
    if (name === "receive") return this.#receive(parseInput(host, inputs.receive, given));
    if (name === "take") return this.#take(parseInput(host, inputs.take, given));
    const input = parseInput(host, inputs.settle, given);
    const conversation = /^[a-z0-9-]+\.[0-9a-f]+(?=\/)/.exec(input.id)?.[0];
    if (conversation) await this.#outbox.settle(conversation, input).finally(() => this.#wake(conversation));
    return null;
  }

  taskChanged(conversation: string): void {
    this.#agendaOf(conversation)?.unscanned.add(conversation);
    this.#wake(conversation);
  }

  async drained(): Promise<void> {
    await Promise.all([...this.#answering.values()].map(({ ended }) => ended));
  }

  #agendaOf(conversation: string): Agenda | undefined {
    return this.#agendas.get(conversation.slice(0, Math.max(0, conversation.indexOf("."))));
  }

  #wake(conversation: string): void {
    this.#agendaOf(conversation)?.wake(conversation);
  }

  async #receive(input: ChannelInput<"receive">) {
    const result = await this.#inbox.receive(input);
    if (result === "saved") this.#answer(conversationAt(input.channel, input.message.room, input.message.thread));
    return result;
  }

  /** In the background. After a failure, the next message or sweep tries again, even one that came meanwhile. */
  #answer(conversation: string): void {
    const run = this.#answering.get(conversation) ?? { again: true };
    run.again = true;
    this.#answering.set(conversation, run);
    run.ended ??= (async () => {
      while (run.again && !this.#closing.aborted) {
        run.again = false;
        const hasAnswered = await this.#inbox.answerNext(conversation, this.#closing).catch((err) => {
          if (!this.#closing.aborted)
            this.#deps.host.log.warn({ err, conversation }, "a message will be answered later");
        });
        if (!hasAnswered) continue;
        run.again = true;
        this.#wake(conversation);
      }
      this.#answering.delete(conversation);
    })();
  }

  async #take({ channel, maxLength, waitMs }: ChannelInput<"take">): Promise<Post | null> {
    const { clock } = this.#deps.host;
    const agenda = this.#agendas.get(channel) ?? new Agenda();
    this.#agendas.set(channel, agenda);
    const deadline = clock.now() + waitMs;
    while (!this.#closing.aborted) {
      agenda.woken = new AbortController();
      const nextSweep = await this.#sweep(channel, agenda);
      const post = await this.#firstDue(agenda, maxLength);
      if (post) return post;
      const nextDue = Math.min(...agenda.due.values());
      if (nextDue <= clock.now()) continue;
      if (deadline <= clock.now()) break;
      const wake = () => agenda.woken.abort();
      this.#closing.addEventListener("abort", wake);
      const sleepMs = Math.min(nextDue, nextSweep, deadline) - clock.now();
      if (!this.#closing.aborted) await clock.sleep(Math.max(0, sleepMs), agenda.woken.signal).catch(() => {});
      this.#closing.removeEventListener("abort", wake);
    }
    return null;
  }

  /** Gives the time of the next. */
  async #sweep(channel: string, agenda: Agenda): Promise<number> {
    const { host, context } = this.#deps;
    const { sweptAt } = agenda;
    const now = host.clock.now();
    if (sweptAt !== undefined && Math.abs(now - sweptAt) < sweepEveryMs) return sweptAt + sweepEveryMs;
    for await (const { stream, damage } of allHeads(context.records, { kind: conversationKind, unfinished: true })) {
      const name = stream.slice(conversationKind.length + 1);
      if (damage !== undefined || !name.startsWith(`${channel}.`)) continue;
      if (agenda.sweeps % sweepsPerScan === 0) agenda.unscanned.add(name);
      agenda.due.set(name, 0);
      this.#answer(name);
    }
    agenda.sweptAt = now;
    agenda.sweeps++;
    return now + sweepEveryMs;
  }

  async #firstDue({ due, unscanned }: Agenda, maxLength: number): Promise<Post | undefined> {
    const { host, watch } = this.#deps;
    for (const [conversation, time] of [...due]) {
      if (time > host.clock.now() || this.#closing.aborted) continue;
      due.delete(conversation);
      const next = await (async () => {
        if (unscanned.delete(conversation)) await watch.scan(conversation, []);
        return this.#outbox.next(conversation, maxLength);
      })().catch((err) => {
        host.log.warn({ err, conversation }, "a conversation's news will be posted later");
        unscanned.add(conversation);
        return host.clock.now() + sweepEveryMs;
      });
      if (typeof next === "object") return next;
      if (next !== undefined && !due.has(conversation)) due.set(conversation, next);
    }
    return undefined;
  }
}
