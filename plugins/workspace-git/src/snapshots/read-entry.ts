import { hash, randomUUID } from "node:crypto";
import { closeSync, constants, existsSync, fstatSync, openSync, readFileSync, readlinkSync } from "node:fs";
import { copyFile, link, mkdir, rename } from "node:fs/promises";
import { join } from "node:path";
import { sync } from "../disk.js";
import { treeName } from "./entry.js";
import { forgetChangeTime, type Listing, modeAt, sizeAt } from "./listing.js";
import type { Roots } from "./roots.js";
import { addition, type Command, deletion, type Store } from "./store.js";

/** Reads one entry. One that has gone since the walk is left out, and one that this user cannot read is unsaved. */
export async function commandsFor(listing: Listing, at: number, roots: Roots, store: Store): Promise<Command[]> {
  const [path, kind] = [listing.paths[at] as string, listing.kinds[at] ?? "file"];
  const name = treeName(path, kind, modeAt(listing, at));
  const stamp = () => Buffer.from(`${roots.stats(path)?.size} ${roots.stats(path)?.mtimeMs}`);
  try {
    if (kind === "file") return addition(name, readRegular(roots.onDisk(path)));
    if (kind === "link") return addition(name, readlinkSync(roots.onDisk(path), "buffer"));
    if (kind === "kept") return addition(name, Buffer.from(await keep(path, sizeAt(listing, at), roots, store)));
    if (kind === "rebuilt")
      return addition(name, Buffer.from(`${roots.stats(path)?.ino} ${roots.stats(path)?.birthtimeMs}`));
    return addition(name, kind === "unsaved" ? stamp() : Buffer.alloc(0));
  } catch (error) {
    const { code = "" } = error as NodeJS.ErrnoException;
    if (!["ENOENT", "ENOTDIR", "ELOOP", "EINVAL", "EACCES"].includes(code)) throw error;
    forgetChangeTime(listing, at);
    if (code !== "EACCES") return [deletion(name)];
    listing.kinds[at] = "unsaved";
    return [deletion(name), ...addition(treeName(path, "unsaved", modeAt(listing, at)), stamp())];
  }
}

/** A command of another step may have put a link or a pipe there since the walk. */
function readRegular(file: string | Buffer): Buffer {
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    if (!fstatSync(descriptor).isFile()) throw Object.assign(new Error("It is no longer a file."), { code: "EINVAL" });
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export const keptFile = (store: Store, name: string): string => join(store.folder, "kept", name);

/** Git names such a file after its content, so one copy serves every snapshot. */
async function keep(path: string, size: number, roots: Roots, store: Store): Promise<string> {
  const name = hash("sha256", `${path.slice(path.lastIndexOf("/objects/"))} ${size}`);
  const file = keptFile(store, name);
  if (existsSync(file)) return name;
  await mkdir(join(store.folder, "kept"), { recursive: true });
  await link(roots.onDisk(path), file).catch(async () => {
    const draft = `${file}.${randomUUID()}`;
    await copyFile(roots.onDisk(path), draft, constants.COPYFILE_FICLONE);
    await sync(draft);
    await rename(draft, file);
  });
  return name;
}
