import { isUtf8 } from "node:buffer";
import {
  existsSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { entriesOf, isWithin } from "@docket-agent/kit/paths";

/** A project's real folder, and the folder of a copy of it. */
export interface Move {
  readonly from: string;
  readonly to: string;
}

/** The files in which installers write the project's own path: scripts, editable installs and their own records. */
export const namesPaths =
  /\/(\.?bin\/[^/]+|pyvenv\.cfg|site-packages\/([^/]+\.(pth|egg-link)|_+editable[^/]*\.py)|direct_url\.json|node_modules\/\.(modules\.yaml|pnpm-workspace-state[^/]*))$/;
const maxScriptBytes = 1_000_000;
/** Older kernels read no more of a script's first line. */
const maxShebang = 127;

/** The same place in the copy, for a path that leads into the project, be it by way of a link above it. */
export function movedPath(path: string, { from, to }: Move): string | undefined {
  if (isWithin(path, to)) return undefined;
  if (isWithin(path, from)) return to + path.slice(from.length);
  for (let folder = path; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(folder) && realpathSync.native(folder) === from) return to + path.slice(folder.length);
  }
  return undefined;
}

function movedText(text: string, move: Move): string {
  const literal = move.from.replace(/[^\w/]/g, "\\$&");
  const paths = new RegExp(`(?<![\\w.-])(${literal}(?=[/\\s'":;]|$)|/(?!/))[^\\s'":;]*`, "g");
  const moved = text.replace(paths, (path) => movedPath(path, move) ?? path);
  const [line = "", python = ""] = /^#!(.*\/python[\w.]*)$/m.exec(moved.split("\n", 1)[0] ?? "") ?? [];
  if (!isWithin(python, move.to) || (line.length <= maxShebang && !/\s/.test(python))) return moved;
  // What pip itself writes for such a path.
  return `#!/bin/sh\n'''exec' "${python}" "$0" "$@"\n' '''${moved.slice(line.length)}`;
}

/** A link into the project comes to lead into the copy, and one out of it still leads where it did. */
function relink(link: string, move: Move): void {
  const old = readlinkSync(link);
  const original = resolve(move.from, relative(move.to, dirname(link)), old);
  if (!old.startsWith("/") && isWithin(original, move.from)) return;
  const inside = movedPath(original, move);
  const target = inside ? relative(dirname(link), inside) || "." : original;
  if (target === old) return;
  rmSync(link);
  symlinkSync(target, link);
}

/** What a file that `namesPaths` should hold after the move. */
export function movedBytes(bytes: Buffer, move: Move): Buffer {
  const isText = bytes.length <= maxScriptBytes && !bytes.includes(0) && isUtf8(bytes);
  return isText ? Buffer.from(movedText(bytes.toString(), move)) : bytes;
}

/** A link's target once its copy is back in the project. `back` leads from the copy to the project. */
export const targetBack = (target: string, back: Move): string =>
  isWithin(target, back.from) ? back.to + target.slice(back.from.length) : target;

function rewrite(file: string, move: Move): void {
  const { size, mode } = lstatSync(file);
  if (size > maxScriptBytes) return;
  const bytes = readFileSync(file);
  const moved = movedBytes(bytes, move);
  if (moved.equals(bytes)) return;
  rmSync(file);
  writeFileSync(file, moved, { mode });
}

/**
 * Makes copied dependencies use the copy of the project, and not the original. With `linksOnly`, the copy will be
 * shown at the original's path, so that what its scripts say is right.
 */
export async function relocate(path: string, move: Move, linksOnly = false): Promise<void> {
  const folders = [path];
  for (const [count, folder] of folders.entries()) {
    if (count % 200 === 199) await setImmediate();
    for (const entry of entriesOf(folder)) {
      const inner = join(folder, entry.name);
      if (entry.isDirectory()) folders.push(inner);
      else if (entry.isSymbolicLink()) relink(inner, move);
      else if (!linksOnly && namesPaths.test(inner)) rewrite(inner, move);
    }
  }
}

/** Makes what was taken from a copy name the project. It lies at `path` for now, and will be at `place`. */
export function relocateBack(path: string, place: string, back: Move): void {
  const stats = lstatSync(path);
  if (stats.isDirectory())
    for (const { name } of entriesOf(path)) relocateBack(join(path, name), join(place, name), back);
  else if (stats.isSymbolicLink()) {
    const target = targetBack(readlinkSync(path), back);
    rmSync(path);
    symlinkSync(target, path);
  } else if (namesPaths.test(place)) rewrite(path, back);
}
