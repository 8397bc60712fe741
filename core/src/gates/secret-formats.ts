import { basename } from "node:path";
import { parseEnv } from "node:util";
import {
  isIdentifier,
  isSecretVariable,
  keyLine,
  passwordsIn,
  privateKey,
  randomRunsIn,
  signInsIn,
} from "./secret-shapes.js";

/** The kinds of file that people keep secrets in, and how each is read. */

/** One that `isDoubtful` may have been made up, as for a local database. */
export type Named = readonly [name: string, value: string, isDoubtful?: boolean];

const envFile = /^\.env([._-]|rc$|$)|\.env$|^\.dev\.vars$|^\.flaskenv$/i;
const toolsLogins = /^\.(npmrc|yarnrc(\.yml)?|pypirc|netrc)$|^(auth|\.?mcp)\.json$|^kubeconfig$|\.tfvars(\.json)?$/i;
const localSettings = /^(local|key|keystore)\.properties$|^(local\.settings|settings\.local)\.json$/i;
const namedForSecrets =
  /(^|[._-])(secret|credential)s?([._-].*)?\.(json|ya?ml|toml|ini|cfg|conf|properties)$|^\.?(secrets?|credentials)$/i;
const appConfig =
  /^(application|appsettings|(docker-)?compose|config|database|gradle|settings)([._-].*)?\.(json|ya?ml|toml|ini|properties)$/i;
const amongTests = /(^|\/)(tests?|testdata|fixtures?|examples?|__\w+__)\/([^/]+\/){0,2}[^/]+$/i;
const keyFile = /\.(pem|key|p8)$|^id_(rsa|ecdsa|ed25519)$|(^|[._-])(token|password|api_?key|secret_key)(\.txt)?$/i;
/** As in `locales/de/auth.json`, where `password` names the label of a field. */
const translations =
  /\/(locales?|i18n|l10n|translations|(lang|messages)(?=\/[\w-]+\/auth\.json$))\/([^/]+\.)?[a-z]{2}([_-]\w{2,4})?[/.][^/]+$/i;

export const isEnvFile = (path: string): boolean => envFile.test(basename(path));

/**
 * An env file has variables, a settings file has names and values in any common syntax, and a key file one secret. A
 * config file is a settings file that is mostly about other things.
 */
export function formatOf(path: string): "env" | "settings" | "config" | "key" | undefined {
  const name = basename(path);
  if (keyFile.test(name) && !isEnvFile(name)) return "key";
  if (/example|sample|template|\.dist$/i.test(name)) return undefined;
  if (isEnvFile(name)) return "env";
  if (translations.test(path)) return undefined;
  if ([toolsLogins, localSettings, namedForSecrets].some((kind) => kind.test(name))) return "settings";
  return appConfig.test(name) && !amongTests.test(path) ? "config" : undefined;
}

/** Each line counts by itself too: a key that is commented out, or set again below, is still a key. */
function variablesIn(text: string): Named[] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.replace(/^[\s#]+/, ""));
  const parts = [text, ...lines.filter((line) => line.includes("="))];
  const parsed = parts.flatMap((part) => Object.entries(parseEnv(part)) as [string, string][]);
  // A shell does not end a value at a # that follows no space.
  const withHash = lines
    .map((line) => /(?<![\w.-])([\w.-]+) *= *([^\s"'#]{0,1000}#\S*)/.exec(line))
    .filter((match) => match !== null);
  return [...withHash.map(([, name = "", value = ""]): Named => [name, value]), ...parsed];
}

/** The value is only looked at, so that a pair inside it is found too, as in `//host:4873/:_authToken=VALUE`. */
const pairName = /(?<![\w.-]|\$\{)([\w.-]+)(?:["']?[ \t]*[=:]|(?<=(?:^|login \S+)[ \t]*password) )[ \t]*/;
const pairValue = /(?="((?:\\.|[^"\\\n]){1,4000})"|'([^'\n]{1,4000})'|(?![[{|>#]|\$\{)([^\s"']{1,1000}))/;
const pair = new RegExp(pairName.source + pairValue.source, "gm");

/** A password with no quotes runs to the end of its line or to a comment, as Google's `abcd efgh ijkl mnop` does. */
const passwordLine =
  /^[ \t-]{0,100}([\w.-]{0,100}pass(?:word|wd|phrase)?)[ \t]*[=:][ \t]*(\w.{0,200}?)(?=[ \t][#;]|$)/gim;

/** A longer file is data, and each value found in it would slow all later masking. */
const maxSettingsLength = 100_000;

function settingsIn(whole: string): Named[] {
  const text = whole.slice(0, maxSettingsLength);
  const lines = Array.from(text.matchAll(passwordLine), ([, name = "", value = ""]): Named => [name, value.trim()]);
  // The first of several plain words is no secret by itself.
  const rest = text.replace(passwordLine, (line, _, value) => (/^[a-z]+ [^=:]+$/i.test(value) ? "" : line));
  return [...lines, ...pairsIn(rest)];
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

/** Stricter, since settings also refer to secrets that are kept elsewhere, as in `key: tls.crt` or `secret: shop-db`. */
const isSecretSetting = (name: string, value: string) =>
  !/\{\{|^(https?:|<%|%env\(|![a-z]+$|\*[a-z_]+$|(true|false|null|yes|no)[,}\]]*$)/.test(value) &&
  (/pass(word|wd|phrase)?$/i.test(name) ||
    (/(secret|token|_auth|(api|access)_?key|secret_key)$/i.test(name) && !/^[a-z_./-]*$/i.test(value)));

function keyLinesIn(text: string): Named[] {
  const blocks = text.match(/BEGIN [A-Z ]*PRIVATE KEY-----[^-]*/g) ?? [];
  return (blocks.join().match(keyLine) ?? []).map((line) => [privateKey, line]);
}

const loneValueIn = (path: string, text: string): Named[] =>
  /^\S+$/.test(text.trim()) ? [[basename(path), text.trim()]] : [];

/** The secrets in a text of the file at that path. A value that `example`, an env file, has too is no secret. */
export function secretsIn(path: string, text: string, example = ""): Named[] {
  const format = formatOf(path);
  if (format === "key") return [...keyLinesIn(text), ...loneValueIn(path, text)];
  if (format === "config") return namedSecretsIn(text).map(([name, value]) => [name, value, true]);
  const shown = new Set(variablesIn(example).map(([, value]) => value));
  const found = format === "env" ? variablesIn(text) : [...settingsIn(text), ...loneValueIn(path, text)];
  const values = found.flatMap(([name, value]): Named[] => {
    if (!/^[\w.-]+$/.test(name) || shown.has(value) || /^(|true|false|null|none)$/i.test(value)) return [];
    const passwords = passwordsIn(value);
    if (passwords.length > 0) return passwords.map((password) => [name, password]);
    const isNamed = format === "env" ? isSecretVariable(name) : isSecretSetting(name, value);
    return isNamed || randomRunsIn(value).length > 0 ? [[name, value]] : [];
  });
  const inner = signInsIn(text).filter(([, value]) => !example.includes(value));
  return [...values, ...inner, ...keyLinesIn(text)];
}

/** A value that only speaks of a secret: a variable, a path of plain words, or a label such as "Enter a password". */
const isReference = (value: string) =>
  /^(\$[A-Z_][A-Z\d_]*|(\/[a-z_.-]+)+\/?|([A-Z]+_)+(PASS(WORD)?|SECRET|TOKEN|KEY))[;,]?$/.test(value) ||
  /^(?=\D* )\D*\b(pass(word|phrase)|secret|token|key)s?\b\D*$/i.test(value);

/** For a file that also names commits, images and public keys, where a value that only looks random is no secret. */
export const namedSecretsIn = (text: string): Named[] => [
  ...settingsIn(text).filter(
    ([name, value]) => !/(ask|by)pass$/i.test(name) && !isReference(value) && isSecretSetting(name, value),
  ),
  ...signInsIn(text),
];

/** The secrets in what a unified diff shows of such files, before and after. */
export const secretsInDiff = (patch: string): Named[] =>
  patch.split(/^diff --git /m).flatMap((section) => {
    const path = /^.*?(?="?$)/m.exec(section)?.[0] ?? "";
    if (!formatOf(path)) return [];
    const lines = section.split("\n").filter((line) => /^[-+ ]/.test(line) && !/^(---|\+\+\+) /.test(line));
    const without = (sign: string) => lines.flatMap((line) => (line.startsWith(sign) ? [] : line.slice(1))).join("\n");
    return [without("+"), without("-")].flatMap((text) => secretsIn(path, text));
  });
