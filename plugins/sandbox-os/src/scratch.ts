import { type ChildProcessByStdio, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, lstatSync, mkdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Writable } from "node:stream";
import { entriesOf } from "@docket-agent/kit/paths";
import { entryAt, realPath } from "./paths.js";
import { removeFolder, removeScript, systemEnvironment } from "./system.js";

/** Cleans up after the commands that are left once its input closes, which it does even if the host is killed. */
const cleanupScript = `trap '' HUP INT TERM
read -r _
for script in "$1"/*/cleanup; do (. "$script"); done
${removeScript}`;

/** A private folder, and what must end with it. */
class Folder {
  readonly #closers: (() => unknown)[] = [];

  constructor(readonly folder: string) {
    mkdirSync(folder, { mode: 0o700 });
  }

  /** For what lives in this process, and so ends with it. */
  onClose(close: () => unknown): void {
    this.#closers.push(close);
  }

  async close(): Promise<void> {
    await Promise.all(this.#closers.splice(0).map((close) => close()));
  }
}

/** An open scope's folder, with a process that outlives the host to remove it. */
export class ScopeScratch extends Folder {
  readonly #cleanup: ChildProcessByStdio<Writable, null, null>;
  readonly #ended: Promise<unknown>;
  #commands = 0;

  static async open(): Promise<ScopeScratch> {
    const folder = join(userFolder(), `${process.pid}-${randomBytes(4).toString("hex")}`);
    const cleanup = spawn("/bin/sh", ["-c", cleanupScript, "docket-sandbox", folder], {
      cwd: "/",
      env: systemEnvironment(),
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    await once(cleanup, "spawn");
    cleanup.unref();
    // If someone kills the cleanup process, the host must not crash.
    (cleanup.stdin as Socket).unref().on("error", () => {});
    return new ScopeScratch(folder, cleanup);
  }

  private constructor(folder: string, cleanup: ChildProcessByStdio<Writable, null, null>) {
    super(folder);
    this.#cleanup = cleanup;
    this.#ended = new Promise((resolve) => cleanup.once("exit", resolve));
  }

  forCommand(): Scratch {
    const name = `${this.#cleanup.pid}-${++this.#commands}`;
    return new Scratch(join(this.folder, name), name);
  }

  override async close(): Promise<void> {
    await super.close();
    this.#cleanup.ref();
    this.#cleanup.stdin.end();
    await this.#ended;
  }
}

/** One command's folder. Its name begins with the id of a process that lives while there is something to clean up. */
export class Scratch extends Folder {
  readonly script = join(this.folder, "cleanup");

  constructor(
    folder: string,
    readonly name: string,
  ) {
    super(folder);
  }

  /** Adds to `script`, which the platform runs on close. Add a line before making what it removes. */
  runAtCleanup(line: string): void {
    appendFileSync(this.script, `${line}\n`);
  }

  override async close(): Promise<void> {
    await super.close();
    await rm(this.folder, { recursive: true, force: true }).catch(() => removeFolder(this.folder));
  }
}

/** All of a user's commands share one parent folder, so that hiding it hides each from the others. */
export function userFolder(): string {
  const uid = process.geteuid?.();
  const folder = join(realPath(tmpdir()), `docket-sandbox-${uid}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const found = lstatSync(folder);
  if (found.isDirectory() && found.uid === uid && (found.mode & 0o077) === 0) return folder;
  throw new Error(`${folder} is not a private folder of this user. Remove it, or set TMPDIR to another place.`);
}

/** Another container may share the folder, and its processes cannot be seen from here. */
const abandonedAfterMs = 7 * 86_400_000;

/** Removes the folders that were left when a cleanup process died with its host. */
export async function removeAbandoned(): Promise<void> {
  const parent = userFolder();
  for (const { name } of entriesOf(parent)) {
    const isOld = Date.now() - (entryAt(join(parent, name))?.mtimeMs ?? 0) > abandonedAfterMs;
    if (isOld && !entryAt(`/proc/${Number.parseInt(name, 10)}`)) await removeFolder(join(parent, name));
  }
}
