import { closeSync, existsSync, fsyncSync, openSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname } from "node:path";
import { textAt } from "../paths.js";

/*
 * Lets the host after a crash know that an interrupted command had not used its grants. The note is written as a command
 * starts, and is gone from the disk before any connection is let through. So losing it only leaves a doubt.
 */

/** `admittedAt` is when the scope last opened a connection. */
export function writeNote(file: string, admittedAt: number): void {
  writeFileSync(file, `${hostname()} ${process.pid} ${admittedAt} ${Date.now()}\n`);
}

export function withdrawNote(file: string): void {
  if (!existsSync(file)) return;
  rmSync(file);
  const folder = openSync(dirname(file), "r");
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}

/** A host that is only paused may yet let a connection through. */
function hasEnded(pid: number): boolean {
  try {
    return pid === process.pid || !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/** Whether a command began on this machine since that time, and none has opened a connection since then. */
export function wasOffline(file: string, since: number): boolean {
  const [, machine, pid, admittedAt, startedAt] = /^(\S+) (\d+) (\d+) (\d+)\n$/.exec(textAt(file)) ?? [];
  return machine === hostname() && Number(admittedAt) < since && Number(startedAt) >= since && hasEnded(Number(pid));
}
