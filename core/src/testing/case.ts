/** One rule of a conformance kit. It needs no test runner: `run` rejects when the rule is broken. */
export interface Case {
  readonly name: string;
  run(): Promise<void>;
}
