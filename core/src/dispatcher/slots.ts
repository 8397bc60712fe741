/** After this many interactive turns in a row, a background one goes next. */
const interactiveStreak = 3;

/** A fixed number of slots, given out in order of asking: interactive askers first, without starving the rest. */
export class Slots {
  #free: number;
  #streak = 0;
  readonly #interactive = new Set<() => void>();
  readonly #background = new Set<() => void>();

  constructor(count: number) {
    this.#free = count;
  }

  get free(): number {
    return this.#free;
  }

  /** A slot is free only while nobody waits, so this never jumps the queue. */
  tryTake(): boolean {
    if (this.#free === 0) return false;
    this.#free--;
    return true;
  }

  /** Calls `granted` with a slot taken, at once if one is free. */
  request(granted: () => void, interactive: boolean): void {
    if (this.tryTake()) granted();
    else (interactive ? this.#interactive : this.#background).add(granted);
  }

  /** True if the request was still waiting. */
  withdraw(granted: () => void): boolean {
    return this.#interactive.delete(granted) || this.#background.delete(granted);
  }

  /** Resolves with a slot taken, or rejects with none once the signal fires. */
  take(interactive: boolean, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const onAbort = () => {
        if (this.withdraw(granted)) reject(signal.reason);
      };
      const granted = () => {
        signal.removeEventListener("abort", onAbort);
        resolve();
      };
      signal.addEventListener("abort", onAbort);
      this.request(granted, interactive);
    });
  }

  release(): void {
    const backgroundIsDue = this.#streak >= interactiveStreak && this.#background.size > 0;
    const queue = this.#interactive.size > 0 && !backgroundIsDue ? this.#interactive : this.#background;
    this.#streak = queue === this.#interactive ? this.#streak + 1 : 0;
    const [next] = queue;
    if (!next) {
      this.#free++;
      return;
    }
    queue.delete(next);
    next();
  }
}
