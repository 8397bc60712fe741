import { lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Authority } from "../../contract/task.js";
import { checkoutsOf, gitSettings } from "../git-settings.js";
import { entriesOf, ifReadable } from "../readable.js";
import { formatOf } from "./formats.js";
import type { Named } from "./syntax.js";
import { type Example, namedSecretsIn, secretsIn } from "./values.js";

/** The search goes by depth and stops here, so that its cost does not grow with the tree. */
const maxFolders = 400;
const maxBytes = 1_000_000;
const searchAgainMs = 10_000;
const maxRemembered = 1000;
/** Of the files that one call shows. Reading more would hold up the host. */
const maxShownBytes = 3_000_000;
const examples = [".env.example", ".env.sample", ".env.template", ".env.dist"];

/** Data files are many, so they are read only once something names them. */
const isSought = (path: string) => ![undefined, "data"].includes(formatOf(path));

function search(roots: readonly string[]): string[] {
  const folders = new Set(roots);
  const files = roots.filter(isSought);
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      const { name } = entry;
      if (!entry.isDirectory()) {
        if (isSought(join(folder, name))) files.push(join(folder, name));
      } else if (folders.size < maxFolders && !/^(node_modules|\.git|\.?venv|target|vendor)$/.test(name)) {
        folders.add(join(folder, name));
      }
    }
  }
  return files;
}

const textOf = (file: string) => new TextDecoder().decode(readFileSync(file));
const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile();

/** A link does not count, since it may lead to the very secrets. */
function exampleBeside(file: string, changedMs: number): Example | undefined {
  for (const path of examples.map((name) => join(dirname(file), name))) {
    const found = lstatSync(path, { throwIfNoEntry: false });
    if (found?.isFile()) return ifReadable(() => ({ text: textOf(path), isLater: found.ctimeMs >= changedMs }));
  }
  return undefined;
}

interface Found {
  readonly at: number;
  readonly files: readonly string[];
  /** Git's settings seldom change, so they are read only with each search. */
  readonly gitFiles: readonly string[];
  /** Their secrets, until they have been given. */
  readonly inGit: Named[];
}

/** Finds the files with secrets that tasks can read, and reads each again once it has changed. */
export class SecretFiles {
  readonly #found = new Map<string, Found>();
  readonly #stamps = new Map<string, string>();

  constructor(private readonly env: NodeJS.ProcessEnv) {}

  /** The secrets that no earlier call has given. `target` is a path that is about to be read. */
  newSecrets(readable: Readable, target = readable.workspace): Named[] {
    if (this.#stamps.size > maxRemembered) this.#stamps.clear();
    const { files, inGit } = this.#search(readable);
    const all = new Set([...files, ...(formatOf(target) ? [target] : [])]);
    return [...inGit.splice(0), ...[...all].flatMap((file) => ifReadable(() => this.#read(file)) ?? [])];
  }

  /** The same for the workspace's files that a command names, and those of which its output shows lines, as grep's does. */
  newSecretsShown({ workspace }: Readable, command: string, output: string): Named[] {
    const words = new Set([...(command.match(/[\w@./-]+/g) ?? []), ...(output.match(/^[\w@./-]+(?=:)/gm) ?? [])]);
    const files = [...words].map((word) => resolve(workspace, word));
    let bytesLeft = maxShownBytes;
    return files
      .filter((file) => file.startsWith(`${workspace}/`) && formatOf(file))
      .flatMap((file) => {
        const size = bytesLeft > 0 ? ifReadable(() => statSync(file, { throwIfNoEntry: false })?.size) : undefined;
        if (size === undefined || size > maxBytes) return [];
        bytesLeft -= size + 1000;
        return ifReadable(() => this.#read(file)) ?? [];
      });
  }

  /** The real path and the text of each that is no key file. */
  texts(readable: Readable): [string, string][] {
    const { files, gitFiles } = this.#search(readable);
    const read = files.filter((file) => formatOf(file) !== "key" && this.#stamps.has(file));
    return [...read, ...gitFiles].filter(isFile).map((file) => [realpathSync.native(file), textOf(file)]);
  }

  #search({ workspace, worktree, read = [] }: Readable): Found {
    if (this.#found.size > maxRemembered) this.#found.clear();
    const key = [workspace, ...read].join("\0");
    let found = this.#found.get(key);
    if (!found || performance.now() - found.at > searchAgainMs) {
      const checkouts = worktree ? [worktree.repository, worktree.folder] : checkoutsOf(workspace);
      const settings = [...gitSettings(checkouts, this.env).files].filter(([, text]) => text);
      found = {
        at: performance.now(),
        files: [...search([workspace, ...checkouts, ...read]), `${workspace}/.env`],
        gitFiles: settings.map(([file]) => file),
        // That one names a key, and is public.
        inGit: settings.flatMap(([, text]) => namedSecretsIn(text)).filter(([name]) => !/^signingkey$/i.test(name)),
      };
      this.#found.set(key, found);
    }
    return found;
  }

  #read(file: string): Named[] {
    const found = statSync(file, { throwIfNoEntry: false });
    const stamp = `${found?.ino} ${found?.size} ${found?.ctimeMs}`;
    if (!found?.isFile() || found.size > maxBytes || this.#stamps.get(file) === stamp) return [];
    this.#stamps.set(file, stamp);
    return secretsIn(file, textOf(file), formatOf(file) === "key" ? undefined : exampleBeside(file, found.ctimeMs));
  }
}

export type Readable = Pick<Authority, "workspace" | "worktree" | "read">;
