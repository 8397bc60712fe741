import { existsSync, lstatSync, readdirSync, statSync } from "node:fs";
import { cp, link, mkdir, rename, rm, rmdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { copyTree } from "../copies/tree.js";
import { sync } from "../disk.js";
import type { Git, GitOptions } from "../git.js";
import { withoutFilters } from "./history.js";

/** A path has a character for each byte of its name. An entry is a mode and an id, and the mode is zeros for none. */
export interface Edit {
  readonly path: string;
  readonly before: string;
  readonly after: string;
}

const isAbsent = (entry: string) => entry.startsWith("000000");
const isSubmodule = (entry: string) => entry.startsWith("160000");
const isFile = (entry: string) => !isAbsent(entry) && !isSubmodule(entry);
const parentsOf = (path: string): string[] => (path.includes("/") ? [dirname(path), ...parentsOf(dirname(path))] : []);
const inFolder = (folder: string, path: string) =>
  Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(path, "latin1")]);
const indexInfo = (edits: readonly Edit[], side: "before" | "after") => [
  Buffer.from(edits.map((edit) => `${edit[side]}\t${edit.path}\0`).join(""), "latin1"),
];

/**
 * The user's own checkout. `git merge` is not used on it: that runs hooks and filters, overwrites ignored files, and if
 * it is killed leaves half a file that cannot be told from the user's edit. Here each file is at all times either as it
 * was or as it should be, so a move that was cut off can be made again.
 */
export class Checkout {
  private constructor(
    private readonly git: Git,
    readonly options: GitOptions,
    /** Its own git folder, which holds its HEAD and its index. */
    private readonly admin: string,
  ) {}

  static async at(root: string, git: Git): Promise<Checkout> {
    const options = await withoutFilters(root, git);
    return new Checkout(git, options, (await git.run(["rev-parse", "--absolute-git-dir"], options)).text.slice(0, -1));
  }

  get isInTheMiddle(): boolean {
    const marks = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_LOG", "rebase-merge", "rebase-apply"];
    return marks.some((name) => existsSync(join(this.admin, name)));
  }

  async edits(from: string, to: string): Promise<Edit[]> {
    const text = await this.#bytesOf(["diff-tree", "-r", "-z", "--no-renames", from, to]);
    return Array.from(text.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g), ([, a, b, old, now, path = ""]) => ({
      path,
      before: `${a} ${old}`,
      after: `${b} ${now}`,
    }));
  }

  /** The paths at which the edits would overwrite something uncommitted, be it staged, untracked or ignored. */
  async clashes(edits: readonly Edit[]): Promise<string[]> {
    const listed = await this.#bytesOf(["ls-files", "-z", "--stage"]);
    const staged = new Map(
      Array.from(listed.matchAll(/(\d+ \w+) (\d)\t([^\0]+)\0/g), ([, entry, stage, path]) => [
        path,
        stage === "0" ? entry : "unmerged",
      ]),
    );
    const [old, applied] = [await this.#matching(edits, "before"), await this.#matching(edits, "after")];
    const edited = new Set(edits.map(({ path }) => path));
    const holdsOthers = (path: string): boolean =>
      this.#stats(path)?.isDirectory()
        ? readdirSync(this.#onDisk(path), "latin1").some((name) => holdsOthers(`${path}/${name}`))
        : !edited.has(path);
    const clashes = ({ path, before, after }: Edit) => {
      const [entry, stats] = [staged.get(path), this.#stats(path)];
      if (entry ? entry !== before && entry !== after : !isAbsent(before) && !isAbsent(after)) return true;
      if (parentsOf(path).some((parent) => !edited.has(parent) && this.#stats(parent)?.isDirectory() === false))
        return true;
      if (!stats) return isFile(before) && isFile(after);
      return stats.isDirectory() ? isFile(after) && holdsOthers(path) : !old.has(path) && !applied.has(path);
    };
    return edits.filter(clashes).map(({ path }) => path);
  }

  /** Takes the files, the index and then HEAD from one commit to the other. `check` runs once nobody else can commit. */
  async move(from: string, to: string, check: (edits: readonly Edit[]) => Promise<void>): Promise<void> {
    await this.#withLock(async () => {
      const edits = await this.edits(from, to);
      await check(edits);
      await this.#withScratch(async (scratch) => {
        const [index, draft, files] = [join(this.admin, "index"), join(scratch, "index"), join(scratch, "files")];
        const options = { ...this.options, env: { GIT_INDEX_FILE: draft } };
        if (existsSync(index)) await cp(index, draft, { preserveTimestamps: true });
        await this.git.run(["update-index", "-z", "--index-info"], { ...options, input: indexInfo(edits, "after") });
        const written = edits.filter(({ after }) => isFile(after)).map(({ path }) => path);
        const input = [Buffer.from(written.map((path) => `${path}\0`).join(""), "latin1")];
        await this.git.run(["checkout-index", `--prefix=${files}/`, "-z", "--stdin"], { ...options, input });

        for (const { path, after } of edits) if (!isFile(after)) await this.#remove(path);
        for (const path of written) await this.#put(inFolder(files, path), path);
        for (const { path, after } of edits)
          if (isSubmodule(after)) await mkdir(this.#onDisk(path), { recursive: true });
        await this.git.attempt(["update-index", "-q", "--ignore-submodules", "--refresh"], options);
        await rename(draft, index);
      });
      await this.git.run(["update-ref", "-m", "docket: apply", "HEAD", to, from], this.options);
    });
  }

  /** Git's own lock on the index. It is a link to a file of Docket's, so one that a crash left is known as such. */
  async #withLock(use: () => Promise<void>): Promise<void> {
    const [lock, own] = [join(this.admin, "index.lock"), join(this.admin, "docket-apply.lock")];
    await writeFile(own, "");
    try {
      if (statSync(lock, { throwIfNoEntry: false })?.ino !== statSync(own).ino) await link(own, lock);
    } catch (error) {
      await rm(own);
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
      throw new Error(`Git is at work in the checkout. Try again, or if it is not, remove ${lock}`);
    }
    await use().finally(async () => {
      await rm(lock, { force: true });
      await rm(own);
    });
  }

  /** A lock that a crash left after HEAD had moved. */
  async clearOwnLock(): Promise<void> {
    if (existsSync(join(this.admin, "docket-apply.lock"))) await this.#withLock(async () => {});
  }

  async #remove(path: string): Promise<void> {
    if (this.#stats(path)?.isDirectory() === false) await rm(this.#onDisk(path));
    for (const folder of [path, ...parentsOf(path)]) await rmdir(this.#onDisk(folder)).catch(() => {});
  }

  async #put(source: Buffer, path: string): Promise<void> {
    const target = this.#onDisk(path);
    if (this.#stats(path)?.isDirectory()) await rm(target, { recursive: true });
    await mkdir(this.#onDisk(dirname(path)), { recursive: true });
    if (lstatSync(source).isFile()) await sync(source);
    await rename(source, target).catch(async (error) => {
      if (error.code !== "EXDEV") throw error;
      const beside = join(this.options.cwd, ".docket-apply.tmp");
      await rm(beside, { force: true });
      await copyTree(source.toString(), beside);
      await rename(beside, target);
    });
  }

  /** The paths whose files are as that side has them. The user's index, with its flags, has no say. */
  #matching(edits: readonly Edit[], side: "before" | "after"): Promise<Set<string>> {
    return this.#withScratch(async (scratch) => {
      const files = edits.filter((edit) => isFile(edit[side]));
      const options = { ...this.options, env: { GIT_INDEX_FILE: join(scratch, "index") } };
      await this.git.run(["update-index", "-z", "--index-info"], { ...options, input: indexInfo(files, side) });
      await this.git.attempt(["update-index", "-q", "--refresh"], options);
      const differing = new Set((await this.#bytesOf(["diff-files", "-z", "--name-only"], options)).split("\0"));
      return new Set(files.flatMap(({ path }) => (differing.has(path) ? [] : path)));
    });
  }

  async #withScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
    const scratch = join(this.admin, "docket-apply");
    await rm(scratch, { recursive: true, force: true });
    await mkdir(scratch);
    return use(scratch).finally(() => rm(scratch, { recursive: true, force: true }));
  }

  async #bytesOf(args: readonly string[], options = this.options): Promise<string> {
    return (await this.git.run(args, options)).bytes.toString("latin1");
  }

  #onDisk(path: string): Buffer {
    return inFolder(this.options.cwd, path);
  }

  /** Nothing counts as there by way of a link or a file. */
  #stats(path: string) {
    const statsOf = (each: string) => lstatSync(this.#onDisk(each), { throwIfNoEntry: false });
    const isReached = parentsOf(path)
      .toReversed()
      .every((parent) => statsOf(parent)?.isDirectory());
    return isReached ? statsOf(path) : undefined;
  }
}
