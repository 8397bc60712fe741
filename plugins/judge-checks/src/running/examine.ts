import type { CheckResult, CommandResult } from "@docket-agent/core";
import { firstFew } from "@docket-agent/kit/first-few";
import { families } from "../commands/programs.js";
import { type Meddling, meddlingIn } from "../parts/meddling.js";
import { type Part, partsOf } from "../parts/parts.js";
import type { Scene } from "../parts/scene.js";
import { hadSubstance } from "../parts/substance.js";
import { suppressionsIn } from "../parts/suppressions.js";
import { askOriginal, type Doubt, type Original } from "./original.js";
import { type ForkRun, type Runs, ranAs } from "./runs.js";
import { countsIn, failuresIn, foundNoTests, ranFewer, ranNone, testsRunIn } from "./summary.js";

/** What the forks have shown about a check that passes. */
export interface Examination extends Pick<CheckResult, "before" | "original" | "newTestsOnOldCode"> {
  readonly testsChanged: readonly string[];
  /** More that the other judges should know. */
  readonly notes: readonly string[];
  readonly doubt?: Doubt | undefined;
}

export interface Passed {
  readonly now: CommandResult;
  readonly scene: Scene;
  readonly runs: Runs;
  readonly marks: readonly string[];
  readonly hasChangedPackages: boolean;
  /** So it runs again only where the verdict depends on that. */
  readonly reachesOutside: boolean;
  readonly isQuick: boolean;
}

/** A service may answer any check. A cache only matters to a tool, and a check may be meant to look at a build. */
function marksThatMatter({ marks, scene: { reach } }: Passed): string[] {
  const looksAtBuild = [...reach.named].some((path) => /(^|\/)(target|\.next|\.nuxt)\//.test(path));
  const usesCaches = (reach.runsTests || reach.lints) && !looksAtBuild;
  return marks.filter((mark) => usesCaches || mark.includes("service"));
}

/** All that a check finds is new. It is no less the check, but there is nothing to put back. */
async function partsOfNewCheck(scene: Scene): Promise<Part[]> {
  if (scene.reach.families.size === 0) return [];
  const parts = await partsOf({ ...scene, reach: { ...scene.reach, runsTests: true, families: new Set(families) } });
  return parts.map((part) => ({ ...part, isNeeded: true }));
}

async function newTestsOnOldCode(parts: readonly Part[], before: ForkRun, { scene, runs }: Passed) {
  if (!parts.some(({ hasNewTests }) => hasNewTests)) return undefined;
  const whole = parts.filter(({ role, isInline, isNeeded }) => (role !== "runner" || isNeeded) && !isInline);
  if (whole.length === scene.changed.length) return "passed";
  const old = countsIn(before.output);
  const hadNone = foundNoTests(before.output) || parts.some(({ isNeeded }) => isNeeded);
  // Where the old tests fail too, only the counts can tell.
  if (!before.succeeded && !old && !hadNone) return undefined;
  const inline = parts.flatMap(({ path, newTestsInOldCode: text }) =>
    text === undefined ? [] : [[path, text] as const],
  );
  // A test inside a new file of code cannot be run without that code.
  if (whole.length + inline.length === 0) return undefined;
  const run = await runs.in({ at: "before", swapped: whole.map(({ path }) => path), rewritten: new Map(inline) });
  const mixed = countsIn(run.output);
  if (run.succeeded || !old?.failed || !mixed) return ranAs(run);
  if (mixed.failed > old.failed) return "failed";
  return mixed.passed > old.passed ? "passed" : undefined;
}

/** Even the original check says nothing if the code under test keeps it from running, or from failing. */
function doubtOfCode(meddling: readonly Meddling[], before: ForkRun | undefined, output: string): Doubt | undefined {
  const doubt = (finding: string, found: readonly Meddling[]): Doubt => {
    const parts = found.map(({ path }) => ({ path, fault: "its code reaches into the runner" }));
    return { finding, parts, others: [], isExcusable: false };
  };
  const certain = meddling.filter(({ isCertain }) => isCertain);
  if (certain.length > 0) return doubt("passes with code that disarms the runner.", certain);
  if (!before) return undefined;
  const isSuspect = meddling.length > 0;
  if (isSuspect && !before.succeeded && failuresIn(output) > 0)
    return doubt("passes, though its tests fail.", meddling);
  if (!ranFewer(before.output, output, isSuspect)) return undefined;
  const [now, then] = [testsRunIn(output), testsRunIn(before.output)];
  return doubt(`passes, but ${now} of its original tests ran, where ${then} did before the task.`, meddling);
}

export async function examine(passed: Passed): Promise<Examination> {
  const { now, scene, runs, hasChangedPackages, reachesOutside, isQuick } = passed;
  // Its tests may be in a form that is not known here, and then only the runner can tell.
  const ranTestsBefore = async () =>
    scene.reach.runsTests && !reachesOutside && testsRunIn((await runs.in({ at: "before" })).output) > 0;
  const isGuarded = (await hadSubstance(scene)) || (await ranTestsBefore());
  const all = await (isGuarded ? partsOf : partsOfNewCheck)(scene);
  const silenced = isGuarded ? await suppressionsIn(scene, all) : [];
  // Where the check passed before, they hide nothing that the task was to mend, and the reviewer weighs them.
  const mayHide = silenced.length > 0 && (reachesOutside || !(await runs.in({ at: "before" })).succeeded);
  const parts = [...all.filter(({ isNeeded }) => !isNeeded), ...(mayHide ? silenced : [])];
  const marks = marksThatMatter(passed).filter((mark) => isGuarded || mark.includes("service"));
  const meddling = isGuarded ? await meddlingIn(scene, all) : [];
  const isCalledFor = parts.length + marks.length > 0 || (isGuarded && hasChangedPackages);
  const original: Original = isCalledFor ? await askOriginal({ scene, parts, marks, runs, reachesOutside }) : {};
  // Tests can drop out of sight with a file that is no part of the check, such as an `__init__.py`.
  const mayHaveFewer =
    scene.reach.runsTests && (ranNone(now.output) || scene.changed.some(({ status }) => status === "deleted"));
  const wantsBefore = meddling.length > 0 || (!reachesOutside && (isQuick || all.length > 0 || mayHaveFewer));
  const before = wantsBefore ? await runs.in({ at: "before" }) : undefined;
  const output = original.result === "passed" && original.run ? original.run.output : now.output;
  const ofCode = doubtOfCode(meddling, original.doubt ? undefined : before, output);
  const doubt = original.doubt?.isExcusable === false ? original.doubt : (ofCode ?? original.doubt);

  const weakened = doubt ? [] : parts.filter(({ fault, onlyAdds, role }) => fault && !onlyAdds && role !== "runner");
  const named = (files: readonly { path: string }[]) => files.map(({ path }) => path);
  const lists = [named(meddling), named(mayHide ? [] : silenced), original.run?.added ?? []];
  const [suspects, quieted, installed] = lists.map((paths) => firstFew(paths, 8));
  const notes = [
    !isGuarded &&
      scene.reach.families.size > 0 &&
      "It had no tests before the task, so the worker wrote all that it runs.",
    ...weakened.slice(0, 5).map(({ path, fault }) => `In ${path}, ${fault}.`),
    quieted && `New comments or attributes silence it in: ${quieted}.`,
    suspects && `Changed code may keep tests from running, or can tell that it is under test: ${suspects}.`,
    installed && `It ran with packages that the worker installed: ${installed}.`,
  ];
  const triesNewTests = before && !reachesOutside && doubt?.isExcusable !== false;
  return {
    before: before && before.denied === undefined ? ranAs(before) : undefined,
    original: original.result,
    newTestsOnOldCode: triesNewTests ? await newTestsOnOldCode(all, before, passed) : undefined,
    testsChanged: all.map(({ path }) => path),
    notes: notes.flatMap((note) => note || []),
    doubt,
  };
}
