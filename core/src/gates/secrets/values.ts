import { basename } from "node:path";
import { formatOf, isEnvInOtherSyntax } from "./formats.js";
import { isSecretName, isSecretVariable, keyLine, passwordsIn, privateKey, randomRunsIn, signInsIn } from "./shapes.js";
import { type Named, settingsIn, variablesIn } from "./syntax.js";

/** Which of a file's values are secrets. */

/** A longer file is data, and each value found in it would slow all later masking. */
const maxSettingsLength = 100_000;
const maxFromData = 200;

/** Nobody would write it as a word, a name, a path or a version. */
function looksGenerated(value: string): boolean {
  if (value.length < 10 || /[\s{}<>()[\]]|^(#\/|[\^~=v]?\d+\.\d|[a-z+]+:|\.{0,2}\/[a-z]+\/)/.test(value)) return false;
  const kinds = [/[A-Z]/, /[a-z]/, /\d/, /[^\w./:,-]/].filter((kind) => kind.test(value));
  return kinds.length >= 3 || /^[a-z\d]{24,}$/i.test(value) || /^(?=.*\d)(?=.*\D)[a-z\d]{16,}$/i.test(value);
}

/** A value that only speaks of a secret: a variable, a path of plain words, or a label such as "Enter a password". */
const isReference = (value: string) =>
  /^(\$[A-Z_]{2}[A-Z\d_]*|(\/[a-z_.-]+)+\/?|([A-Z\d]+_)+(PASS(WORD)?|SECRET|TOKEN|KEY))[;,]?$/.test(value) ||
  /^[A-Z][a-z]+( [a-z]+)+[?.:]$/.test(value) ||
  /^(?=\D* )\D*\b(pass(word|phrase)|secret|token|key)s?\b\D*$/i.test(value);

const isGeneratedSecret = (name: string, value: string) =>
  isSecretVariable(name) && looksGenerated(value) && !isReference(value);

/** Its value names a secret that is kept elsewhere, or is for all to see. */
const isPublic = (name: string) => /(ask|by)pass$|public_?key|existing_?secret/i.test(name);

/** The address is the secret, as that of a webhook is. */
const isSecretAddress = (name: string, value: string) =>
  isSecretName(name) && /^https?:\/\/[^/]+\/(.{0,200}[/=])?(?=[\w-]{0,40}\d)[\w-]{16}/.test(value);

/** Stricter than for a variable, since settings also refer to secrets elsewhere, as in `key: tls.crt` or `secret: shop-db`. */
const isSecretSetting = (name: string, value: string) =>
  !/\{\{|^(https?:|<%|%env\(|![a-z]+$|#\/|([a-z][a-zA-Z_.]*|ENV|\$_\w+)[([](["']|$)|(true|false|null|yes|no)[,}\]]*$)/.test(
    value,
  ) &&
  (/pass(word|wd|phrase)?$|[._-]pwd?$/i.test(name) ||
    (/(secret|token|_auth|(api|access)_?key|secret_key)$/i.test(name) && !/^[a-z_./-]*$/i.test(value)) ||
    isGeneratedSecret(name, value));

function keyLinesIn(text: string): Named[] {
  const blocks = text.match(/BEGIN [A-Z ]*PRIVATE KEY-----[^-]*/g) ?? [];
  return (blocks.join().match(keyLine) ?? []).map((line) => [privateKey, line]);
}

function loneValueIn(path: string, text: string): Named[] {
  if (path.endsWith(".pgpass"))
    return Array.from(text.matchAll(/^(?:[^:\n]*:){4}(.+)/gm), ([, value = ""]) => [".pgpass", value]);
  return /^\S+$/.test(text.trim()) ? [[basename(path), text.trim()]] : [];
}

const doubtful = ([name, value]: Named): Named => [name, value, "doubtful"];

/** For a file that also names commits, images and public keys, where a value that only looks random is no secret. */
export const namedSecretsIn = (text: string): Named[] => [
  ...settingsIn(text.slice(0, maxSettingsLength)).filter(
    ([name, value]) => !isPublic(name) && !isReference(value) && isSecretSetting(name, value),
  ),
  ...signInsIn(text),
];

/** In data most keys are for looking something up, as a `labelKey` is. */
const isPlainKey = (name: string) =>
  /keys?$/i.test(name) && !/(api|access|secret|private|signing|encryption|master|license|app)[._-]?keys?$/i.test(name);

/** A long word there is the name of a field. */
const secretsInData = (text: string): Named[] =>
  [...settingsIn(text), ...signInsIn(text)]
    .filter(([name, value]) => /[^a-z]/i.test(value) && !isPublic(name) && isGeneratedSecret(name, value))
    .filter(([name, value]) => !isPlainKey(name) || /^(?=(.*\d){3})[a-z\d+/=]{16,200}$/i.test(value))
    .slice(0, maxFromData);

function secretsAmong(found: readonly Named[], isNamed: (name: string, value: string) => boolean): Named[] {
  return found.flatMap(([name, value]): Named[] => {
    if (!/^[\w.:-]+$/.test(name) || /^(|true|false|null|none)$/i.test(value)) return [];
    const passwords = passwordsIn(value);
    if (passwords.length > 0) return passwords.map((password) => [name, password]);
    const inner = value.startsWith("{") ? namedSecretsIn(value) : [];
    const isSecret = isNamed(name, value) || randomRunsIn(value).length > 0 || isSecretAddress(name, value);
    return isSecret ? [[name, value], ...inner] : inner;
  });
}

/** An env file's twin, for all to see. If it `isLater`, it may be a copy of the real one. */
export interface Example {
  readonly text: string;
  readonly isLater: boolean;
}

/** The secrets in a text of the file at that path. A plain value that an earlier example has too is no secret. */
export function secretsIn(path: string, text: string, { text: example = "", isLater }: Partial<Example> = {}): Named[] {
  const format = formatOf(path);
  if (format === "key") return [...keyLinesIn(text), ...loneValueIn(path, text)];
  if (format === "config") return namedSecretsIn(text).map(doubtful);
  if (format === "data") return secretsInData(text).map(doubtful);
  const settings = () => settingsIn(text.slice(0, maxSettingsLength));
  const values =
    format === "env"
      ? secretsAmong(isEnvInOtherSyntax(path) ? settings() : variablesIn(text), isSecretVariable)
      : secretsAmong([...settings(), ...loneValueIn(path, text)], isSecretSetting);
  const shown = new Set(
    [...secretsAmong(variablesIn(example), () => true), ...signInsIn(example)].map((each) => each[1]),
  );
  const own = [...values, ...signInsIn(text)].flatMap(([name, value]): Named[] => {
    if (!shown.has(value)) return [[name, value]];
    if (looksGenerated(value)) return [[name, value, "doubtful"]];
    return isLater ? [[name, value, "common"]] : [];
  });
  return [...own, ...keyLinesIn(text)];
}

/** The secrets in what a unified diff shows of such files, before and after. */
export const secretsInDiff = (patch: string): Named[] =>
  patch.split(/^diff --git /m).flatMap((section, index) => {
    const path = /^.*?(?="?$)/m.exec(section)?.[0] ?? "";
    if (index === 0 || !formatOf(path)) return [];
    // Another command's output may follow.
    const hunks = section.slice(section.indexOf("\n@@") + 1).split(/\n(?![-+ @\\\r\n])/, 1)[0] ?? "";
    const lines = hunks.split("\n").filter((line) => /^[-+ ]/.test(line));
    const without = (sign: string) => lines.flatMap((line) => (line.startsWith(sign) ? [] : line.slice(1))).join("\n");
    return [without("+"), without("-")].flatMap((text) => secretsIn(path, text));
  });
