import { constants } from "node:fs";
import { lstat, mkdir, open, readdir, readlink, realpath } from "node:fs/promises";
import { failureOf } from "@docket-agent/core/errors";
import type { Entry } from "./contents.js";
import { bytesOf, digestOf, flush, inParallel, shown, withFile, within } from "./files.js";

/** What Docket makes again when it needs it. An outside agent's folder also holds copies of its logins. */
export const isMadeAgain = (path: string): boolean =>
  /^(run|sandbox|search|lost\+found|plugins\/(staging|turn)|worktrees\/(forks|attempts|agents|lost\+found)|worktrees\/snapshots\/[^/]+\/(scratch|writing|collecting)-[^/]+)$/.test(
    path,
  );

/** A deployment may keep these elsewhere, behind links. Any other link is saved as a link. */
const followed = ["docket.yaml", "docket.lock.json", "plugins", "secrets", "skills", "worktrees"];

/** Snapshots' refs and indexes name what is in these, so these are copied after them. */
const isObjects = (path: string) => /^worktrees\/snapshots\/[^/]+\/(objects|kept)$/.test(path);

const latin1 = { encoding: "latin1" } as const;
const goneCodes = ["ENOENT", "ENOTDIR", "ELOOP"];

/** Copies a home's files while a host may be at work on them. */
export class HomeCopy {
  readonly notes: string[] = [];
  readonly #entries = new Map<string, Entry>();
  #vanished = 0;

  /** `leftOut` has real paths. */
  constructor(
    private readonly target: string,
    private readonly leftOut: readonly string[],
  ) {}

  async save(home: string): Promise<Entry[]> {
    await mkdir(this.target, { mode: 0o700 });
    await this.#saveWithin(await realpath(home, latin1), "");
    await flush(this.target);
    return [...this.#entries.values()];
  }

  async #saveWithin(folder: string, prefix: string): Promise<void> {
    const found = await readdir(bytesOf(folder), { encoding: "buffer", withFileTypes: true });
    const children = found
      .map((each) => ({ name: each.name.toString("latin1"), isFile: each.isFile() }))
      .filter(({ name }) => !isMadeAgain(prefix + name));
    const save = ({ name }: { name: string }) => this.#save(`${folder}/${name}`, prefix + name);
    await inParallel(
      children.filter(({ isFile }) => isFile),
      save,
    );
    const others = children.filter(({ isFile }) => !isFile);
    for (const child of others.filter(({ name }) => !isObjects(prefix + name))) await save(child);
    for (const child of others.filter(({ name }) => isObjects(prefix + name))) {
      // An object that went while it was listed may have moved to a pack.
      for (let [before, left] = [-1, 5]; before !== this.#vanished && left > 0; left--) {
        before = this.#vanished;
        await save(child);
      }
    }
  }

  async #save(named: string, path: string): Promise<void> {
    try {
      const source = followed.includes(path) ? await realpath(bytesOf(named), latin1) : named;
      if (this.leftOut.includes(shown(source))) return;
      const stats = await lstat(bytesOf(source));
      if (stats.isDirectory()) {
        await mkdir(within(this.target, path), { mode: 0o700, recursive: true });
        this.#entries.set(path, { type: "folder", path, mode: stats.mode & 0o777 });
        await this.#saveWithin(source, `${path}/`);
      } else if (stats.isSymbolicLink()) {
        this.#entries.set(path, { type: "link", path, target: await readlink(bytesOf(source), latin1) });
      } else if (stats.isFile() && !this.#entries.has(path)) await this.#saveFile(source, path);
    } catch (thrown) {
      const { code } = failureOf(thrown);
      // Some file systems refuse a name with the code of a file that has gone.
      const isOfCopy = (thrown as NodeJS.ErrnoException).path?.startsWith(`${this.target}/`);
      if (isOfCopy || followed.includes(path)) throw thrown;
      if (goneCodes.includes(code)) this.#vanished++;
      else if (code === "EACCES" && /^worktrees\/(?!snapshots)/.test(path))
        this.notes.push(`Left out, since it cannot be read: ${shown(path)}`);
      else throw thrown;
    }
  }

  #saveFile(source: string, path: string): Promise<void> {
    const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
    return withFile(open(bytesOf(source), flags), async (file) => {
      const stats = await file.stat();
      // Since it was listed, a worker may have put a pipe there, or made a folder above it a link out of its worktree.
      if (!stats.isFile() || (await realpath(bytesOf(source), latin1)) !== source) return;
      await withFile(open(within(this.target, path), "wx", 0o600), async (copy) => {
        const digest = await digestOf(file, copy);
        this.#entries.set(path, { type: "file", path, mode: stats.mode & 0o777, modifiedMs: stats.mtimeMs, ...digest });
      });
    });
  }
}
