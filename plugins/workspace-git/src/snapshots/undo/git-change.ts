import type { Entry, Pair } from "../entry.js";
import type { Elsewhere } from "../other-worktrees.js";
import type { Entries } from "../refs.js";
import type { Store } from "../store.js";

/** One change to one git folder, while it is being taken back. */
export interface GitRevert {
  readonly folder: string;
  /** What the change did in the folder. */
  readonly pairs: readonly Pair[];
  readonly before: Entries;
  readonly after: Entries;
  /** The workspace as it is, which this turns into what it should be. */
  readonly target: Map<string, Entry>;
  readonly store: Store;
  readonly elsewhere: Elsewhere;
  /** An undo was cut off, so HEAD and its branch may be half-way. */
  readonly resuming: boolean;
  /** Gathers the refs that it leaves to another worktree. */
  readonly leftAlone: Set<string>;
}

export const plainFile = { kind: "file", mode: 0o644 } as const;
