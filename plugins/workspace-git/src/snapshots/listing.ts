import type { Kind } from "./entry.js";

/**
 * Everything in a place, in the order of the walk, which keeps a folder's entries together. Columns, since they are
 * saved and compared many times.
 */
export interface Listing {
  readonly paths: string[];
  readonly kinds: Kind[];
  /**
   * For each path its mode, size, inode and change time. The time is NaN if it is too recent to reveal a later change.
   */
  readonly stamps: Float64Array;
  /** For each folder, where its entries begin and end. */
  readonly folders: ReadonlyMap<string, readonly [first: number, end: number]>;
}

const stampLength = 4;
export const modeAt = ({ stamps }: Listing, at: number): number => stamps[at * stampLength] as number;
export const sizeAt = ({ stamps }: Listing, at: number): number => stamps[at * stampLength + 1] as number;
export const inodeAt = ({ stamps }: Listing, at: number): number => stamps[at * stampLength + 2] as number;
export const changeTimeAt = ({ stamps }: Listing, at: number): number => stamps[at * stampLength + 3] as number;

/** Has the next snapshot look at that entry again. */
export function forgetChangeTime({ stamps }: Listing, at: number): void {
  stamps[at * stampLength + 3] = Number.NaN;
}

/** A listing as it grows. */
export class Columns {
  readonly paths: string[] = [];
  readonly kinds: Kind[] = [];
  readonly folders = new Map<string, readonly [number, number]>();
  stamps: Float64Array;

  constructor(expected: number) {
    this.stamps = new Float64Array((expected + 1000) * stampLength);
  }

  push(path: string, kind: Kind, stamp: readonly number[]): void {
    this.#makeRoom(1);
    this.stamps.set(stamp, this.paths.length * stampLength);
    this.paths.push(path);
    this.kinds.push(kind);
  }

  /** Adds these files of another listing, as they are there. */
  takeOver({ paths, stamps }: Listing, first: number, end: number): void {
    this.#makeRoom(end - first);
    this.stamps.set(stamps.subarray(first * stampLength, end * stampLength), this.paths.length * stampLength);
    for (let at = first; at < end; at++) {
      this.paths.push(paths[at] as string);
      this.kinds.push("file");
    }
  }

  #makeRoom(more: number): void {
    const [needed, full] = [(this.paths.length + more) * stampLength, this.stamps];
    if (needed <= full.length) return;
    this.stamps = new Float64Array(needed * 2);
    this.stamps.set(full);
  }

  done(): Listing {
    const { paths, kinds, folders } = this;
    return { paths, kinds, folders, stamps: this.stamps.subarray(0, paths.length * stampLength) };
  }
}
