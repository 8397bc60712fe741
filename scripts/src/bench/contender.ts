export interface Setting {
  /** The mock's base URL. */
  readonly url: string;
  /** An empty folder for the contender's store. */
  readonly folder: string;
  /** Holds `notes.txt`, which the tool reads. */
  readonly workspace: string;
  readonly concurrency: number;
  /** An empty PostgreSQL database, for a contender that keeps its store there. */
  readonly databaseUrl?: string | undefined;
  /** The process id of that database's server, which does no other work. */
  readonly serverPid?: number | undefined;
}

export interface Contender {
  /** Runs one standard task to its end, and throws if it did not complete. */
  runTask(): Promise<void>;
  close(): Promise<void>;
}

/** What a contender's module exports. */
export type Start = (setting: Setting) => Promise<Contender>;

export interface Measured {
  /** All that ran, the warm-up included. */
  readonly tasks: number;
  readonly tasksPerSecond: number;
  readonly cpuMsPerTask: number;
  readonly firstTaskMs: number;
  readonly peakMegabytes: number;
  /** The two above are of the contender's own process. These are its database server's. */
  readonly serverCpuMsPerTask: number;
  readonly serverMegabytes: number;
}
