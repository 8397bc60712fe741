import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Caps, Reason, Spent } from "@docket-agent/core";
import { totalSpent } from "@docket-agent/kit/spent";
import type { Case } from "./case.js";
import type { Contender } from "./contenders.js";
import { remove } from "./files.js";
import { type Evaluation, reasonFor, runCommands, runTask } from "./running.js";
import { isRunning, readSaved, save } from "./saved.js";

/** One contender's run at one case. An `error` or a `stopped` says nothing of the contender, and is run again. */
export interface Trial {
  readonly outcome: "verified_pass" | "false_pass" | "not_completed" | "error" | "stopped";
  /** Why Docket did not complete the task, or the trial has no result. */
  readonly reason: Reason | null;
  /** Null where they were not run, as when nothing was changed. */
  readonly hiddenTestsPass: boolean | null;
  readonly usage: Spent;
  /** From the task's submission to its end. */
  readonly ms: number;
  readonly task: string | null;
  /** Why its strategy made fewer attempts than it is meant to. */
  readonly heldBack?: string | undefined;
  /** A Docket home with the task's record. */
  readonly home: string;
}

export const isMeasured = ({ outcome }: Trial): boolean => outcome !== "error" && outcome !== "stopped";

/** Failures of the machine, a server or a plugin, and not of a model's work. */
const technical: readonly Reason["code"][] = [
  "model_unavailable",
  "judge_http",
  "judge_timeout",
  "judge_failed",
  "worker_failed",
  "plugin_failed",
  "strategy_failed",
  "strategy_missing",
  "setup_failed",
  "secret_missing",
  "workspace_missing",
  "record_damaged",
];

const resultFile = (folder: string) => join(folder, "result.json");
const ownerFile = (folder: string) => join(folder, "pid");
const folderOf = ({ folder }: Evaluation, each: Case, contender: Contender, number: number) =>
  join(folder, each.digest, `${contender.digest}-${number}`);

/** Keeps the record, and removes the copies of the project. */
function finish(folder: string, trial: Trial): Trial {
  save(resultFile(folder), trial);
  for (const part of ["pid", "work", "work.git", "tests", "home/worktrees", "home/sandbox"]) remove(join(folder, part));
  return trial;
}

/** Settles a trial that was cut off, so that what it spent is counted. */
async function closeUnfinished({ hosts }: Evaluation, folder: string, reason: Reason | null = null): Promise<Trial> {
  const home = join(folder, "home");
  const task = await hosts.withHost({ home }, async (operator) => {
    const [first] = (await operator.list({})).tasks;
    return first && operator.show({ id: first.id });
  });
  const [usage, id] = [task?.usage ?? totalSpent([]), task?.id ?? null];
  const outcome = reason ? "error" : "stopped";
  return finish(folder, { outcome, reason, hiddenTestsPass: null, usage, ms: 0, task: id, home });
}

function assertAbandoned({ error }: Evaluation, folder: string): void {
  const pid = readSaved<number>(ownerFile(folder)) ?? process.pid;
  if (!isRunning(pid)) return;
  const advice = `Wait for it, or give another --name. If that process is not Docket, delete ${ownerFile(folder)}.`;
  throw error("order_refused", `Process ${pid} is running the same contender on these cases. ${advice}`);
}

/** The trials so far of that contender at that case, oldest first. */
export async function savedTrials(evaluation: Evaluation, each: Case, contender: Contender): Promise<Trial[]> {
  const trials: Trial[] = [];
  for (;;) {
    const folder = folderOf(evaluation, each, contender, trials.length + 1);
    if (!existsSync(folder)) return trials;
    const trial = readSaved<Trial>(resultFile(folder));
    if (!trial) assertAbandoned(evaluation, folder);
    trials.push(trial ?? (await closeUnfinished(evaluation, folder)));
  }
}

export interface Limits {
  /** What is left of the evaluation's caps. */
  readonly caps: Caps;
  /** Whether the evaluation or the day has nothing left, once that is spent too. */
  areReached(usage: Spent): Promise<boolean>;
}

/** The hidden tests are added only after the task's host has closed, so they take no part in its verdict. */
export async function runTrial(
  evaluation: Evaluation,
  each: Case,
  contender: Contender,
  number: number,
  { caps, areReached }: Limits,
): Promise<Trial> {
  const { hosts, signal } = evaluation;
  const folder = folderOf(evaluation, each, contender, number);
  mkdirSync(folder);
  save(ownerFile(folder), process.pid);
  const home = join(folder, "home");
  try {
    const place = await each.create(join(folder, "work"));
    const host = { home, models: contender.models, hidden: each.hiddenPaths, caps, env: place.env };
    const { task, ms, diff } = await hosts.withHost(host, async (operator) => {
      const started = performance.now();
      const task = await runTask(operator, { ...each.input, ...contender.input, workspace: place.workspace }, signal);
      return { task, ms: Math.round(performance.now() - started), diff: await operator.diff({ id: task.id }) };
    });
    writeFileSync(join(folder, "work.diff"), diff.patch);
    const reason = task.reason && { code: task.reason.code, message: task.reason.message };
    const heldBack = task.oneAttemptOnly ?? /No other attempt follows.*?(?= To see)/.exec(reason?.message ?? "")?.[0];
    const trial = { reason, hiddenTestsPass: null, usage: task.usage, ms, task: task.id, home, heldBack };
    const isCompleted = task.status === "completed";
    if (reason && technical.includes(reason.code)) return finish(folder, { ...trial, outcome: "error" });
    if (reason?.code === "budget_exhausted" && (await areReached(task.usage))) {
      return finish(folder, { ...trial, outcome: "stopped" });
    }
    if (!isCompleted && diff.files.length === 0) return finish(folder, { ...trial, outcome: "not_completed" });

    await each.addHiddenTests(
      place.workspace,
      diff.files.map(({ path }) => path),
    );
    const { passed, output, failure } = await runCommands(evaluation, each, place, each.hiddenChecks, folder);
    writeFileSync(join(folder, "hidden-tests.txt"), output);
    if (!isCompleted) return finish(folder, { ...trial, outcome: "not_completed", hiddenTestsPass: passed });
    if (failure) return finish(folder, { ...trial, outcome: "error", reason: failure });
    return finish(folder, { ...trial, outcome: passed ? "verified_pass" : "false_pass", hiddenTestsPass: passed });
  } catch (thrown) {
    return closeUnfinished(evaluation, folder, signal.aborted ? null : reasonFor(thrown, signal));
  }
}
