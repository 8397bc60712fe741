import type {
  Brief,
  ChangeEvidence,
  CheckResult,
  CommandResult,
  JudgeContext,
  Judgment,
  When,
} from "@docket-agent/core";
import { excerpt } from "@docket-agent/kit/excerpt";
import { isData, isTest } from "@docket-agent/kit/test-paths";
import { follow } from "./commands/follow.js";
import { families } from "./commands/programs.js";
import { Files } from "./files.js";
import { isManifest } from "./parts/manifests.js";
import { isSetting } from "./parts/settings.js";
import { type Examination, examine } from "./running/examine.js";
import { Memory } from "./running/memory.js";
import type { Doubt } from "./running/original.js";
import { type ForkRun, hasTimedOut, isDenied, Runs, ranAs } from "./running/runs.js";
import { doubtReason, failureReason, passReason } from "./wording.js";

export interface Settings {
  readonly timeout: number;
  /** A check that takes less is also run on the workspace as it was before the task. */
  readonly quick: number;
}

/** What the judge knows from its earlier verdicts. */
export interface Memories {
  readonly forks: Memory<ForkRun>;
  /** Whether a check passed in the workspace, or `flaky`. */
  readonly results: Memory<boolean | "flaky">;
}

export const newMemories = (): Memories => ({ forks: new Memory(), results: new Memory() });

/** A larger workspace takes longer to copy than a quick check takes to run. */
const maxFilesWhenQuick = 2000;
const hiddenOutputLength = 4000;
const unexamined: Examination = { testsChanged: [], notes: [] };

/** With no snapshot nothing can be put back, so a changed file that looks like part of a check is left to the operator. */
function examinedByName(command: string, change: ChangeEvidence | undefined): Examination {
  const looksLikePart = (path: string) => isTest(path) || isData(path) || isManifest(path) || isSetting(path, families);
  const isOnlyInspected = /^(test|grep|\[) [^;&|`$\n]*$/.test(command);
  const parts = isOnlyInspected ? [] : (change?.files ?? []).filter(({ path }) => looksLikePart(path));
  if (parts.length === 0) return unexamined;
  const finding = "may have been changed, and the task has no snapshot from which to run it as it was.";
  const doubt = { finding, parts, others: [], isExcusable: false };
  return { original: "unproved", testsChanged: parts.map(({ path }) => path), notes: [], doubt };
}

/** One verdict: the checks in the workspace, then what forks show of them, then the hidden checks. */
export class Judging {
  readonly #files: Files;
  readonly #results: CheckResult[] = [];
  readonly #doubts: { readonly why: string; readonly doubt: Doubt }[] = [];
  readonly #testsChanged = new Set<string>();
  #snapshots: Readonly<Record<When, string>> | undefined;
  #change: ChangeEvidence | undefined;

  constructor(
    private readonly brief: Brief,
    private readonly context: JudgeContext,
    private readonly settings: Settings,
    private readonly memories: Memories,
  ) {
    this.#files = new Files(context);
  }

  async verdict(checks: readonly string[]): Promise<Judgment> {
    const { context } = this;
    // Before any check runs, since what a check writes is not the worker's.
    [this.#snapshots, this.#change] = await Promise.all([context.snapshots(), context.change(undefined, true)]);
    const marks = await context.marks();
    const ran: { now: CommandResult; ms: number }[] = [];
    for (const [at, command] of checks.entries()) {
      const started = performance.now();
      const now = await context.run(command, this.settings.timeout);
      ran.push({ now, ms: performance.now() - started });
      const result = { command, now: this.#outcomeOf(command, now, marks) };
      if (!now.succeeded) return this.#failed(result, now, checks.slice(0, at), marks);
      this.#results.push(result);
    }
    const reasons: string[] = [];
    for (const [at, { now, ms }] of ran.entries()) {
      const { command } = this.#results[at] as CheckResult;
      const runs = await this.#runsOf(command, checks.slice(0, at));
      const isQuick = ms < this.settings.quick;
      const found = runs
        ? await this.#examine(command, now, runs, marks, isQuick)
        : examinedByName(command, this.#change);
      const result = this.#noted(this.#results[at] as CheckResult, found);
      this.#results[at] = result;
      reasons.push(passReason(result, found.notes, now.output));
    }
    const hidden = this.brief.final ? context.hiddenChecks : [];
    for (const command of hidden) {
      const refusal = await this.#runHidden(command, checks);
      if (refusal) return refusal;
    }
    if (hidden.length > 0) reasons.push(hidden.length > 1 ? "The hidden checks passed." : "The hidden check passed.");
    return { ...(await this.#judgment("completed", reasons.join("\n"))), restsOn: await this.#restsOn() };
  }

  async #judgment(verdict: Judgment["verdict"], reason: string): Promise<Judgment> {
    // A test that a check has compiled is no news, unless the pass rests on it.
    const work = this.#testsChanged.size > 0 ? await this.context.change() : undefined;
    const told = [...(work?.files ?? []), ...this.#doubts.flatMap(({ doubt }) => doubt.parts)];
    const paths = new Set(told.map(({ path }) => path));
    const changed = [...this.#testsChanged].filter((path) => paths.has(path));
    return { verdict, reason, checks: this.#results, testsChanged: changed.length > 0 ? changed : undefined };
  }

  get #hasChangedPackages(): boolean {
    const { dependencies = [], files = [] } = this.#change ?? {};
    // A virtual environment's programs are saved with the project's files.
    return dependencies.length > 0 || files.some(({ path }) => /(^|\/)\.?v?env[\w.-]*\/bin\//.test(path));
  }

  #outcomeOf(command: string, now: CommandResult, marks: readonly string[]): CheckResult["now"] {
    if (isDenied(now)) return "denied";
    const { succeeded } = now;
    const plain = ranAs(now);
    // Equal snapshots say nothing of packages, services, caches or the world outside.
    if (!this.#snapshots || this.#hasChangedPackages || marks.length > 0 || this.context.reachesOutside(command))
      return plain;
    const key = [this.context.taskId, this.#snapshots.after, command];
    const outcome = (this.memories.results.get(key) ?? succeeded) === succeeded ? succeeded : "flaky";
    this.memories.results.set(key, outcome);
    return outcome === "flaky" ? outcome : plain;
  }

  /** Undefined for a task with no snapshots. */
  async #runsOf(command: string, earlier: readonly string[], memory = this.memories.forks): Promise<Runs | undefined> {
    const { context } = this;
    if (!this.#snapshots) return undefined;
    const preparations: string[] = [];
    for (const each of earlier) if ((await follow(each, this.#files)).builds) preparations.push(each);
    const setting = { context, memory, snapshots: this.#snapshots, timeoutMs: this.settings.timeout };
    return new Runs(command, preparations, { ...setting, hasChangedPackages: this.#hasChangedPackages });
  }

  async #failed(result: CheckResult, now: CommandResult, earlier: readonly string[], marks: readonly string[]) {
    const { command } = result;
    if (result.now === "denied") {
      this.#results.push(result);
      return this.#judgment(
        "blocked",
        `The check \`${command}\` lacks a grant, which is no fault of the work. ${now.denied}`,
      );
    }
    const isUnchanged = this.#snapshots !== undefined && !this.#change && marks.length === 0;
    const staysInside = ![...earlier, command].some((each) => this.context.reachesOutside(each));
    // A check that has run out of time would only do so again.
    const mayRun = !isUnchanged && staysInside && !hasTimedOut(now);
    const tried = mayRun ? await (await this.#runsOf(command, earlier))?.in({ at: "before" }) : undefined;
    const before = isUnchanged && result.now !== "flaky" ? now : tried?.denied === undefined ? tried : undefined;
    this.#results.push({ ...result, before: before && ranAs(before) });
    return this.#judgment("incomplete", failureReason(result, now, before));
  }

  async #examine(command: string, now: CommandResult, runs: Runs, marks: readonly string[], isQuick: boolean) {
    const { context } = this;
    if (!this.#change && marks.length === 0) return { ...unexamined, before: "passed" } as const;
    const scene = { reach: await follow(command, this.#files), files: this.#files, changed: this.#change?.files ?? [] };
    return examine({
      now,
      scene,
      runs,
      marks,
      hasChangedPackages: this.#hasChangedPackages,
      reachesOutside: [command, ...runs.preparations].some((each) => context.reachesOutside(each)),
      isQuick: isQuick && (await this.#files.pathsBefore()).size <= maxFilesWhenQuick,
    });
  }

  #noted(result: CheckResult, { before, original, newTestsOnOldCode, testsChanged, doubt }: Examination): CheckResult {
    if (doubt) this.#doubts.push({ doubt, why: doubtReason(result.hidden ? undefined : result.command, doubt) });
    for (const path of testsChanged) this.#testsChanged.add(path);
    return {
      ...result,
      before: result.now === "flaky" && !this.#change ? undefined : before,
      original,
      newTestsOnOldCode,
    };
  }

  /** Gives a verdict unless it passes. */
  async #runHidden(command: string, checks: readonly string[]): Promise<Judgment | undefined> {
    // Its files may lie outside every snapshot, so no earlier result stands for it.
    const runs = await this.#runsOf(command, checks, new Memory());
    if (!runs)
      return this.#judgment(
        "blocked",
        "A hidden check runs in a copy of the workspace, and the task has no snapshot to copy.",
      );
    const now = await runs.in({ at: "after", packages: "present" });
    const result = {
      command,
      hidden: true,
      now: isDenied(now) ? "denied" : ranAs(now),
      output: excerpt(now.output, hiddenOutputLength),
    } as const;
    this.#results.push(
      now.succeeded ? this.#noted(result, await this.#examine(command, now, runs, [], false)) : result,
    );
    if (now.succeeded) return undefined;
    if (isDenied(now))
      return this.#judgment("blocked", "A hidden check lacks a grant. Its output in `docket show` names it.");
    return this.#judgment(
      "incomplete",
      "A hidden check failed. Make the work right for every case that the request covers.",
    );
  }

  async #restsOn(): Promise<Judgment["restsOn"]> {
    if (this.#doubts.length === 0) return undefined;
    const doubts = this.#doubts.map(({ doubt }) => doubt);
    const files = [...new Set(doubts.flatMap(({ parts }) => parts.map(({ path }) => path)))];
    const others = [...new Set(doubts.flatMap((doubt) => doubt.others))];
    // Where nothing in particular is to blame, the operator gets the whole change.
    const shown =
      files.length > 0 ? await this.context.change(files, true) : others.length > 0 ? undefined : this.#change;
    return {
      why: this.#doubts.map(({ why }) => why).join("\n\n"),
      paths: [...files, ...others],
      diff: [shown?.diff, ...others.map((each) => `Changed, and in no diff: ${each}\n`)].join(""),
      isExcusable: doubts.every(({ isExcusable }) => isExcusable),
    };
  }
}
