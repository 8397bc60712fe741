import { basename } from "node:path/posix";
import type { ForkOptions } from "@docket-agent/core";
import { addedLines } from "../files.js";
import { isManifest } from "../parts/manifests.js";
import type { Part } from "../parts/parts.js";
import type { Scene } from "../parts/scene.js";
import type { ForkRun, Runs } from "./runs.js";
import { failuresIn, foundNoTests, lacksOnlyCoverage, ranFewer } from "./summary.js";

/** Why a pass is not the host's to give. */
export interface Doubt {
  /** A sentence that goes on from the check's name. */
  readonly finding: string;
  /** What the pass rests on: files, each with a word on it, and packages or marks. */
  readonly parts: readonly Pick<Part, "path" | "fault">[];
  readonly others: readonly string[];
  readonly isExcusable: boolean;
  readonly output?: string | undefined;
}

export interface Original {
  readonly result?: "passed" | "failed" | "unproved" | undefined;
  readonly run?: ForkRun | undefined;
  readonly doubt?: Doubt | undefined;
}

export interface Question {
  readonly scene: Scene;
  readonly parts: readonly Part[];
  /** Services and caches of the worker's that the check may have used. */
  readonly marks: readonly string[];
  readonly runs: Runs;
  readonly reachesOutside: boolean;
}

/** The new code, with these parts as they were. */
const putBack = (parts: readonly Part[]): ForkOptions => ({
  at: "after",
  swapped: parts.flatMap(({ path, original }) => (original === undefined ? path : [])),
  rewritten: new Map(
    parts.flatMap(({ path, original, isLost }) => (original === undefined || isLost ? [] : [[path, original]])),
  ),
});

/** Whether the project's manifests ask for other versions of these packages, and the check runs none of them. */
async function areUpgrades(packages: readonly string[], { reach, files, changed }: Scene): Promise<boolean> {
  const lines: string[] = [];
  const lists = changed.filter(({ path }) => isManifest(path) || /lock|requirements/.test(basename(path)));
  for (const { path } of lists)
    lines.push(...addedLines(await files.text("before", path), await files.text("after", path)));
  const plain = (text: string) => text.toLowerCase().replaceAll("_", "-");
  const names = packages.map((path) => plain(basename(path).replace(/(?<=.)[@-]\d.*|\.py$/, "")).replace(/^-/, ""));
  const asked = plain(lines.join("\n"));
  return names.every((name) => !reach.words.has(name) && asked.includes(name));
}

/** The original check has passed in a fork. */
async function afterPass(run: ForkRun, { scene, parts, runs }: Question): Promise<Original> {
  const changed = parts.filter(({ onlyAdds }) => !onlyAdds);
  const unproved = (finding: string, others: readonly string[] = []): Original => ({
    result: "unproved",
    run,
    doubt: { finding, parts: changed, others, isExcusable: false },
  });
  if (run.altered.length > 0)
    return unproved("uses installed packages that changed, and cannot be put back.", run.altered);
  // A copy in which the old code fails is at least testing its own files.
  if (!run.isInPlace && scene.reach.leavesWorkspace && (await runs.in({ at: "before" })).succeeded) {
    if (changed.length === 0) return { result: "unproved", run };
    return unproved("was changed, and in a copy it might still test the real workspace.");
  }
  const lost = changed.filter(({ isLost }) => isLost);
  if (lost.length === 0) return { result: "passed", run };
  const finding = "had tests inside files that are gone, so those could not be run again.";
  return {
    result: "unproved",
    run,
    doubt: { finding, parts: lost, others: [], isExcusable: lost.every(({ fault }) => !fault) },
  };
}

function failed(run: ForkRun, parts: Doubt["parts"], others: readonly string[], isExcusable: boolean): Original {
  const finding = "passes only with the changes to what it consists of. As it was, it fails on the new code.";
  return { result: "failed", run, doubt: { finding, parts, others, isExcusable, output: run.output } };
}

/** Runs the check with only the changes that a request could call for. Undefined if it does not pass so either. */
async function withExcusable(run: ForkRun, question: Question): Promise<Original | undefined> {
  const { scene, parts, runs } = question;
  // New code may need new tests to be covered. The original ones have passed without them.
  const isUncovered = lacksOnlyCoverage(run.output);
  const barred = parts.filter(({ fault, onlyAdds }) => fault && !(isUncovered && onlyAdds));
  const kept = parts.filter((part) => !barred.includes(part));
  const upgraded = (await areUpgrades(run.reverted, scene)) ? run.reverted : [];
  // If a new file of tests is all that makes the original ones pass, it hides their failure.
  const mayHelp = kept.filter(({ role, status }) => isUncovered || role !== "test" || status !== "added");
  if (mayHelp.length + upgraded.length === 0 || barred.some(({ isLost }) => isLost)) return undefined;
  const second = await runs.in({ ...putBack(barred), packages: upgraded.length > 0 ? "present" : "original" });
  if (!second.succeeded) return undefined;
  if (ranFewer(run.output, second.output, false)) {
    const blamed = mayHelp.map(({ path }) => ({ path, fault: "fewer tests run with it" }));
    return failed(run, blamed, upgraded, false);
  }
  if (isUncovered && upgraded.length === 0) return afterPass(second, question);
  const needed = kept.filter(({ status, hasNewTests }) => status !== "added" || !hasNewTests);
  return failed(run, needed, upgraded, true);
}

/** The original check has failed in a fork. Finds out what the pass rests on. */
async function afterFailure(run: ForkRun, question: Question): Promise<Original> {
  const { parts, marks, runs, reachesOutside } = question;
  const { output, reverted, missing } = run;
  const isUntouched = parts.every(({ onlyAdds }) => onlyAdds) && reverted.length === 0;
  if (isUntouched && foundNoTests(output) && foundNoTests((await runs.in({ at: "before" })).output)) return {};
  const excusable = await withExcusable(run, question);
  if (excusable) return excusable;

  const faulty = parts.filter(({ fault }) => fault);
  const likeliest = [faulty.filter(({ onlyAdds }) => !onlyAdds), faulty].find(({ length }) => length > 0);
  const resting = failed(run, likeliest ?? parts, reverted, false);
  if (reachesOutside && !isUntouched) return resting;
  const asItIs = await runs.in({ at: "after", packages: "present" });
  if (asItIs.succeeded || failuresIn(asItIs.output) < failuresIn(output)) return resting;
  // It passes in no fork. If the worker has left nothing that could be the cause, that is no fault of the work.
  if (isUntouched && (marks.length === 0 || missing.length > 0)) return { result: "unproved", run };
  const lacks = missing.length > 0 ? ` A copy lacks ${missing.slice(0, 5).join(", ")}.` : "";
  const finding = `passes in the workspace, but not in a clean copy of it.${lacks}`;
  const doubt = { finding, parts, others: [...reverted, ...marks], isExcusable: false, output };
  return { result: "unproved", run, doubt };
}

/** Runs the check as it was on the new code, if a fork would differ from the workspace in anything that it uses. */
export async function askOriginal(question: Question): Promise<Original> {
  const { parts, marks, runs } = question;
  const run = await runs.in(putBack(parts), ({ reverted, altered }) =>
    [parts, marks, reverted, altered].some(({ length }) => length > 0),
  );
  if (!run) return {};
  return run.succeeded ? afterPass(run, question) : afterFailure(run, question);
}
