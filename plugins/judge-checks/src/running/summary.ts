import { stripVTControlCharacters } from "node:util";
import { clip } from "@docket-agent/kit/excerpt";

/** What a runner says that it did. The code under test can print the same, so this only ever adds doubt. */
export interface Counts {
  readonly passed: number;
  readonly failed: number;
  readonly skipped: number;
}

/** The closing lines of node, TAP, Mocha, AVA, Jest, Vitest, pytest, unittest, Cargo, Maven, Go, Minitest, RSpec, ExUnit and PHPUnit. */
const summaryLine =
  /^[#ℹ] (tests|pass|fail|skipped|todo) +\d+$|^\s+\d+ (passing|failing|pending)\b|^\s*Tests:? +\d+ |^=* ?\d+ (passed|failed|skipped|errors?|deselected|xfailed)\b.* in [\d.]+s|^Ran \d+ tests? in|^(OK|FAILED)( \(.*\))?$|^test result: |^(\[\w+\] )?Tests run: \d+(, \w+: \d+)+$|^(ok|FAIL) *\t|^(\d+ doctests?, )?\d+ (runs|examples?|tests?), .*failures?|^Tests: \d+, Assertions|^ +\d+ tests? (passed|failed|skipped)$/;

const linesOf = (output: string) => stripVTControlCharacters(output).split(/\r?\n/);
/** What pnpm, Yarn, Turborepo and Lerna put before each line of a package's script. */
const packageName = /^(\S+|\S+ [\w:-]+): /;
const unprefixed = (line: string) => (summaryLine.test(line) ? line : line.replace(packageName, ""));
const summaryOf = (output: string) =>
  linesOf(output).filter((line) => line.length < 300 && summaryLine.test(unprefixed(line)));

/** Undefined where the output has no counts, as Go's has not. */
export function countsIn(output: string): Counts | undefined {
  const summary = summaryOf(output).map(unprefixed).join("\n");
  const sum = (pattern: RegExp) =>
    Array.from(summary.matchAll(pattern)).reduce((total, match) => total + Number(match.slice(1).find(Boolean)), 0);
  const failed = sum(
    /(\d+) (?:tests? )?fail(?:ed|ing|ures?)|(?<=failures, )(\d+) errors|^. fail +(\d+)|\b(?:Failures: |Errors: |(?<!expected )failures=|errors=)(\d+)/gm,
  );
  const skipped = sum(
    /(\d+) (?:tests? )?(?:skipped|skips|pending|ignored|excluded|todo|xfailed)|^. (?:skipped|todo) +(\d+)|(?:Skipped: |Incomplete: |skipped=|expected failures=)(\d+)/gm,
  );
  const total = sum(/^Ran (\d+)|Tests run: (\d+)|(\d+) (?:runs|examples?|(?:doc)?tests?), |^Tests: (\d+),/gm);
  const passed =
    sum(/(\d+) (?:tests? )?pass(?:ed|ing)|^. pass +(\d+)/gm) + Math.max(0, total && total - failed - skipped);
  return passed + failed + skipped > 0 || /\b0 pass|pass 0|Ran 0|run: 0|^0 (runs|examples|tests)/m.test(summary)
    ? { passed, failed, skipped }
    : undefined;
}

/** Whether tests that ran before did not run now. One failure can be counted twice, so only doubt makes it strict. */
export function ranFewer(before: string, now: string, isStrict: boolean): boolean {
  const [old, present = { passed: 0, failed: 0, skipped: 0 }] = [countsIn(before), countsIn(now)];
  // Some runners give their counts only when a test fails.
  if (!old || (!countsIn(now) && !isStrict)) return false;
  const isSuspect = isStrict || present.skipped > old.skipped;
  // A subtest or a hook that fails is counted beside its test.
  const hasExtras = /^SUBFAIL|\d subtests? passed|^(FAIL|ERROR): \w+ \(.*\) [[(]|"after (all|each)" hook/m.test(before);
  const failed = hasExtras ? 0 : isSuspect ? old.failed : Math.min(1, old.failed);
  return present.passed + present.failed < old.passed + failed;
}

export function testsRunIn(output: string): number {
  const { passed = 0, failed = 0 } = countsIn(output) ?? {};
  return passed + failed;
}

export const failuresIn = (output: string): number => countsIn(output)?.failed ?? 0;

export const ranNone = (output: string): boolean =>
  foundNoTests(output) || (countsIn(output) !== undefined && testsRunIn(output) === 0);

export const foundNoTests = (output: string): boolean =>
  testsRunIn(output) === 0 &&
  /no tests? (files? )?(ran|found|to run|were executed)|^=* ?\d+ deselected in|^Ran 0 tests/im.test(output);

/** Every test passed, and only too little of the code was covered. */
export function lacksOnlyCoverage(output: string): boolean {
  const counts = countsIn(output);
  const tooLittle =
    /coverage.*(threshold|not reached|fail-under)|threshold.*not met|Coverage checks have not been met/i;
  return (
    counts !== undefined &&
    counts.passed > 0 &&
    counts.failed === 0 &&
    !/^FAIL\t/m.test(output) &&
    tooLittle.test(output)
  );
}

/** Both ends of a long output, with every summary from between them. */
export function shortened(output: string, maxLength: number): string {
  const middle = output.slice(maxLength / 2, -maxLength / 2);
  return clip(
    output,
    maxLength,
    summaryOf(middle)
      .map((line) => `${line}\n`)
      .join(""),
  );
}

const tailLength = 600;
const maxSummaryLines = 12;

/** The end of a passing check's output, with its summary whole even if something long was printed after that. */
export function closingOf(output: string): string {
  if (output.length <= tailLength) return output;
  const tail = output.slice(-tailLength);
  const inTail = new Set(linesOf(tail));
  const earlier = summaryOf(output).filter((line) => !inTail.has(line));
  return [...earlier.slice(-maxSummaryLines), `[… cut …]${tail}`].join("\n");
}
