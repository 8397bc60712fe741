/** Something that users do, timed at the usual size and at ten times that. A topic's module exports `features`. */
export interface Feature {
  /** What the size counts, as in "turns of one task". */
  readonly unit: string;
  readonly usual: number;
  /** Milliseconds by what was done and through which interface. It throws if the product's answer is wrong. */
  measure(size: number): Promise<Record<string, number>>;
}
