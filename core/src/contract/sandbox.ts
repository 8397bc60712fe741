/** What one command may reach. All paths are absolute, and may not exist. */
export interface Confinement {
  /** The folder that the command starts in. */
  readonly workspace: string;
  /** The files and folders that it may change, beside a temporary folder of its own. */
  readonly writable: readonly string[];
  /** Inside `writable`, and still not to be changed or made: files that later run outside the sandbox. */
  readonly readOnly: readonly string[];
  /** What the task was granted to read. Without it, most of the user's home is closed. */
  readonly readable?: readonly string[] | undefined;
  /** The checks that the operator wrote. The programs that they name may be read, wherever they are installed. */
  readonly checks?: readonly string[] | undefined;
  /** Not to be read or connected to. The sandbox adds the user's usual credential files. */
  readonly hidden: readonly string[];
  /** By real path, the text that it may be shown in place of a file in `hidden`. */
  readonly standIns?: Readonly<Record<string, string>> | undefined;
  /** The hosts that it may reach, as `name`, `*.name` or either with `:port`. Empty means no network. */
  readonly network: readonly string[];
  /** Those of `network` that only serve downloads. A connection to one need not count for `hasConnected`. */
  readonly downloadHosts?: readonly string[] | undefined;
  /** The folders in `writable` that hold a git repository. Where it is absent, the sandbox must look for them. */
  readonly repositories?: readonly string[] | undefined;
  /** Commands with one scope share their temporary files, caches and loopback. It means nothing else. See `scopes`. */
  readonly scope?: string | undefined;
  /** The program and arguments that go before the command's text. Absent for `/bin/sh -c`. */
  readonly shell?: readonly string[] | undefined;
  /** Beside `writable`, it may change what the project has git ignore, such as build output. */
  readonly mayWriteIgnored?: boolean | undefined;
  /** The workspace is in `root`, a copy of `original`. The command must see it at that path, and start there. */
  readonly copy?: { readonly root: string; readonly original: string } | undefined;
  /** It stays up beside other commands until the host ends it. */
  readonly isService?: boolean | undefined;
}

export interface ConfinedCommand {
  /** The program and its arguments. The host starts it in the workspace, and ends its whole process group. */
  readonly argv: readonly string[];
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Given a failed command's output, perhaps after `release`: what was kept from it, and the grant that would help. */
  explain?: ((output: string) => string | undefined) | undefined;
  /** Called once the command has ended. */
  release(): Promise<void>;
}

/** What a sandbox keeps between commands. A scope begins with the first command that names it. */
export interface SandboxScopes {
  /** The scopes that have files here, those of earlier hosts included. */
  list(): readonly string[];
  /** Whether that TCP port takes connections in the scope. Undefined where scopes share the host's loopback. */
  listens(scope: string, port: number): Promise<boolean | undefined>;
  /** Whether a file that it keeps last changed between these times, in epoch milliseconds. */
  wasWritten?(scope: string, from: number, to: number): Promise<boolean>;
  /** False only if it has opened no connection to a granted host since that time, in epoch milliseconds. It is asked after a crash too. */
  hasConnected?(scope: string, since: number): Promise<boolean>;
  /** No command runs in it for now, so its processes end and its files stay. The host's death must do the same. */
  pause(scope: string): Promise<void>;
  /** Removes all of it. The scope may be unknown. */
  end(scope: string): Promise<void>;
}

/** How much of something, such as memory, a confined command may use. `text` is for the operator. */
export interface ResourceLimit {
  readonly resource: string;
  /** `off` is the operator's choice. `unsupported` means that it cannot be enforced on this machine. */
  readonly status: "held" | "off" | "unsupported";
  readonly text: string;
}

/** The means of confinement. Which commands must be confined is for the gates to say. */
export interface Sandbox {
  readonly id: string;
  /** Why it cannot work on this machine, and what to install; nothing if it can. Asked once, at the first need. */
  unavailable(): string | undefined;
  /** The real paths that it hides from commands. The host keeps them from every other tool too. */
  hidden?(): readonly string[];
  /** `env` is already free of secrets that were not granted. A throw fails the call: it never runs unconfined. */
  confine(command: string, limits: Confinement, env: ConfinedCommand["env"]): Promise<ConfinedCommand>;
  /** What `docket doctor` says of the limits that keep one command from exhausting the machine. */
  resourceLimits?(): Promise<readonly ResourceLimit[]>;
  /** It honours `Confinement.copy`. */
  readonly showsCopies?: boolean | undefined;
  /** Without it, each command stands alone, and a service is reached only if it listens on the host's loopback. */
  readonly scopes?: SandboxScopes | undefined;
}
