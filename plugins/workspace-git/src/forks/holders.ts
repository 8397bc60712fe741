import { existsSync, readFileSync, realpathSync, renameSync, statSync } from "node:fs";
import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { uptime } from "node:os";
import { join, relative } from "node:path";
import type { Fork } from "@docket-agent/core";
import { entriesOf, isWithin } from "@docket-agent/kit/paths";
import { removeTree } from "../copies/tree.js";
import type { Clean } from "./refresh.js";

/** What a holder has once its fork is whole. */
export interface Ready extends Pick<Fork, "folder" | "root" | "original"> {
  readonly clean: Clean;
  /** Another attempt can use it after this one. */
  readonly isReusable: boolean;
}

const [maxSpares, spareLifeMs] = [3, 3 * 86_400_000];
const [spare, leaving] = ["spare", "leaving"];
const labelFor = (name: string) => `for-${name}`;
const readyFile = (holder: string) => join(holder, "ready.json");

const removeHolder = (holder: string) => removeTree(join(holder, "files")).then(() => removeTree(holder));

/** Of several hosts that rename one label, one succeeds. */
function relabel(holder: string, from: string, to: string): boolean {
  try {
    renameSync(join(holder, from), join(holder, to));
    return true;
  } catch {
    return false;
  }
}

/**
 * The folders that hold lasting forks, in `worktrees/attempts/STORE`, which several nodes may share. An empty file in
 * each is its label: the name of its fork, or `spare`. A holder never moves, since its snapshots' index knows it by path.
 */
export class Holders {
  #folder: string | undefined;

  constructor(private readonly home: string) {}

  /** For a folder in a lasting fork: the name of its workspace's store, and its holder. */
  around(folder: string): { store: string; holder: string } | undefined {
    if (!existsSync(join(this.home, "worktrees")) || !isWithin(folder, this.#real())) return undefined;
    const [store = "", name = ""] = relative(this.#real(), folder).split("/");
    return { store, holder: join(this.#real(), store, name) };
  }

  /** The fork's own holder, or else a spare or an empty one, which is its own from now on. */
  async take(store: string, name: string, maySpare: boolean): Promise<string> {
    await mkdir(join(this.home, "worktrees/attempts", store), { recursive: true, mode: 0o700 });
    const own = this.#all(store).find((holder) => existsSync(join(holder, labelFor(name))));
    const used = own ?? this.#all(store).find((holder) => maySpare && relabel(holder, spare, labelFor(name)));
    if (used) return used;
    const holder = await mkdtemp(join(this.#real(), store, "fork-"));
    await writeFile(join(holder, labelFor(name)), "");
    return holder;
  }

  /** A fork's files are never synced, so those from before the machine last started may be damaged. */
  read(holder: string): (Ready & { readonly name: string }) | undefined {
    const stats = statSync(readyFile(holder), { throwIfNoEntry: false });
    const isSound = stats?.size && stats.mtimeMs > Date.now() - uptime() * 1000;
    return isSound ? JSON.parse(readFileSync(readyFile(holder), "utf8")) : undefined;
  }

  write(holder: string, name: string, ready: Ready): Promise<void> {
    return writeFile(readyFile(holder), JSON.stringify({ ...ready, name }));
  }

  /** Until the next `write`, it holds no fork. */
  unready(holder: string): Promise<void> {
    return removeTree(readyFile(holder));
  }

  /** Keeps a few of those forks as spares, and removes the others, and any spare that has not been used for days. */
  async drop(store: string, isDropped: (name: string) => boolean): Promise<void> {
    const leavers: string[] = [];
    for (const holder of this.#all(store)) {
      const label = entriesOf(holder).find(({ name }) => name.startsWith(labelFor("")))?.name;
      if (!label || !isDropped(label.slice(labelFor("").length))) continue;
      const spares = this.#all(store).filter((each) => existsSync(join(each, spare)));
      const isKept = spares.length < maxSpares && this.read(holder)?.isReusable;
      if (relabel(holder, label, isKept ? spare : leaving) && !isKept) leavers.push(holder);
    }
    for (const holder of entriesOf(this.#real()).flatMap(({ name }) => this.#all(name))) {
      const isOld = Date.now() - (statSync(holder, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > spareLifeMs;
      if (isOld && (relabel(holder, spare, leaving) || existsSync(join(holder, leaving)))) leavers.push(holder);
    }
    await Promise.all(leavers.map(removeHolder));
  }

  /** Removes those forks, and every spare, since it has the files of its last attempt. Gives the holders that stay. */
  async clear(store: string, isDropped: (name: string) => boolean): Promise<string[]> {
    await this.drop(store, isDropped);
    const leavers = this.#all(store).filter((each) => relabel(each, spare, leaving) || existsSync(join(each, leaving)));
    await Promise.all(leavers.map(removeHolder));
    return this.#all(store);
  }

  #all(store: string): string[] {
    return entriesOf(join(this.#real(), store)).map(({ name }) => join(this.#real(), store, name));
  }

  /** `worktrees` may be a link to a shared volume. */
  #real(): string {
    this.#folder ??= join(realpathSync.native(join(this.home, "worktrees")), "attempts");
    return this.#folder;
  }
}
