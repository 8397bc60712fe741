import { randomUUID } from "node:crypto";
import {
  closeSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readdirSync,
  realpathSync,
  statSync,
  writeSync,
} from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Host } from "@docket-agent/core";
import { writeWhole } from "@docket-agent/kit/write-whole";
import * as z from "zod";
import type { AgentConfig } from "./config.js";
import { clearWay, digestOf, secretsIn, textAt, textOfCopy, writeBack } from "./login.js";

export interface About {
  readonly name: string;
  readonly config: AgentConfig;
  readonly host: Host;
}

/** A conversation can be taken up for this long. */
const keptMs = 14 * 86_400_000;
const loginPollMs = 500;

const memory = z.object({
  sessionId: z.string().optional(),
  /** A turn began and did not end. */
  isUnderWay: z.boolean().default(false),
  /** The session's cost, as far as the host has been told of it. */
  costUsd: z.number().default(0),
  /** By name, the digest of each of the user's login files as the copy knows it. */
  logins: z.record(z.string(), z.string()).default({}),
});
type Memory = z.output<typeof memory>;

const rootOf = (host: Host) => join(host.home, "worktrees", "agents");
const remove = (folder: string) => rm(folder, { recursive: true, force: true });

async function prune(root: string): Promise<void> {
  const now = Date.now();
  for (const folder of readdirSync(root).map((name) => join(root, name))) {
    if ((statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? now) < now - keptMs) await remove(folder);
  }
}

/** An agent keeps its own record of a task, in a home whose name begins with the task's id. */
export async function removeHomes(host: Host, tasks: readonly string[]): Promise<void> {
  const [root, ids] = [rootOf(host), new Set(tasks)];
  for (const name of await readdir(root).catch(() => [])) {
    if (ids.has(name.replace(/-.*/, ""))) await remove(join(root, name));
  }
}

/** The private home of one conversation. What Docket remembers of that lies beside it, out of the agent's reach. */
export class Home {
  readonly path: string;
  memory: Memory;
  readonly #folder: string;
  readonly #about: About;
  readonly #isKept: boolean;
  /** Held open, since by its path a copy may since have become a link. */
  readonly #copies = new Map<string, number>();
  readonly #timer: NodeJS.Timeout;

  constructor(about: About, key: string | undefined) {
    const { name, config, host } = about;
    const root = rootOf(host);
    const folder = join(root, `${key ?? randomUUID()}-${name}`);
    mkdirSync(join(folder, "home"), { recursive: true, mode: 0o700 });
    this.#about = about;
    this.#isKept = key !== undefined;
    this.#folder = realpathSync.native(folder);
    this.path = join(this.#folder, "home");
    this.memory = memory.parse(JSON.parse(textAt(join(folder, "memory.json")) ?? "{}"));
    // A host that died has left its copies.
    this.syncLogins();
    const logins: Memory["logins"] = {};
    for (const file of [...config.login, ...config.settings]) {
      clearWay(this.path, file);
      const text = textAt(join(homedir(), file));
      if (text === undefined) continue;
      const copy = openSync(join(this.path, file), "wx", 0o600);
      this.#copies.set(file, copy);
      writeSync(copy, text);
      this.#keepSecrets(text);
      if (config.login.includes(file)) logins[file] = digestOf(text);
    }
    this.remember({ logins });
    this.#timer = setInterval(() => this.syncLogins(), loginPollMs);
    if (this.memory.sessionId !== undefined) return;
    prune(root).catch(({ message }: Error) => host.log.warn(`An agent's old home was not removed. ${message}`));
  }

  remember(change: Partial<Memory>): void {
    this.memory = { ...this.memory, ...change };
    writeWhole(join(this.#folder, "memory.json"), JSON.stringify(this.memory), { flush: this.#isKept });
  }

  /** Once the agent has ended. No login stays behind. */
  async close(): Promise<void> {
    const { login, settings } = this.#about.config;
    clearInterval(this.#timer);
    this.syncLogins();
    for (const copy of this.#copies.values()) closeSync(copy);
    for (const file of [...login, ...settings]) clearWay(this.path, file);
    if (!this.#isKept) await remove(this.#folder);
  }

  #keepSecrets(text: string): void {
    for (const [name, value] of secretsIn(text)) this.#about.host.keepSecret(name, value);
  }

  /** Passes refreshed tokens on, whoever has refreshed them, and has the host mask them. */
  syncLogins(): void {
    for (const [file, given] of Object.entries(this.memory.logins)) {
      try {
        const [own, copy] = [join(homedir(), file), join(this.path, file)];
        const text = writeBack(own, copy, given) ?? this.#renewCopy(file, given);
        for (const each of [text, textOfCopy(copy)]) this.#keepSecrets(each ?? "");
        if (text !== undefined) this.remember({ logins: { ...this.memory.logins, [file]: digestOf(text) } });
      } catch (thrown) {
        this.#about.host.log.warn(`A refreshed login was not passed on for ~/${file}. ${(thrown as Error).message}`);
      }
    }
  }

  /** With a token that the user or another turn has spent, the agent could sign them all out. */
  #renewCopy(file: string, given: string): string | undefined {
    const [text, copy] = [textAt(join(homedir(), file)), this.#copies.get(file)];
    if (text === undefined || copy === undefined || digestOf(text) === given) return undefined;
    // One that the agent has replaced is its own, and older than the user's.
    if (fstatSync(copy).nlink === 0) return undefined;
    ftruncateSync(copy, writeSync(copy, text, 0));
    return text;
  }
}
