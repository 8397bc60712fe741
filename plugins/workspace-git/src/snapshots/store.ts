import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { withScratch } from "../disk.js";
import { asWriter } from "../forgetting/pause.js";
import { type Git, type GitOptions, withLongTimeout } from "../git.js";
import { type Entry, fromTree, isSame, type Pair, treeName } from "./entry.js";
import type { Indexes } from "./indexes.js";

/** No config or attributes file of the user's or the worker's affects git here. */
const isolated = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", GIT_ATTR_NOSYSTEM: "1" };
const config = {
  "core.attributesFile": "/dev/null",
  "core.fsync": "committed",
  "core.fsyncMethod": "batch",
  "core.compression": "1",
  "core.ignoreCase": "false",
  "core.quotePath": "false",
  "core.bigFileThreshold": "8m",
};

export type Command = string | Buffer;

export const deletion = (name: string): Command => `D ${name}\n`;
export const addition = (name: string, content: Buffer): Command[] => [
  `M 100644 inline ${name}\ndata ${content.length}\n`,
  content,
];

/** A git folder of Docket's own, which holds the snapshots of one workspace and of the worktrees made from it. */
export class Store {
  constructor(
    readonly folder: string,
    private readonly program: Git,
    readonly indexes: Indexes,
    /** For a place in a lasting fork, the folder that holds the fork. Its indexes go there, and so go with it. */
    readonly holder?: string,
  ) {}

  git(args: readonly string[], options: Partial<GitOptions> = {}) {
    return this.program.run(args, this.#options(options));
  }

  attempt(args: readonly string[], options: Partial<GitOptions> = {}) {
    return this.program.attempt(args, this.#options(options));
  }

  #options({ env, signal, config: more, ...rest }: Partial<GitOptions>): GitOptions {
    return {
      cwd: this.folder,
      config: { ...config, ...more },
      maxBytes: 1e9,
      ...rest,
      signal: withLongTimeout(signal),
      env: { ...isolated, GIT_DIR: this.folder, ...env },
    };
  }

  /** The folder appears complete, by a rename, since another node may be making it too. */
  async create(): Promise<void> {
    if (existsSync(this.folder)) return;
    await mkdir(dirname(this.folder), { recursive: true, mode: 0o700 });
    await withScratch(`${this.folder}.`, async (draft) => {
      await this.git(["init", "--quiet", "--bare", "--template="], { cwd: draft, env: { GIT_DIR: draft } });
      await rename(draft, this.folder).catch((error) => existsSync(this.folder) || Promise.reject(error));
    });
  }

  /**
   * Gives the tree that `git fast-import` makes of `base` and these commands. A ref keeps it from garbage collection,
   * unless it is `temporary`.
   */
  async write(
    base: string | undefined,
    commands: Iterable<Command> | AsyncIterable<Command>,
    { signal, temporary }: { readonly signal?: AbortSignal | undefined; readonly temporary?: boolean } = {},
  ): Promise<string> {
    const ref = `refs/snapshots/${randomUUID()}`;
    let failure: unknown;
    async function* input() {
      yield `commit ${ref}\nmark :1\ncommitter Docket <> 0 +0000\ndata 0\n`;
      if (base) yield `M 040000 ${base} ""\n`;
      try {
        yield* commands;
      } catch (thrown) {
        failure = thrown;
        return;
      }
      // Any other command ends the commit, which a blank line does only after some of its own.
      yield `\nprogress done\nls :1 ""\n${temporary ? `reset ${ref}\n\n` : ""}done\n`;
    }
    const imported = await this.attempt(["fast-import", "--quiet", "--done", "--depth=0"], { input: input(), signal });
    // The lines after the first are about git's crash report.
    if (imported.failure) throw failure ?? new Error(imported.failure.split("\n")[0]);
    return /^040000 tree (\w+)/m.exec(imported.text)?.[1] as string;
  }

  /** The snapshot with each pair's `after` in place of its `before`. */
  async derive(snapshot: string, pairs: readonly Pair[]): Promise<string> {
    const commands = pairs.flatMap(({ path, before, after }) => [
      ...(before ? [deletion(treeName(path, before.kind, before.mode))] : []),
      ...(after ? [`M 100644 ${after.blob} ${treeName(path, after.kind, after.mode)}\n`] : []),
    ]);
    return commands.length > 0 ? asWriter(this, () => this.write(snapshot, [commands.join("")])) : snapshot;
  }

  /** The paths that differ, a folder before what it holds. */
  async compare(from: string, to: string): Promise<Pair[]> {
    if (from === to) return [];
    const { text } = await this.git(["diff-tree", "-r", "--no-renames", from, to]);
    const pairs = new Map<string, Pair>();
    for (const [, old = "", now = "", status, name = ""] of text.matchAll(/^:\d+ \d+ (\w+) (\w+) (\w)\t(.+)$/gm)) {
      const [path, entry] = fromTree(name, old);
      const { before, after } = pairs.get(path) ?? {};
      pairs.set(path, {
        path,
        before: status === "A" ? before : entry,
        after: status === "D" ? after : { ...entry, blob: now },
      });
    }
    return [...pairs.values()]
      .filter(({ before, after }) => !isSame(before, after))
      .sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  async entries(snapshot: string): Promise<Map<string, Entry>> {
    const { text } = await this.git(["ls-tree", "-r", "--end-of-options", snapshot]);
    return new Map(
      Array.from(text.matchAll(/^\d+ blob (\w+)\t(.+)$/gm), ([, blob = "", name = ""]) => fromTree(name, blob)),
    );
  }

  async read({ blob }: Entry): Promise<Buffer> {
    return (await this.git(["cat-file", "blob", blob])).bytes;
  }

  async save(content: Buffer | string, { kind, mode }: Omit<Entry, "blob">): Promise<Entry> {
    const { text } = await this.git(["hash-object", "-w", "--no-filters", "--stdin"], { input: [content] });
    return { kind, mode, blob: text.trim() };
  }

  /** Gives `use` a private folder in which each of these blobs is a file, named by its id. */
  async withFiles<T>(entries: readonly Entry[], use: (folder: string) => Promise<T>): Promise<T> {
    return withScratch(join(this.folder, "scratch-"), async (folder) => {
      const env = { GIT_INDEX_FILE: join(folder, "index"), GIT_WORK_TREE: folder };
      const input = [...new Set(entries.map(({ blob }) => `100644 ${blob}\t${blob}\n`))].join("");
      if (input) await this.git(["update-index", "--index-info"], { cwd: folder, env, input });
      if (input) await this.git(["checkout-index", "--all"], { cwd: folder, env });
      return use(folder);
    });
  }
}
