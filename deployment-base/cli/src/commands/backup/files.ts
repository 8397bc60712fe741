import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import type { FileHandle } from "node:fs/promises";
import { Readable } from "node:stream";
import { promisify } from "node:util";

/** Paths in a backup have a character for each byte. */
export const bytesOf = (path: string): Buffer => Buffer.from(path, "latin1");
export const shown = (path: string): string => bytesOf(path).toString();
export const within = (folder: string, path: string): Buffer =>
  Buffer.concat([Buffer.from(`${folder}/`), bytesOf(path)]);

/** Several at once. It settles only when none is still under way. */
export async function inParallel<Item>(items: readonly Item[], use: (item: Item) => Promise<unknown>): Promise<void> {
  const failures: unknown[] = [];
  const attempt = async (item: Item) =>
    void (failures.length > 0 || (await use(item).catch((thrown) => failures.push(thrown))));
  await Readable.from(items).forEach(attempt, { concurrency: 16 });
  if (failures.length > 0) throw failures[0];
}

export async function withFile<T>(file: Promise<FileHandle>, use: (handle: FileHandle) => Promise<T>): Promise<T> {
  const handle = await file;
  return use(handle).finally(() => handle.close());
}

/** Reads a file to its end, into `copy` if there is one. */
export async function digestOf(source: FileHandle, copy?: FileHandle): Promise<{ bytes: number; sha256: string }> {
  const digest = createHash("sha256");
  let bytes = 0;
  // Most files are small, so the buffer starts small.
  for (let buffer = Buffer.allocUnsafe(16 * 1024); ; ) {
    const { bytesRead } = await source.read(buffer);
    if (bytesRead === 0) break;
    digest.update(buffer.subarray(0, bytesRead));
    await copy?.appendFile(buffer.subarray(0, bytesRead));
    bytes += bytesRead;
    if (bytesRead === buffer.length && buffer.length < 2 ** 20) buffer = Buffer.allocUnsafe(8 * buffer.length);
  }
  return { bytes, sha256: digest.digest("hex") };
}

/** Flushes the folder's whole file system, which takes a fraction of the time that syncing each file would. */
export const flush = (folder: string): Promise<unknown> =>
  promisify(execFile)("sync", process.platform === "linux" ? ["-f", folder] : []);
