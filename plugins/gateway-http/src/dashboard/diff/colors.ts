import { type ChangeData, type HunkData, type HunkTokens, markEdits, tokenize } from "react-diff-view";
import bash from "refractor/bash";
import { refractor } from "refractor/core";
import cpp from "refractor/cpp";
import csharp from "refractor/csharp";
import css from "refractor/css";
import go from "refractor/go";
import java from "refractor/java";
import json from "refractor/json";
import python from "refractor/python";
import ruby from "refractor/ruby";
import rust from "refractor/rust";
import sql from "refractor/sql";
import toml from "refractor/toml";
import tsx from "refractor/tsx";
import yaml from "refractor/yaml";

for (const syntax of [bash, cpp, csharp, css, go, java, json, python, ruby, rust, sql, toml, tsx, yaml]) {
  refractor.register(syntax);
}
refractor.alias({ javascript: ["mjs", "cjs"], typescript: ["mts", "cts"], rust: "rs", c: "h", cpp: ["cc", "hpp"] });

/** Colouring a minified line can take minutes. */
const maxLineLength = 1000;

/** The viewer wants a list of nodes, as older releases of refractor gave. */
const highlighter = { highlight: (text: string, language: string) => refractor.highlight(text, language).children };

function colored(hunks: HunkData[], path: string): HunkTokens {
  const isMinified = hunks.some(({ changes }) => changes.some(({ content }) => content.length > maxLineLength));
  if (isMinified) return tokenize(hunks);
  const enhancers = [markEdits(hunks, { type: "line" })];
  const language = /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
  return refractor.registered(language)
    ? tokenize(hunks, { enhancers, highlight: true, language, refractor: highlighter as never })
    : tokenize(hunks, { enhancers });
}

/**
 * The colours of the syntax, and the words that changed within a line. The viewer would go through every line above
 * the last hunk, so it gets the lines numbered from 1.
 */
export function tokensOf(hunks: HunkData[], path: string): HunkTokens {
  const numbers = { old: [] as number[], new: [] as number[] };
  const renumbered = (change: ChangeData): ChangeData =>
    change.type === "normal"
      ? {
          ...change,
          oldLineNumber: numbers.old.push(change.oldLineNumber),
          newLineNumber: numbers.new.push(change.newLineNumber),
        }
      : { ...change, lineNumber: numbers[change.type === "insert" ? "new" : "old"].push(change.lineNumber) };
  const tokens = colored(
    hunks.map((hunk) => ({ ...hunk, changes: hunk.changes.map(renumbered) })),
    path,
  );
  const placed: HunkTokens = { old: [], new: [] };
  for (const side of ["old", "new"] as const) {
    for (const [index, number] of numbers[side].entries()) placed[side][number - 1] = tokens[side][index] ?? [];
  }
  return placed;
}
