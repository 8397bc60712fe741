import type { Host, ServiceContext } from "@docket-agent/core";
import type { Forge } from "./api/forge.js";
import type { Repository } from "./config.js";

/** What the work on one repository needs. */
export interface Parts {
  readonly host: Host;
  readonly context: ServiceContext;
  readonly project: string;
  readonly repository: Repository;
  readonly forge: Forge;
  /** For one request. */
  readonly timeoutMs: number;
  /** Fires when the host closes. */
  readonly signal: AbortSignal;
}
