import { mkdtemp, open, rm } from "node:fs/promises";

/** Waits until a file or a folder's entries would outlast a power cut. */
export async function sync(path: string | Buffer): Promise<void> {
  const handle = await open(path);
  await handle.sync().finally(() => handle.close());
}

/** Gives `use` a private folder whose path begins with `prefix`, and then removes it. */
export async function withScratch<T>(prefix: string, use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(prefix);
  return use(folder).finally(() => rm(folder, { recursive: true, force: true }));
}
