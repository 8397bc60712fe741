import { hash } from "node:crypto";

const maxRemembered = 200;

/** The latest results, for as long as the host runs. A step is judged again each time that its worker reports. */
export class Memory<Value> {
  readonly #values = new Map<string, Value>();
  readonly #digest = (key: unknown) => hash("sha256", JSON.stringify(key));

  get(key: unknown): Value | undefined {
    return this.#values.get(this.#digest(key));
  }

  set(key: unknown, value: Value): void {
    this.#values.set(this.#digest(key), value);
    for (const oldest of this.#values.keys()) if (this.#values.size > maxRemembered) this.#values.delete(oldest);
  }
}
