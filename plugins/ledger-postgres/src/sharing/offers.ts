import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "../database.js";
import type { Channel } from "./channel.js";

/** A question is sent several times, since a node that is reconnecting misses it. */
const tries = 4;
const longestWaitMs = 3000;
/** The most that a NOTIFY payload can carry. */
const maxNeedBytes = 7900;

/** Asks the other nodes whether one can run a task. It broadcasts, so nobody has to keep a list of the nodes. */
export class Offers {
  readonly #database: Database;
  readonly #channel: Channel;

  constructor(database: Database, channel: Channel) {
    this.#database = database;
    this.#channel = channel;
  }

  /** Answers other nodes' `isOffered` from now on. */
  offer(meets: (need: string) => Promise<boolean>): void {
    const answer = async (id: string, need: string) => (await meets(need)) && this.#channel.send("answer", id);
    const unanswered = (err: unknown) => this.#database.host.log.debug({ err }, "another node was not answered");
    this.#channel.on("ask", (id, need) => void answer(id, need).catch(unanswered));
    this.#channel.start().catch(unanswered);
  }

  /** False when no other node has said, within a few seconds, that it meets the need. */
  async isOffered(need: string): Promise<boolean> {
    if (Buffer.byteLength(need) > maxNeedBytes) return false;
    await this.#channel.start();
    const id = randomUUID();
    const answered = new AbortController();
    const onAnswer = (answer: string) => answer === id && answered.abort();
    const { signal } = answered;
    this.#channel.on("answer", onAnswer);
    try {
      for (let left = tries; left > 0 && !signal.aborted; left--) {
        await this.#channel.send("ask", id, need);
        const waitMs = Math.min(this.#database.options.lease, longestWaitMs) / tries;
        await sleep(waitMs, undefined, { signal }).catch(() => {});
      }
      return signal.aborted;
    } finally {
      this.#channel.off("answer", onAnswer);
    }
  }
}
