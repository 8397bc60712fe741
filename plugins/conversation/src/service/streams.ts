import type { Host, ServiceContext } from "@docket-agent/core";

export interface Saved<State> {
  readonly state: State;
  readonly revision: number;
}

export interface Change<State, Event> {
  readonly state: State;
  readonly events: readonly Event[];
}

const pastTheEnd = 2 ** 31 - 1;

/** One kind of ledger stream. Its state is the stream's summary, so nothing has to read a whole history. */
export class Streams<State, Event> {
  readonly #kind: string;
  readonly #records: ServiceContext["records"];
  readonly #host: Host;

  constructor(kind: string, records: ServiceContext["records"], host: Host) {
    this.#kind = kind;
    this.#records = records;
    this.#host = host;
  }

  /** The state, and the events after the first `from`. */
  async read(id: string, from = pastTheEnd): Promise<(Saved<State> & { events: Event[] }) | undefined> {
    const found = await this.#records.read(`${this.#kind}/${id}`, from);
    if (!found) return undefined;
    const { head, events } = found;
    if (head.damage !== undefined) {
      throw this.#host.error("order_refused", `A ledger repair set part of the ${this.#kind} ${id} aside.`);
    }
    return {
      state: JSON.parse(head.summary),
      revision: head.revision,
      events: events.map(({ json }) => JSON.parse(json)),
    };
  }

  /** Saves what `decide` gives, and asks it again if another writer came first. No events means no change. */
  async change(
    id: string,
    decide: (saved: Saved<State> | undefined) => Change<State, Event> | Promise<Change<State, Event>>,
  ): Promise<Saved<State>> {
    for (;;) {
      const saved = await this.read(id);
      const expected = saved?.revision ?? 0;
      const { state, events } = await decide(saved);
      if (events.length === 0) return { state, revision: expected };
      const at = this.#host.clock.now();
      const result = await this.#records.append({
        stream: `${this.#kind}/${id}`,
        expected,
        events: events.map((event) => ({ half: "execution", json: JSON.stringify({ ...event, at }) })),
        state: { summary: JSON.stringify(state), wakeAt: null, finished: true },
      });
      if (result === "committed") return { state, revision: expected + events.length };
    }
  }
}
