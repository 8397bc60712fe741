import type { Family } from "./programs.js";

/** What a check's command leads to, by the files as they were before the task. Paths are relative to the workspace. */
export interface Reach {
  runsTests: boolean;
  /** It says so, as `sbt test` does, or runs a program that is known for it. `docker build` only might run some. */
  asksForTests: boolean;
  /** It runs a compiler or a linter. */
  lints: boolean;
  /** It runs a program that is itself the work, as `python script.py` does. */
  runsWork: boolean;
  /** A script of the project's holds conditions of its own, such as a `grep -q`. */
  asserts: boolean;
  /** It runs something that could not be followed, so every test and every setting counts. */
  isOpaque: boolean;
  /** It may make files that a later check needs. */
  builds: boolean;
  /** It names a place by its absolute path, or runs elsewhere, so in a copy it might still test the real workspace. */
  leavesWorkspace: boolean;
  readonly families: Set<Family>;
  /** The names of the programs that it runs, without those that only look at files. */
  readonly tools: Set<string>;
  /** The folders that its commands run in. */
  readonly folders: Set<string>;
  /** Every word of every command that it runs. */
  readonly words: Set<string>;
  /** Those words as paths. */
  readonly named: Set<string>;
  /** Files that drive the check. */
  readonly scripts: Set<string>;
  /** Files that it runs, and that hold assertions. */
  readonly tests: Set<string>;
  /** Files that it compares output with. */
  readonly expected: Set<string>;
  /** The names of the scripts that it would run, by the path of their package.json. */
  readonly packageScripts: Map<string, Set<string>>;
}

export const emptyReach = (): Reach => ({
  runsTests: false,
  asksForTests: false,
  lints: false,
  runsWork: false,
  asserts: false,
  isOpaque: false,
  builds: false,
  leavesWorkspace: false,
  families: new Set(),
  tools: new Set(),
  folders: new Set(),
  words: new Set(),
  named: new Set(),
  scripts: new Set(),
  tests: new Set(),
  expected: new Set(),
  packageScripts: new Map(),
});
