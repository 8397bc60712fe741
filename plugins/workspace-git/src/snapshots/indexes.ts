import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { deserialize, serialize } from "node:v8";
import { type Kind, kinds, parentOf } from "./entry.js";
import type { Listing } from "./listing.js";

/** The last snapshot of a place, and the stamps that its files then had. It only saves work, and may be lost. */
export interface Index extends Listing {
  readonly id?: string | undefined;
  readonly tip?: string | undefined;
  /** The settings that it was listed under. */
  readonly limits?: string | undefined;
  /** How many bytes a process that has only the index's file would have to read again. */
  readonly behindBytes?: number | undefined;
  /** See `Watch`. */
  readonly marker?: string | undefined;
  readonly isWatched?: Uint8Array | undefined;
}

const kindNames = Object.keys(kinds) as Kind[];

const empty: Index = { paths: [], kinds: [], stamps: new Float64Array(), folders: new Map() };

function parse(bytes: Buffer): Index {
  const { joined, kindNumbers, bounds, ...rest } = deserialize(bytes);
  const paths: string[] = joined ? joined.split("\0") : [];
  const named: Kind[] = [];
  for (const number of kindNumbers) named.push(kindNames[number] as Kind);
  const folders = new Map<string, [number, number]>();
  for (let at = 0; at < bounds.length; at += 2)
    folders.set(parentOf(paths[bounds[at]] as string), [bounds[at], bounds[at + 1]]);
  return { ...rest, paths, kinds: named, folders };
}

/** Reads and writes index files, and keeps the latest in memory for as long as no other process replaces its file. */
export class Indexes {
  #latest: { readonly stamp: string; readonly index: Index } | undefined;

  async read(file: string): Promise<Index> {
    try {
      const stamp = stampOf(file);
      const index = this.#latest?.stamp === stamp ? this.#latest.index : parse(await readFile(file));
      this.#latest = { stamp, index };
      return index;
    } catch {
      return empty;
    }
  }

  /** Keeps an index in memory alone. The file's older one is still right, and only leaves more to do. */
  keep(file: string, index: Index): void {
    this.#latest = { stamp: stampOf(file), index };
  }

  async write(file: string, index: Index): Promise<void> {
    const { paths, kinds, folders, ...rest } = index;
    const kindNumbers = new Uint8Array(kinds.length);
    for (let at = 0; at < kinds.length; at++)
      if (kinds[at] !== kindNames[0]) kindNumbers[at] = kindNames.indexOf(kinds[at] as Kind);
    const bounds = new Uint32Array([...folders.values()].flat());
    const draft = `${file}.${randomUUID()}`;
    await writeFile(draft, serialize({ ...rest, joined: paths.join("\0"), kindNumbers, bounds }));
    this.#latest = { stamp: stampOf(draft, file), index };
    await rename(draft, file);
  }
}

function stampOf(file: string, name = file): string {
  const { ino, mtimeMs, size } = statSync(file);
  return `${name} ${ino} ${mtimeMs} ${size}`;
}
