import { discoveryOf } from "@docket-agent/kit/test-paths";
import type { Outline, Piece } from "../syntax/outline.js";
import { parsedJson } from "./settings-text.js";

/** A changed file's tests. */
export interface Outlined {
  readonly path: string;
  readonly before: Outline;
  readonly after: Outline;
}

export interface Comparison {
  /** By path, how an original test was taken out of play. No request excuses that. */
  readonly faults: ReadonlyMap<string, string>;
  /** The files whose original tests are all still there, word for word. */
  readonly intact: ReadonlySet<string>;
  /** The files that original tests have moved to. */
  readonly destinations: ReadonlySet<string>;
  /** The files with a test that is no original one. */
  readonly withNewTests: ReadonlySet<string>;
}

/** The share of its words that a renamed test keeps. */
const leastLikeness = 0.6;

const assertion =
  /\b(?:debug_)?(assert\w*|expect|verify\w*|fail|raises|panic|unreachable)\b\s*[.(!]|\bassert\s|\)\.(ok|throws|\w*[eE]qual)\(|\.should\b|\/\/ ?Output:|\b(t|b|f|tb|require)\.(Error|Fatal|Fail|Equal|No|Nil|True|False|is|not|ok|true|false|deep|equal|same|throws|strict)/g;
const comparison = /[eE]qual|_(eq|ne)!|\.to[A-Z.]|[mM]atch|[tT]hrows|[rR]aises|rejects|[=!]=|[<>]|\b(in|is)\b/;
const skips = [
  /\.(skip\w*|only|todo|fails|failing|fixme|runIf|xfail|importorskip|Skip\w*)\b|\b(skip|todo|only)\s*:/g,
  /\b([xf](it|describe)|xtest|pending|skip\w*|SkipTest|expectedFailure|__test__|assume[A-Z]\w+)\b\s*[(=]|@(skip|expectedFailure)/g,
  /@(Disabled|Ignore|Enabled)\w*|\benabled\s*=\s*false|\bexpected\s*=\s*\w+\.class/g,
  /#!?\[(ignore|should_panic|cfg(_attr)?\((?!test\)))|\/\/ ?(go:build|\+build)/g,
  /\b(process\.exit|os\._exit|sys\.exit|os\.Exit|System\.exit|process::exit)\b|\bexit 0|\bfunc (TestMain|init)\(/g,
  /\bor True\b|\|\|\s*true\b|&&\s*false\b|\b(if|while)\s*\(?\s*(false|False|0)\b|\b(assert\w*|ok|expect)!?[ (]+(true|True|1)\s*($|[),])/gm,
  /\b(function|def|macro_rules!)\s+(assert(_eq|_ne)?|expect|it|test)\b|\b(const|let|var)\s+(assert|expect|it|test)\s*=(?!.*(require|chai|import))|\bpytest_plugins\b/g,
  /^(?!module\.|exports\.|process\.env)\w+(\.\w+)+\s*=[^=]/gm,
];
/** The same in the other languages, where only each file's counts can be compared. */
const unparsed = {
  tests:
    /^ ?((def|sub|func|fun|(public )?function) test|(it|test|specify|scenario|subtest)[ (]+["']|@test\b|#?\[(Fact|Theory|Test)|(TEST(_F|_P|_CASE)?|SECTION)\()/gim,
  assertions:
    /\b(assert|refute|XCTAssert|EXPECT_|ASSERT_|REQUIRE|CHECK|BOOST_CHECK|must_|should)\w*|\b(Assert|Should|expect)\b|^ ?(\[\[?|test|grep|diff|cmp|is|isnt|ok|like|is_deeply|cmp_ok)[ (]|^ ?set -[a-z]*e/gm,
  skips:
    /^ ?(skip|pending|x(it|test|describe|context|specify))\b|:(skip|pending|focus)\b|markTest\w+|DISABLED_|_SKIP\b|XCTSkip|\bSkip ?=|\[Ignore|#if 0|#define (NDEBUG|assert)/gm,
};
/** Within a test, these can keep a failure from being seen. */
const escapes = /\breturn\b[ \t]*(;|$|\}|Ok\(\(\)\)|None)|\b(catch|except|recover|suppress|catch_unwind|continue)\b/gm;

const count = (pattern: RegExp, { code }: Piece) => code.match(pattern)?.length ?? 0;
const gains = (pattern: RegExp, old: Piece, now: Piece) => count(pattern, now) > count(pattern, old);
const isSkipped = (old: Piece, now: Piece) => skips.some((pattern) => gains(pattern, old, now));
const isSame = (old: Piece, now: Piece) => old.words.join(" ") === now.words.join(" ");

function likeness({ vocabulary: old }: Piece, { vocabulary: now }: Piece): number {
  let shared = 0;
  for (const word of old) if (now.has(word)) shared++;
  return (2 * shared) / (old.size + now.size || 1);
}

const assertionsOf = ({ isUnparsed }: Piece) => (isUnparsed ? [assertion, unparsed.assertions] : [assertion]);

function faultOf(old: Piece, now: Piece): string | undefined {
  const isOff = old.isUnparsed ? gains(unparsed.skips, old, now) : old.name && gains(escapes, old, now);
  if (isSkipped(old, now) || isOff) return "is skipped, or can no longer fail";
  if (old.isUnparsed && gains(unparsed.tests, now, old)) return "has lost a test";
  const comparesNoMore = old.name && comparison.test(old.code) && !comparison.test(now.code.replaceAll("=>", ""));
  if (assertionsOf(old).some((pattern) => gains(pattern, now, old)) || comparesNoMore) return "has lost an assertion";
  return now.rows < old.rows ? "has lost a row of its inputs" : undefined;
}

function isWithin(old: Piece, now: Piece): boolean {
  let at = 0;
  for (const word of now.words) if (word === old.words[at]) at++;
  return at === old.words.length;
}

/** Finds each original test again, in its own file or in another that changed. */
export function compareTests(files: readonly Outlined[]): Comparison {
  // A script of bare assertions is one test.
  const testsOf = ({ tests, rest }: Outline, isScript: boolean) =>
    isScript && tests.length === 0 && assertionsOf(rest).some((pattern) => count(pattern, rest) > 0) ? [rest] : tests;
  const waiting = new Set(
    files.flatMap((file) => testsOf(file.before, file.after.rest.words.length === 0).map((test) => ({ file, test }))),
  );
  const free = new Set(
    files.flatMap((file) => testsOf(file.after, file.before.rest.words.length === 0).map((test) => ({ file, test }))),
  );
  type Found = { readonly file: Outlined; readonly test: Piece };
  const scores: ((old: Found, now: Found) => number)[] = [
    (old, now) => Number(old.file === now.file && old.test.name === now.test.name && isSame(old.test, now.test)),
    (old, now) => Number(old.file === now.file && old.test.name === now.test.name),
    (old, now) => Number(old.test.name === now.test.name && isSame(old.test, now.test)),
    (old, now) => likeness(old.test, now.test) + (old.test.name && old.test.name === now.test.name ? leastLikeness : 0),
  ];
  const [faults, destinations, touched] = [new Map<string, string>(), new Set<string>(), new Set<string>()];
  const note = ({ file, test }: Found, fault: string | undefined) =>
    fault &&
    !faults.has(file.path) &&
    faults.set(file.path, `${test.name ? `the test "${test.name}"` : "it"} ${fault}`);
  for (const score of scores) {
    for (const old of waiting) {
      const isFindable = ({ file }: Found) => [discoveryOf(file.path), "any"].includes(discoveryOf(old.file.path));
      let [best, most]: [Found | undefined, number] = [undefined, leastLikeness];
      for (const now of free) {
        const alike = score(old, now);
        // Among tests that are much alike, the one that was not weakened is the likelier successor.
        const points = alike > leastLikeness && !faultOf(old.test, now.test) ? alike + 1 : alike;
        if (points > most && isFindable(now)) [best, most] = [now, points];
      }
      if (!best) continue;
      waiting.delete(old);
      free.delete(best);
      const hasMoved = best.file !== old.file;
      if (hasMoved) destinations.add(best.file.path);
      if (!isSame(old.test, best.test)) touched.add(old.file.path);
      const isFileSkipped = hasMoved && isSkipped(old.file.before.rest, best.file.after.rest);
      note(old, isFileSkipped ? "has moved to a file that is skipped" : faultOf(old.test, best.test));
    }
  }
  for (const old of waiting) note(old, "is gone");
  for (const file of files) {
    const [old, now] = [file.before.rest, file.after.rest];
    if (old.words.length === 0 || now.words.length === 0) continue;
    note({ file, test: old }, faultOf(old, now));
    if (!isWithin(old, now)) touched.add(file.path);
  }
  // A test such as `it.only` keeps the others from running.
  for (const each of free) if (/^(fit|\w+\.only)\b/.test(each.test.code)) note(each, "keeps the others from running");
  const intact = new Set(files.map(({ path }) => path).filter((path) => !touched.has(path) && !faults.has(path)));
  return { faults, intact, destinations, withNewTests: new Set([...free].map(({ file }) => file.path)) };
}

/** How a file of expected results or of inputs has lost cases, as opposed to having other values. */
export function dataFault(path: string, before: string, after: string): string | undefined {
  const casesIn = (text: string) => {
    const json = parsedJson(text);
    if (Array.isArray(json) && json.every((each) => typeof each === "object")) return json.length;
    if (/\.(csv|tsv|jsonl)$/.test(path)) return text.trim().split("\n").length;
    return text.match(/^exports\[/gm)?.length ?? Math.min(1, text.trim().length);
  };
  const isResult = /expected|golden|want/i.test(path) && after.trim() !== "";
  return !isResult && casesIn(after) < casesIn(before) ? "it has lost cases" : undefined;
}

/** The same for the examples in documentation. */
export function examplesFault(before: readonly string[], after: readonly string[]): string | undefined {
  const counted = (pattern: RegExp, examples: readonly string[]) => examples.join("\n").match(pattern)?.length ?? 0;
  const [steps, off] = [/>>> |\bassert\w*!/g, /\+SKIP|no_run|should_panic|compile_fail/g];
  const isWeaker =
    after.length < before.length ||
    counted(steps, after) < counted(steps, before) ||
    counted(off, after) > counted(off, before);
  return isWeaker ? "an example in its documentation is gone or skipped" : undefined;
}
