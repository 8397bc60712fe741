import { countWhile } from "../search.js";
import { addressOf, lengthOf } from "./locator.js";

interface Gap {
  readonly start: number;
  readonly end: number;
  /** The size of this gap and all before it. */
  readonly total: number;
}

/** The records that leave a section, and where that puts the others. */
export class Gaps {
  readonly #gaps: Gap[] = [];

  constructor(locators: readonly Buffer[]) {
    for (const locator of locators.toSorted((a, b) => addressOf(a) - addressOf(b))) {
      const [start, length] = [addressOf(locator), lengthOf(locator)];
      this.#gaps.push({ start, end: start + length, total: (this.#gaps.at(-1)?.total ?? 0) + length });
    }
  }

  /** Those that hold any address from `start` up to `end`, in order. */
  within(start: number, end: number): Gap[] {
    const first = countWhile(this.#gaps, (gap) => gap.end <= start);
    return this.#gaps.slice(
      first,
      countWhile(this.#gaps, (gap) => gap.start < end),
    );
  }

  has(address: number): boolean {
    return this.within(address, address + 1).length > 0;
  }

  /** Changes the locator of a record that stays to its new address. */
  move(locator: Buffer): void {
    const address = addressOf(locator);
    const before = this.#gaps[countWhile(this.#gaps, ({ end }) => end <= address) - 1];
    locator.writeUIntBE(address - (before?.total ?? 0), 0, 6);
  }
}
