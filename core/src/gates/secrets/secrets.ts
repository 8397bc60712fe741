import { basicLogin, escaped, escapedForms, withoutPercent } from "./escapes.js";
import { type Readable, SecretFiles } from "./files.js";
import {
  isCommonText,
  isIdentifier,
  isLookUpKey,
  isPlaceholder,
  isSecretName,
  isSecretVariable,
  keyLine,
  leastLength,
  marker,
  maskShapes,
  passwordsIn,
  privateKey,
  randomRunsIn,
  shapeNames,
  signInsIn,
} from "./shapes.js";
import type { Named } from "./syntax.js";
import { secretsInDiff } from "./values.js";

/** A path may have a hash in it, as those of Nix do. */
const holdsPath = /(^|[\s:=]|-[a-z])~?\/(?!\/)/i;

/** The secrets that the host knows, and the rules that keep them out of records, prompts and commands. */
export class Secrets {
  readonly #env: NodeJS.ProcessEnv;
  readonly #granted = new Set<string>();
  /** Value and name, longest value first, so that a secret inside another does not break the outer match. */
  #known: (readonly [string, string])[] = [];
  /** Values that may be no secret, each with its name. They are masked only in what is found, and commands get them. */
  readonly #doubtful = new Map<string, readonly [RegExp, string]>();
  /** Known values as programs escape them. */
  readonly #escaped: (readonly [RegExp, string])[] = [];
  readonly #keyLines = new Set<string>();
  readonly #files: SecretFiles;

  constructor(env: NodeJS.ProcessEnv) {
    this.#env = env;
    this.#files = new SecretFiles(env);
    // Only values that look like keys: a short or wordy one may well be ordinary text too.
    for (const [name, value = ""] of Object.entries(env)) {
      const looksLikeKey = /^(?=.*\d)[\w+=-][\w+=/.-]{19,}$/.test(value);
      if (looksLikeKey && isSecretVariable(name)) this.add(name, value);
      this.#addFound([...passwordsIn(value).map((password) => [name, password] as const), ...signInsIn(value)]);
      if (isIdentifier(name) || holdsPath.test(value)) continue;
      // A long name that ends in a number is no key.
      for (const run of randomRunsIn(value)) if (/\d\D/.test(run)) this.#addDoubtful(name, run);
    }
  }

  add(name: string, given: string): void {
    // A server that quotes a header's value may leave its scheme out.
    const value = given.trim().replace(/^(bearer|basic) +/i, "");
    if (value.length < leastLength || isPlaceholder(value) || this.#known.some(([known]) => known === value)) return;
    const decoded = withoutPercent(value);
    const plain = decoded.length < leastLength || isPlaceholder(decoded) ? value : decoded;
    const forms = new Set([value, plain].flatMap((each) => [each, JSON.stringify(each).slice(1, -1)]));
    const pattern = escapedForms(plain);
    if (pattern) this.#escaped.push([pattern, name]);
    const added = [...forms].map((form) => [form, name] as const);
    this.#known = [...this.#known, ...added].sort(([a], [b]) => b.length - a.length);
  }

  /** Learns the values of the variables that a task was granted. */
  addGranted(names: readonly string[]): void {
    for (const name of names) {
      this.#granted.add(name);
      this.add(name, this.#env[name] ?? "");
    }
  }

  /** Learns the secrets in the files that a task can read. `target` is a path that it is about to read. */
  addFromFiles(readable: Readable, target?: string): void {
    this.#addFound(this.#files.newSecrets(readable, target));
  }

  /** Learns the secrets that a call's output may show: those of the files that it or its command names, and those in a diff. */
  addFromOutput(readable: Readable, command: string, output: string): void {
    this.#addFound(this.#files.newSecretsShown(readable, command, output));
    this.#addFound(secretsInDiff(output));
  }

  #addFound(found: readonly Named[]): void {
    for (const [name, value, kind] of found) {
      if (name === privateKey) this.#keyLines.add(value);
      else if (isPlaceholder(value)) continue;
      // It could be ordinary text too, so it is masked only where it follows its name.
      else if (kind === "common" || isCommonText(value) || isLookUpKey(name, value))
        this.#addDoubtful(name, value, `\\b${escaped(name)}["']? *[=:] *["']?`);
      else if (kind === "doubtful") this.#addDoubtful(name, value);
      else this.add(name, value);
    }
  }

  #addDoubtful(name: string, value: string, before = "(?<![a-zA-Z0-9])"): void {
    const pattern = new RegExp(`(${before})${escaped(value)}(?![a-zA-Z0-9])`, "g");
    this.#doubtful.set(pattern.source, [pattern, name]);
  }

  /** What to tell the operator if this host lacks one of these variables. */
  whyMissing(names: readonly string[]): string | undefined {
    const unset = names.find((name) => !this.#env[name]);
    return unset && `The secret ${unset} is not set where the host runs. Export it there.`;
  }

  /** Masks known values alone. That suits what a model wrote: a key that it made up, as for a test, is no secret. */
  mask(text: string): string {
    let masked = text;
    for (const [value, name] of this.#known) masked = masked.replaceAll(value, () => `${marker}${name}]`);
    return masked;
  }

  /** For text from files, commands and servers, which may hold secrets that the host has never seen. */
  maskFound(text: string): string {
    let masked = this.mask(text).replace(basicLogin, (login) => {
      const name = this.foundIn(Buffer.from(login, "base64").toString());
      return name ? `${marker}${name}]` : login;
    });
    for (const [pattern, name] of this.#escaped) masked = masked.replace(pattern, () => `${marker}${name}]`);
    for (const [pattern, name] of this.#doubtful.values()) masked = masked.replace(pattern, `$1${marker}${name}]`);
    masked = this.#maskPieces(maskShapes(masked));
    if (this.#keyLines.size === 0) return masked;
    return masked.replace(keyLine, (line) => (this.#keyLines.has(line) ? `${marker}${privateKey}]` : line));
  }

  /** A search, a pager or a test runner may cut a long key short. */
  #maskPieces(text: string): string {
    const keys = this.#known.filter(([value]) => value.length > 24 && !/\s|:\/\//.test(value));
    if (keys.length === 0) return text;
    return text.replace(/[\w+/-]{16,}/g, (piece) => {
      const key = /\d[a-z]/i.test(piece) && keys.find(([value]) => value.includes(piece));
      return key ? `${marker}${key[1]}]` : piece;
    });
  }

  /** A diff also shows what such a file held before. */
  maskDiff(patch: string, readable: Readable): string {
    this.addFromFiles(readable);
    this.#addFound(secretsInDiff(patch));
    return this.maskFound(patch);
  }

  /** A copy of a JSON value, with every known value in it masked. */
  maskAll<Value>(value: Value): Value {
    const json = JSON.stringify(value);
    // Each secret is known in its escaped form too.
    if (this.foundIn(json) === undefined) return JSON.parse(json);
    return JSON.parse(json, (_, item) => (typeof item === "string" ? this.mask(item) : item));
  }

  /** The name of a secret whose value is in the text. */
  foundIn(text: string): string | undefined {
    return this.#known.find(([value]) => text.includes(value))?.[1];
  }

  allIn(text: string): { name: string; value: string }[] {
    return this.#known.flatMap(([value, name]) => (text.includes(value) ? { name, value } : []));
  }

  /** True when writing this text would put a mask where a secret was. */
  holdsMask(text: string): boolean {
    if (!text.includes(marker)) return false;
    const names = [...this.#known, ...this.#doubtful.values()].map(([, name]) => name);
    return [...names, ...shapeNames].some((name) => text.includes(`${marker}${name}]`));
  }

  /** By real path, each env or settings file of the task's that holds a secret, with its secrets masked. */
  maskedFiles(readable: Readable): Record<string, string> {
    this.addFromFiles(readable);
    const masked = this.#files.texts(readable).map(([path, text]) => ({ path, text, shown: this.maskFound(text) }));
    return Object.fromEntries(
      masked.filter(({ text, shown }) => shown !== text).map(({ path, shown }) => [path, shown]),
    );
  }

  /** The host's environment, less every secret that is not granted. */
  environment(granted: readonly string[]): NodeJS.ProcessEnv {
    const isSecret = (name: string, value: string) =>
      !/^(PATH|HOME|TMPDIR)$/.test(name) &&
      (isSecretName(name) || this.#granted.has(name) || maskShapes(this.mask(value)) !== value);
    const kept = Object.entries(this.#env).filter(
      ([name, value = ""]) => granted.includes(name) || !isSecret(name, value),
    );
    return Object.fromEntries(kept);
  }
}
