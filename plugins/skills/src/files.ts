import { closeSync, constants, fstatSync, openSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { entriesOf, isWithin } from "@docket-agent/kit/paths";

const maxFileBytes = 900_000;
const maxListed = 100;
const utf8 = new TextDecoder("utf-8", { fatal: true });

/** The text of a file in a skill's folder, which is a real path. Its errors are worded for the worker. */
export function readInside(folder: string, path: string): string {
  const named = resolve(folder, path);
  const outside = new Error(`${path} leads outside the skill's folder.`);
  if (!isWithin(named, folder)) throw outside;
  let descriptor: number | undefined;
  try {
    const real = realpathSync.native(named);
    if (!isWithin(real, folder)) throw outside;
    // A named pipe must not hold the host up.
    descriptor = openSync(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const opened = fstatSync(descriptor);
    // A running command may have put a link on the way since the check above.
    if (realpathSync.native(real) !== real || statSync(real).ino !== opened.ino) throw outside;
    if (!opened.isFile()) throw new Error(`${path} is not a file.`);
    if (opened.size > maxFileBytes) throw new Error(`${path} is past the limit of ${maxFileBytes} bytes.`);
    const bytes = readFileSync(descriptor);
    if (bytes.includes(0)) throw new Error(`${path} is binary or UTF-16. Only UTF-8 text can be read.`);
    return utf8.decode(bytes);
  } catch (thrown) {
    const { code } = thrown as NodeJS.ErrnoException;
    if (code === undefined) throw thrown;
    if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`);
    throw new Error(code === "ENOENT" ? `The skill has no file ${path}.` : `${path} cannot be read (${code}).`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** A skill's files, nearest first, and no more than fit a reply. Links to folders are not followed. */
export function filesIn(folder: string): { paths: string[]; more: boolean } {
  const paths: string[] = [];
  const pending = [""];
  for (const inner of pending.values()) {
    for (const entry of entriesOf(join(folder, inner)).sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
      if (paths.length >= maxListed) return { paths, more: true };
      if (!entry.isDirectory()) paths.push(join(inner, entry.name));
      else if (pending.length < maxListed) pending.push(join(inner, entry.name));
    }
  }
  return { paths, more: false };
}
