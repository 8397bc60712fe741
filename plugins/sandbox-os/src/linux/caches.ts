import { hash } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { entriesOf, isWithin } from "@docket-agent/kit/paths";
import { shellLine } from "@docket-agent/kit/text";
import { isLikelyUsed } from "../homes/caches.js";
import type { SettingsFile } from "../homes/settings.js";
import type { Limits } from "../limits.js";
import { entryAt, isWithinAny, outermost } from "../paths.js";
import type { Opening } from "../scopes/scopes.js";
import { kilobytesIn, removeFolder, runSystem } from "../system.js";
import type { Keeper } from "./keeper.js";

/** What a scope's commands get in place of one of the user's caches. */
export interface Cache {
  readonly path: string;
  /** The writable folder that stands at `path`, as the keeper sees it. */
  readonly source: string;
  /** The user's own folders in it, which are shown read-only. Hidden files are gone from all the rest. */
  readonly shared: Set<string>;
}

/** A larger folder is not copied, and starts empty. */
const maxCopiedKilobytes = 2_000_000;
const smallFileBytes = 1_000_000;

/**
 * A scope's private caches. Each is an overlay on the user's own. Where there can be none, it is a folder whose parts
 * are copied from the user's once the task is likely to write in them.
 */
export class Caches {
  readonly all: Cache[] = [];
  readonly #opening: Opening;
  readonly #folder: string;
  /** Parts in which a command has failed to write. */
  readonly #wanted = new Set<string>();
  readonly #copies = new Map<string, Promise<void>>();
  /** Whether there is the special file with which an overlay takes a name out. */
  #whiteout: Promise<boolean> | undefined;

  constructor(opening: Opening) {
    this.#opening = opening;
    // Overlays are never synced, so what they held before the machine last started may be damaged.
    const boot = readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim();
    this.#folder = join(opening.kept, "caches", boot);
  }

  /** Without a keeper there are no overlays. */
  async open(paths: readonly string[], settings: readonly SettingsFile[], keeper: Keeper | undefined): Promise<void> {
    const openOne = async (path: string) => {
      const own = join(this.#folder, hash("sha256", path).slice(0, 16));
      const inside = settings.filter((file) => isWithin(file.path, path));
      const mayOverlay = keeper && entryAt(path) && !this.#holdsOwn(path) && !existsSync(join(own, "copy"));
      const merged = mayOverlay ? await this.#overlay(path, own, inside, keeper) : undefined;
      return merged ? { path, source: merged, shared: new Set<string>() } : this.#copy(path, join(own, "copy"), inside);
    };
    this.all.push(...(await Promise.all(paths.map(openOne))));
  }

  /** Copies the parts that a command is likely to write in. */
  async prepare(command: string, { workspace, checks = [] }: Limits): Promise<void> {
    if (this.all.every(({ shared }) => shared.size === 0)) return;
    const clues = [command, ...checks, ...entriesOf(workspace).map(({ name }) => name)].join("\n");
    const copying = this.all.flatMap((cache) =>
      [...cache.shared]
        .filter((part) => this.#mayCopy(part) && (this.#wanted.has(part) || isLikelyUsed(part, clues)))
        .map((part) => {
          if (!this.#copies.has(part)) this.#copies.set(part, this.#copyPart(cache, part));
          return this.#copies.get(part);
        }),
    );
    await Promise.all(copying);
  }

  /** Where a command failed for want of a copy, the next one gets it. */
  explain(output: string): string | undefined {
    const parts = /read-only file system|EROFS/i.test(output) ? this.all.flatMap(({ shared }) => [...shared]) : [];
    const part = parts.find((each) => output.includes(`${each}/`) && this.#mayCopy(each));
    if (part) this.#wanted.add(part);
    return part && `The cache ${part} was read-only. From now on it can be written, so run the command again.`;
  }

  #holdsOwn(path: string): boolean {
    const { kept, scratch, limits } = this.#opening;
    return [kept, scratch.folder, limits.workspace, ...limits.writable].some((own) => isWithin(own, path));
  }

  /** Installed programs stay as they are. */
  #mayCopy(part: string): boolean {
    return !this.#holdsOwn(part) && basename(part) !== "bin";
  }

  /** A layer between the user's files and the task's takes out each hidden one, or holds a clean copy of it. */
  async #overlay(path: string, own: string, settings: readonly SettingsFile[], keeper: Keeper) {
    const [mask, work, merged] = [join(own, "mask"), join(own, "work"), join(own, "merged")];
    await Promise.all([removeFolder(mask), removeFolder(work)]);
    for (const each of [mask, work, merged, join(own, "upper")]) mkdirSync(each, { recursive: true });
    const whiteout = join(this.#folder, "whiteout");
    const placeOf = (file: string) => {
      mkdirSync(dirname(join(mask, relative(path, file))), { recursive: true });
      return join(mask, relative(path, file));
    };
    const hidden = outermost(
      this.#opening.limits.hidden.filter((each) => isWithin(each, path) && entryAt(dirname(each))),
    );
    const shown = settings.filter((file) => !isWithinAny(dirname(file.path), hidden));
    for (const file of shown) writeFileSync(placeOf(file.path), file.text);
    this.#whiteout ??= keeper.run(
      `${shellLine(["test", "-c", whiteout])} || ${shellLine(["mknod", whiteout, "c", "0", "0"])}`,
    );
    if (!(await this.#whiteout)) return undefined;
    for (const each of hidden) if (!shown.some((file) => file.path === each)) linkSync(whiteout, placeOf(each));
    // A link with a plain name, since the options give meaning to characters that a path may hold.
    rmSync(join(own, "lower"), { force: true });
    symlinkSync(path, join(own, "lower"));
    const mount =
      "mount -n -t overlay -o userxattr,volatile,lowerdir=mask:lower,upperdir=upper,workdir=work overlay merged";
    return (await keeper.run(`(${shellLine(["cd", own])} && exec ${mount})`)) ? merged : undefined;
  }

  #copy(path: string, source: string, settings: readonly SettingsFile[]): Cache {
    const isNew = mkdirSync(source, { recursive: true }) !== undefined;
    const shared = new Set<string>();
    for (const { name } of entriesOf(path)) {
      const [part, found] = [join(path, name), entryAt(join(path, name))];
      if (!found || isWithinAny(part, this.#opening.limits.hidden) || existsSync(`${source}-has-${name}`)) continue;
      // What the task made under a name before the user did stays the task's.
      const own = entryAt(join(source, name));
      if (own && (!own.isDirectory() || entriesOf(join(source, name)).length > 0)) continue;
      if (found.isDirectory()) shared.add(part);
      else if (isNew && found.isFile() && found.size < smallFileBytes) copyFileSync(part, join(source, name));
    }
    // Only into a new folder: in one that a command has written, the name could be a link to anywhere.
    for (const file of isNew ? settings : []) {
      if (dirname(file.path) === path) writeFileSync(join(source, basename(file.path)), file.text);
    }
    return { path, source, shared };
  }

  /** It is made aside, where no command can reach it, and then moved in. */
  async #copyPart({ source, shared }: Cache, part: string): Promise<void> {
    const [aside, place] = [`${source}-new-${basename(part)}`, join(source, basename(part))];
    await removeFolder(aside);
    mkdirSync(aside);
    // It fails over a file that this user cannot read, or that has just gone, and a cache does without it.
    if ((await kilobytesIn(part)) < maxCopiedKilobytes)
      await runSystem("cp", "-a", "--reflink=auto", `${part}/.`, aside).catch(() => {});
    for (const path of this.#opening.limits.hidden.filter((each) => isWithin(each, part)))
      rmSync(join(aside, relative(part, path)), { recursive: true, force: true });
    await runSystem("mv", "-T", aside, place);
    writeFileSync(`${source}-has-${basename(part)}`, "");
    shared.delete(part);
  }
}
