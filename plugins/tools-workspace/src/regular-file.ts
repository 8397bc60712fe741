import { closeSync, constants, fstatSync, lstatSync, openSync, readSync, realpathSync, type Stats } from "node:fs";

/** Its message follows the file's name in a failed result. */
export class FileProblem extends Error {}

export interface OpenFile {
  readonly fd: number;
  readonly stats: Stats;
}

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

export function requireRegular(stats: Stats): void {
  if (stats.isFile()) return;
  if (stats.isDirectory()) throw new FileProblem("is a folder. Name a file; search lists those in a folder.");
  if (stats.isSymbolicLink()) throw moved();
  const kind = stats.isFIFO() ? "named pipe" : stats.isSocket() ? "socket" : "device";
  throw new FileProblem(`is a ${kind}, not a regular file.`);
}

const moved = () => new FileProblem("was replaced or moved during the call. Try again.");

/** macOS gives a path back in the letter case and Unicode form that it has on disk. */
const spelling = (path: string) => (process.platform === "darwin" ? path.normalize().toLowerCase() : path);

/** The gates checked a path with no symlink in it. Another task may have put one there since. */
export function requireNoSymlink(path: string): void {
  if (spelling(realpathSync.native(path)) !== spelling(path)) throw moved();
}

/** Follows no symlink in the last place, and does not wait for a pipe's writer. */
export const readFlags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** Opens a real path for reading. The caller closes it. */
export function openRegular(path: string): OpenFile {
  // Merely opening a pipe or a device has effects, so look first.
  requireRegular(lstatSync(path));
  const fd = openSync(path, readFlags);
  try {
    const stats = fstatSync(fd);
    requireRegular(stats);
    requireNoSymlink(path);
    return { fd, stats };
  } catch (error) {
    closeSync(fd);
    throw error;
  }
}

export function readAt(fd: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(Math.max(0, length));
  let filled = 0;
  while (filled < buffer.length) {
    const read = readSync(fd, buffer, filled, buffer.length - filled, position + filled);
    if (read === 0) break;
    filled += read;
  }
  return buffer.subarray(0, filled);
}

export function withRegular<Result>(path: string, use: (file: OpenFile) => Result): Result {
  const file = openRegular(path);
  try {
    return use(file);
  } finally {
    closeSync(file.fd);
  }
}

/** The first `maxBytes` of a regular file at a real path. */
export const readHead = (path: string, maxBytes: number): { bytes: Buffer; stats: Stats } =>
  withRegular(path, ({ fd, stats }) => ({ bytes: readAt(fd, 0, Math.min(stats.size, maxBytes)), stats }));
