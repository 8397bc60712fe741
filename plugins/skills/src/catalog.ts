import { readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { isWithin } from "@docket-agent/kit/paths";
import { foldersDown, repositoryOf } from "@docket-agent/kit/repository";
import { readInside } from "./files.js";
import { errorIn, type Header, type Parsed, type Problem, parseSkill } from "./header.js";

/** A folder with a SKILL.md, whether or not it loads. */
export interface Entry {
  /** The folder's name. */
  readonly name: string;
  readonly file: string;
  /** Set for a project's skill: the repository, or else the workspace, that it may not lead out of. */
  readonly workspace: string | undefined;
  readonly header: Header | undefined;
  readonly problems: readonly Problem[];
}

type SkillLocation = Omit<Entry, "header" | "problems">;
export type Skill = Entry & { readonly header: Header };

type OnError = (path: string, problem: Problem) => void;

export const isUsable = (entry: Entry): entry is Skill => entry.header?.disabled === false;

const spellings = ["SKILL.md", "skill.md", "Skill.md", "SKILL.MD"];
const maxCached = 50_000;
/** A second change within one tick of the file system's clock would leave the times as they are. */
const settleMs = 20;

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Reads a skill afresh. `folder` is its real path. */
export function readSkill({ name, file, workspace }: SkillLocation): Parsed & { folder: string } {
  try {
    const folder = realpathSync.native(dirname(file));
    if (workspace && !isWithin(folder, workspace)) throw new Error("The skill's folder leads outside the workspace.");
    return { folder, ...parseSkill(readInside(folder, basename(file)), name) };
  } catch (thrown) {
    return { folder: "", body: "", problems: [{ level: "error", line: 1, message: (thrown as Error).message }] };
  }
}

export function entryFor(place: SkillLocation): Entry {
  const { header, problems } = readSkill(place);
  return { ...place, header, problems };
}

/**
 * The skills on disk. Every query sees the current state, and reads only the files that it needs and that have changed.
 */
export class Catalog {
  readonly #home: string;
  readonly #onError: OnError;
  readonly #cache = new Map<string, { stamp: string; value: unknown }>();

  /** `onError` is called for each skill, or folder of skills, that does not load: once, until it changes. */
  constructor(home: string, onError: OnError = () => {}) {
    this.#home = join(home, "skills");
    this.#onError = onError;
  }

  /** Where a workspace's skills come from: each folder up to its repository's root, then the home. `workspace` is a real path. */
  roots(workspace: string): { root: string; workspace?: string }[] {
    const top = repositoryOf(workspace) ?? workspace;
    const folders = foldersDown(top, workspace).reverse();
    return [...folders.map((folder) => ({ root: `${folder}/.agents/skills`, workspace: top })), { root: this.#home }];
  }

  /** The project's skills, nearest first, and then the home's, each by name. The first of a name hides the other, even if broken. */
  *entries(from: string): Generator<Entry> {
    const taken = new Set<string>();
    for (const { root, workspace } of this.roots(from)) {
      for (const name of this.listing(root).names) {
        const entry = taken.has(name) ? undefined : this.at(`${root}/${name}`, workspace);
        if (!entry) continue;
        taken.add(name);
        yield entry;
      }
    }
  }

  /** All that a worker may use. Thousands take a while to read at first, so other work goes on in between. */
  async usable(workspace: string): Promise<Skill[]> {
    const skills: Skill[] = [];
    for (const entry of this.entries(workspace)) {
      if (isUsable(entry) && skills.push(entry) % 200 === 0) await setImmediate();
    }
    return skills;
  }

  /** By name, in any letter case. The name is only ever compared, and never made into a path. */
  find(from: string, wanted: string): Entry | undefined {
    for (const { root, workspace } of this.roots(from)) {
      const { names } = this.listing(root);
      const name = names.includes(wanted) ? wanted : names.find((each) => each.toLowerCase() === wanted.toLowerCase());
      const entry = name && this.at(`${root}/${name}`, workspace);
      if (entry) return entry;
    }
    return undefined;
  }

  at(folder: string, workspace?: string): Entry | undefined {
    for (const spelling of spellings) {
      const file = `${folder}/${spelling}`;
      const stats = statOf(file);
      if (!stats) continue;
      return this.#cached(file, stats, () => {
        const entry = entryFor({ name: basename(folder), file, workspace });
        const error = errorIn(entry.problems);
        if (error) this.#onError(file, error);
        return entry;
      });
    }
    return undefined;
  }

  /** A folder that cannot be read holds no skills: like a broken skill, it must not stop a task. */
  listing(root: string): { names: readonly string[]; problem?: Problem } {
    const stats = statOf(root);
    if (!stats?.isDirectory()) return { names: [] };
    const visible = (name: string) => !name.startsWith(".") && !/\p{Cc}/u.test(name);
    return this.#cached(root, stats, () => {
      try {
        return { names: readdirSync(root).filter(visible).sort() };
      } catch (thrown) {
        const { code } = thrown as NodeJS.ErrnoException;
        // Any other error may be temporary, so it must not be cached.
        if (code !== "EACCES" && code !== "EPERM") throw thrown;
        const message = "This folder cannot be read, so none of its skills load. Check its owner and mode.";
        const problem = { level: "error", line: 1, message } as const;
        this.#onError(root, problem);
        return { names: [], problem };
      }
    });
  }

  #cached<Value>(path: string, { dev, ino, size, ctimeMs }: Stats, read: () => Value): Value {
    const stamp = `${dev} ${ino} ${size} ${ctimeMs}`;
    const known = this.#cache.get(path);
    if (known?.stamp === stamp) return known.value as Value;
    if (this.#cache.size >= maxCached) this.#cache.clear();
    const isSettled = Math.abs(Date.now() - ctimeMs) > settleMs;
    const value = read();
    if (isSettled) this.#cache.set(path, { stamp, value });
    return value;
  }
}
