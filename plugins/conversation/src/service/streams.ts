import type { Host, StreamHead } from "@docket-agent/core";
import { pastEveryEvent, type Records, updateState } from "@docket-agent/kit/service";

export interface Saved<State> {
  readonly state: State;
  readonly revision: number;
}

export interface Change<State, Event> {
  readonly state: State;
  readonly events: readonly Event[];
}

export type Decide<State, Event> = (
  saved: Saved<State> | undefined,
) => Change<State, Event> | undefined | Promise<Change<State, Event> | undefined>;

/** One kind of ledger stream. Its state is the stream's summary, so nothing has to read a whole history. */
export class Streams<State, Event> {
  readonly #kind: string;
  readonly #records: Records;
  readonly #host: Host;
  readonly #isFinished: (state: State) => boolean;

  constructor(kind: string, records: Records, host: Host, isFinished: (state: State) => boolean = () => true) {
    this.#isFinished = isFinished;
    this.#kind = kind;
    this.#records = records;
    this.#host = host;
  }

  /** The state, and the events after the first `from`. */
  async read(
    id: string,
    from = pastEveryEvent,
    limit?: number,
  ): Promise<(Saved<State> & { events: Event[] }) | undefined> {
    const found = await this.#records.read(`${this.#kind}/${id}`, from, limit);
    if (!found) return undefined;
    const { head, events } = found;
    return {
      ...this.#undamaged(id, JSON.parse(head.summary), head),
      events: events.map(({ json }) => JSON.parse(json)),
    };
  }

  /** Saves what `decide` gives, and asks it again if another writer came first. No events means no change. */
  async change(id: string, decide: Decide<State, Event>): Promise<void> {
    await updateState<State>(this.#records, `${this.#kind}/${id}`, async (before, head) => {
      const change = await decide(head && this.#undamaged(id, before as State, head));
      if (!change?.events.length) return undefined;
      const { state, events } = change;
      const at = this.#host.clock.now();
      return { state, events: events.map((event) => ({ ...event, at })), finished: this.#isFinished(state) };
    });
  }

  #undamaged(id: string, state: State, { damage, revision }: StreamHead): Saved<State> {
    if (damage === undefined) return { state, revision };
    throw this.#host.error("order_refused", `A ledger repair set part of the ${this.#kind} ${id} aside.`);
  }
}
