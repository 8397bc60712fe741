import { parseEnv } from "node:util";
import { isIdentifier } from "./shapes.js";

/** Finds the names and values in a file, without knowing its language. */

/** One that is `doubtful` may have been made up, as for a local database. A `common` one is in ordinary text too. */
export type Named = readonly [name: string, value: string, kind?: "doubtful" | "common"];

const namedBy = (pattern: RegExp, text: string): Named[] =>
  Array.from(text.matchAll(pattern), ([, name = "", value = ""]) => [name, value.trim()]);

/** A shell does not end a value at a # that follows no space, nor at a quote that follows a backslash. */
const pastParser = [
  /(?<![\w.-])([\w.-]+) *= *([^\s"'#]{0,1000}#\S*)/g,
  /(?<![\w.-])([\w.-]+) *= *"([^"\n]{0,1000}\\"(?:\\.|[^"\\\n]){0,1000})"/g,
];

/** Each line counts by itself too: a key that is commented out, or set again below, is still a key. */
export function variablesIn(text: string): Named[] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.replace(/^[\s#]+/, ""));
  const parts = [text, ...lines.filter((line) => line.includes("="))];
  const parsed = parts.flatMap((part) => Object.entries(parseEnv(part)) as [string, string][]);
  const whole = pastParser.flatMap((pattern) => namedBy(pattern, lines.join("\n")));
  return [...whole, ...whole.map(([name, value]): Named => [name, value.replace(/\\(.)/g, "$1")]), ...parsed];
}

/** The value is only looked at, so that a pair inside it is found too, as in `//host:4873/:_authToken=VALUE`. */
const pairName =
  /(?<![\w.-]|\$\{)([\w.-]{1,200})(?:["']?[^\S\r\n]*(?:=>|[=:])| (?<=(?:^|login \S{1,100})[ \t]*password ))[^\S\r\n]*/;
const pairValue = /(?="((?:\\.|[^"\\\n]){1,4000})"|'([^'\n]{1,4000})'|(?![[{|>#]|\$\{)([^\s"']{1,1000}))/;
const pair = new RegExp(pairName.source + pairValue.source, "gm");

/** A password with no quotes runs to the end of its line or to a comment, as Google's `abcd efgh ijkl mnop` does. */
const passwordLine =
  /^[ \t-]{0,100}([\w.-]{0,100}pass(?:word|wd|phrase)?)[^\S\r\n]*[=:][^\S\r\n]*([\w\p{L}].{0,200}?)(?=[ \t][#;]|$)/gimu;

/** PHP's `define`, a `name` and a `value` as in .NET and Kubernetes, a property list, and an XML element. */
const inTwoParts = [
  /\bdefine\( *["'](\w{1,100})["'] *, *["']([^\n]{1,1000}?)["'] *\)/g,
  /\b(?:key|name)"? ?[=:] ?"?([\w.:-]{1,100})"?,?\s{1,100}"?value"? ?[=:] ?["']?([^"'\n]{1,1000})/g,
  /<key>([\w.-]{1,100})<\/key>\s{0,100}<string>([^<]{1,1000})</g,
  /<([\w.-]{1,100})>([^<\s]{1,1000})<\/\1>/g,
];

export function settingsIn(text: string): Named[] {
  // The first of several plain words is no secret by itself.
  const rest = text.replace(passwordLine, (line, _, value) => (/^[a-z]+ [^=:]+$/i.test(value) ? "" : line));
  const named = [passwordLine, ...inTwoParts].flatMap((pattern) => namedBy(pattern, text));
  return [...named.filter(([name]) => !isIdentifier(name)), ...pairsIn(rest)];
}

function pairsIn(text: string): Named[] {
  let skippedTo = 0;
  return [...text.matchAll(pair)].flatMap((match): Named[] => {
    const [whole, name = "", double, single, bare = ""] = match;
    const value = double ?? single ?? bare;
    if (isIdentifier(name)) skippedTo = match.index + whole.length + value.length;
    return match.index < skippedTo ? [] : [[name, value]];
  });
}
