import type { CommandResult, ForkOptions, JudgeContext, JudgeFork, When } from "@docket-agent/core";
import quote from "shell-quote/quote.js";
import { Memory } from "./memory.js";
import { shortened } from "./summary.js";

export type ForkFacts = Pick<JudgeFork, "added" | "reverted" | "altered" | "missing" | "isInPlace">;

export interface ForkRun extends CommandResult, ForkFacts {}

export const ranAs = ({ succeeded }: CommandResult) => (succeeded ? "passed" : "failed");
export const hasTimedOut = ({ ending }: CommandResult): boolean => ending.startsWith("timed out");
export const isDenied = ({ succeeded, denied }: CommandResult): boolean => !succeeded && denied !== undefined;

const maxRememberedOutput = 40_000;

/** pytest loads any installed plugin unasked, so a new one is a change to the runner. Gives those that it removed. */
async function removeNewPlugins({ added, run }: JudgeFork, timeoutMs: number): Promise<string[]> {
  const distributions = added.filter((path) => path.endsWith(".dist-info"));
  if (distributions.length === 0) return [];
  const each = 'grep -qs pytest11 "./$each/entry_points.txt" && rm -r "./$each" && echo "$each"';
  // With no sandbox only checks may run, and the judges are told of the new packages all the same.
  const removal = await run(`for each in ${quote(distributions)}; do ${each}; done`, timeoutMs).catch(() => undefined);
  return distributions.filter((path) => removal?.output.split("\n").includes(path));
}

export interface RunsSetting {
  readonly context: JudgeContext;
  readonly snapshots: Readonly<Record<When, string>>;
  readonly timeoutMs: number;
  readonly memory: Memory<ForkRun>;
  /** Snapshots do not hold installed packages, so a task that has changed those has no lasting results. */
  readonly hasChangedPackages: boolean;
}

/** Runs one check in forks: one at a time, each in a fork of its own, and none twice. */
export class Runs {
  readonly #own = new Memory<ForkRun>();

  /** `preparations` are the earlier checks that may make files which this one needs. */
  constructor(
    private readonly command: string,
    readonly preparations: readonly string[],
    private readonly setting: RunsSetting,
  ) {}

  /** With `isNeeded`, the fork is made and looked at, and the check runs only if that says so. */
  async in(options: ForkOptions): Promise<ForkRun>;
  async in(options: ForkOptions, isNeeded: (fork: ForkFacts) => boolean): Promise<ForkRun | undefined>;
  async in(options: ForkOptions, isNeeded = (_: ForkFacts) => true): Promise<ForkRun | undefined> {
    const { context, snapshots, timeoutMs, hasChangedPackages } = this.setting;
    const { at, swapped = [], rewritten = [] } = options;
    const packages = (hasChangedPackages && options.packages) || "original";
    const isMixed = swapped.length > 0 || [...rewritten].length > 0;
    const files = isMixed ? [snapshots, at, swapped, [...rewritten]] : snapshots[at];
    const key = [context.taskId, this.preparations, this.command, files, packages];
    const memory = hasChangedPackages && (isMixed || at === "after") ? this.#own : this.setting.memory;
    const known = this.#own.get(key) ?? memory.get(key);
    if (known) return known;

    const fork = await context.fork({ ...options, packages });
    try {
      const { added, altered, missing, isInPlace } = fork;
      const plugins = packages === "present" ? [] : await removeNewPlugins(fork, timeoutMs);
      const facts = { added, altered, missing, isInPlace, reverted: [...fork.reverted, ...plugins] };
      if (!isNeeded(facts)) return undefined;
      for (const earlier of this.preparations) await fork.run(earlier, timeoutMs);
      const result = await fork.run(this.command, timeoutMs);
      const run = { ...result, ...facts, output: shortened(result.output, maxRememberedOutput) };
      // A grant or a quieter machine may change these.
      const mayChange = result.denied !== undefined || hasTimedOut(result);
      (mayChange ? this.#own : memory).set(key, run);
      return run;
    } finally {
      await fork.dispose();
    }
  }
}
