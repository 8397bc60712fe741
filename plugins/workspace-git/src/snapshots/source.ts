import type { Host, Place } from "@docket-agent/core";
import type { Git } from "../git.js";
import type { Store } from "./store.js";

/** A workspace and its snapshots, for one piece of work. */
export interface Source extends Pick<Host, "isEnvFile"> {
  readonly place: Place;
  readonly store: Store;
  readonly git: Git;
  readonly signal: AbortSignal | undefined;
}
