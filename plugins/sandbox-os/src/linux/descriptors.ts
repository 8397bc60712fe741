import { readdirSync } from "node:fs";
import { textAt } from "../paths.js";

const closeOnExec = 0o2000000;

function isPassedOn(descriptor: string): boolean {
  const flags = /^flags:\s*(\d+)/m.exec(textAt(`/proc/self/fdinfo/${descriptor}`))?.[1];
  return Number(descriptor) > 2 && flags !== undefined && (Number.parseInt(flags, 8) & closeOnExec) === 0;
}

/**
 * What goes before a program so that it gets none of the descriptors that this process was started with. An editor's
 * terminal or a lock in a script leaves some open, and one for a folder or a socket would lead out of the sandbox.
 */
export function withoutInherited(shell: string): string[] {
  const closings = readdirSync("/proc/self/fdinfo")
    .filter(isPassedOn)
    .map((descriptor) => `${descriptor}<&-`);
  // With -p, bash runs no file that a variable names.
  return closings.length > 0 ? [shell, "-pc", `exec "$@" ${closings.join(" ")}`, "sh"] : [];
}
