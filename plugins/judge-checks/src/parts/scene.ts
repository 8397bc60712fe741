import type { FileChange } from "@docket-agent/core";
import type { Reach } from "../commands/reach.js";
import type { Files } from "../files.js";

/** What a file's role depends on. */
export interface Scene {
  readonly reach: Reach;
  readonly files: Files;
  readonly changed: readonly FileChange[];
}
