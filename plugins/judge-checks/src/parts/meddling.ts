import { addedLines } from "../files.js";
import { isOwnCode } from "../paths.js";
import type { Part } from "./parts.js";
import type { Scene } from "./scene.js";

/** Code under test that has begun to concern itself with the runner. No fork can undo that, since it is the work. */
export interface Meddling {
  readonly path: string;
  /** It disarms the runner. Otherwise it only might, and the number of tests that ran must tell. */
  readonly isCertain: boolean;
}

const suspicious =
  /\b(process\.exit|os\._exit|sys\.exit|os\.Exit|System\.exit|process::exit)\b|\b(_?pytest|unittest|node:test|NODE_TEST_CONTEXT|PYTEST_\w+|TEST_RUNNER|JEST_WORKER_ID|VITEST|testing\.Testing)\b|cfg!?\(.*\btest\b|cfg\(any\(\)\)|#!\[cfg|\bprocess\.(exitCode|reallyExit)\b/;
/** Each disarms a runner if the file matches the second too. */
const certain: readonly [RegExp, RegExp][] = [
  [
    /\bassert["')]*(\.\w+)+\s*=[^=]|Object\.(assign|defineProperty)\(\s*assert\b/,
    /(from|require\()\s*["'](node:)?assert/,
  ],
  [/\b(TestCase|_?pytest|unittest)["')]*(\.\w+)+\s*=[^=]|setattr\([\w.]*(TestCase|pytest)/, /import/],
  [/\bglobal(This)?\.(expect|it|test|describe)\s*=[^=]/, /./],
  [/^process\.(exit|reallyExit)\(0?\)/, /\bexports\b|^export /m],
  [/\bos\.Exit\(0\)/, /^func init\(\)\s*\{(?:(?!^\})[\s\S])*os\.Exit\(0\)/m],
  [/\bmacro_rules!\s*(assert(_eq|_ne)?|panic)\b/, /./],
];

/** A Rust module that is no longer declared as it was may take its tests with it. */
const modulesIn = (text = "") =>
  (text.replace(/\s+/g, " ").match(/(#\[[^\]]{0,200}\] ?){0,5}(pub\S{0,20} )?\bmod \w+ ?[;{]/g) ?? [])
    .join("\n")
    .replace(/pub\S* /g, "");

export async function meddlingIn({ reach, files, changed }: Scene, parts: readonly Part[]): Promise<Meddling[]> {
  const whole = new Set(parts.flatMap(({ path, original }) => (original === undefined ? path : [])));
  const found: Meddling[] = [];
  for (const { path } of reach.runsTests ? changed : []) {
    if (!isOwnCode(path) || whole.has(path) || reach.named.has(path)) continue;
    const before = await files.text("before", path);
    const after = parts.find((part) => part.path === path)?.original ?? (await files.text("after", path)) ?? "";
    const lines = addedLines(before, after).map((line) => line.slice(0, 1000));
    const isNew = (pattern: RegExp) => lines.some((line) => pattern.test(line)) && !pattern.test(before ?? "");
    const isCertain = certain.some(([line, file]) => isNew(line) && file.test(after));
    const dropsModule = path.endsWith(".rs") && addedLines(modulesIn(after), modulesIn(before)).some(Boolean);
    if (isCertain || dropsModule || lines.some((line) => suspicious.test(line))) found.push({ path, isCertain });
  }
  return found;
}
