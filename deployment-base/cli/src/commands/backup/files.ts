import { createHash } from "node:crypto";
import { type FileHandle, open } from "node:fs/promises";
import { Readable } from "node:stream";

/** Paths in a backup have a character for each byte. */
export const bytesOf = (path: string): Buffer => Buffer.from(path, "latin1");
export const shown = (path: string): string => bytesOf(path).toString();
export const within = (folder: string, path: string): Buffer =>
  Buffer.concat([Buffer.from(`${folder}/`), bytesOf(path)]);

/** Several at once, so that their syncs overlap. It settles only when none is still under way. */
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
  for await (const chunk of source.createReadStream({ autoClose: false, highWaterMark: 256 * 1024 })) {
    digest.update(chunk);
    bytes += chunk.length;
    await copy?.appendFile(chunk);
  }
  return { bytes, sha256: digest.digest("hex") };
}

export const syncFolder = (folder: string | Buffer): Promise<void> => withFile(open(folder), (handle) => handle.sync());
