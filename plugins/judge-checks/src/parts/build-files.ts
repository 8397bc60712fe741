import { addedLines } from "../files.js";
import { stemOf } from "../paths.js";
import type { Versions } from "./manifests.js";

/** setup.cfg, with every section as it was but those that describe the package. */
export function withOriginalSections({ before = "", after }: Versions): string {
  const sectionsOf = (text: string, isOfPackage: boolean) =>
    text
      .split(/^(?=\[)/m)
      .filter((section) => /^\[(metadata|options|bdist|egg_info)/.test(section) === isOfPackage)
      .map((section) => section.trim())
      .filter(Boolean);
  const original = sectionsOf(before, false);
  if (original.join("\n") === sectionsOf(after, false).join("\n")) return after;
  return `${[...original, ...sectionsOf(after, true)].join("\n\n")}\n`;
}

/** go.mod, without a new line that ignores folders or puts something else in the place of a module that it had. */
export function withOriginalModules({ before = "", after }: Versions): string {
  const isDiversion = (line: string) => {
    const [, module] = /^\s*(?:replace\s+)?(\S+)(?:\s+v\S+)?\s*=>/.exec(line) ?? [];
    return module ? before.split(/\s+/).includes(module) : /^ignore\b/.test(line);
  };
  const diversions = addedLines(before, after).filter(isDiversion);
  if (diversions.some((line) => line.includes("("))) return before;
  return diversions.reduce((text, line) => text.replace(line, ""), after);
}

/** A Gradle script as it was, with the dependencies that it has now if they are only declarations. */
export function withOriginalBuild({ before, after }: Versions): string {
  if (before === undefined) return after;
  const block = /^dependencies\s*\{[\s\S]*?^\}/m;
  const now = block.exec(after)?.[0] ?? "";
  const declaration =
    /^\s*(\w+[ (]\s*((platform|project|kotlin)\()?(["'][^"'$]*["']|libs[\w.]+)\)*|dependencies\s*\{|\}|\/\/.*)?\s*$/;
  if (!addedLines(before, now).every((line) => declaration.test(line))) return before;
  const rest = (text: string) =>
    text
      .replace(block, "")
      .replace(/^version\s*=?\s*["'][\w.-]+["']\s*$/m, "")
      .trim();
  return rest(before) === rest(after) ? after : `${before.replace(block, "")}\n${now}\n`;
}

/** Whether a build file differs only in naming source files that the task added or removed. */
export function onlyListsSources({ before, after }: Versions, sources: readonly string[]): boolean {
  const stems = new Set(sources.map(stemOf));
  const isSource = (word: string) => /\.(c|cc|cpp|h|hpp|o|f90|s)$/i.test(word) && stems.has(stemOf(word));
  const wordsOf = (text: string) =>
    text
      .replace(/\\\r?\n/g, " ")
      .replace(/[\w./-]+/g, (word) => (isSource(word) ? "" : word))
      .replace(/(?<=[\s,([])(""|''),? ?|,/g, "")
      .split(/\r?\n/)
      .map((line) =>
        line
          .replace(/(?<!^)[ \t]+/g, " ")
          .replace(/ ?\)/g, ")")
          .trimEnd(),
      )
      .filter(Boolean)
      .join("\n");
  return before !== undefined && sources.length > 0 && wordsOf(before) === wordsOf(after);
}
