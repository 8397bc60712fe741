import { createHash } from "node:crypto";
import { dirname, join } from "node:path";
import { damaged, failure, type LedgerPath, missing, pathOf, Refusal, stopped } from "../faults.js";
import { type Access, type Disk, errnoOf, tolerate } from "./disk.js";
import { fileRule, type Kind, type Rule } from "./file-rule.js";
import { asideFolder, type FileRef, type HashedFolder, incomingName } from "./layout.js";
import { mountWithLocalLocks } from "./mounts.js";
import { OpenFile } from "./open-file.js";

export type Chunks = Iterable<Buffer> | AsyncIterable<Buffer>;

const writeBytes = 512 * 1024;

/** A ledger's folder. Every file is opened through it, so none escapes the file rule or stays open after `close`. */
export class Folder {
  readonly #open = new Set<OpenFile>();
  readonly #unsynced = new Set<string>();

  constructor(
    readonly disk: Disk,
    readonly root: string,
    readonly rule: Rule = fileRule,
  ) {}

  place(name: string): LedgerPath {
    return { root: this.root, name };
  }

  async open(name: string, access: Access = "read", kind: Kind = "regular file"): Promise<OpenFile> {
    const place = this.place(name);
    const handle = await this.disk.open(pathOf(place), access).catch((thrown) => this.#explain(place, kind, thrown));
    const status = handle.status();
    const file = new OpenFile(this.root, name, handle, status.size);
    this.#open.add(file);
    try {
      this.rule(place, kind, status, this.disk.user());
    } catch (thrown) {
      await this.release(file);
      throw thrown;
    }
    return file;
  }

  async #explain(place: LedgerPath, kind: Kind, thrown: unknown): Promise<never> {
    const errno = errnoOf(thrown) ?? "";
    if (errno === "ENOENT" || errno === "ENOTDIR") throw missing(place);
    if (errno === "EIO") throw damaged(place, "the disk cannot open it (EIO)");
    if (errno === "EROFS") throw stopped(this.root, thrown);
    const status = await this.disk.status(pathOf(place)).catch(() => undefined);
    if (status) this.rule(place, kind, status, this.disk.user());
    if (errno !== "EACCES" && errno !== "EPERM") throw thrown;
    const advice = `Check that user ${this.disk.user().uid} owns it and may enter every folder above it.`;
    throw new Refusal("ledger_unsafe", place, `cannot be opened: permission denied (${errno})`, advice);
  }

  /** Opens a file for as long as `use` takes. */
  async with<T>(name: string, use: (file: OpenFile) => Promise<T>, access?: Access, kind?: Kind): Promise<T> {
    const file = await this.open(name, access, kind);
    return use(file).finally(() => this.release(file));
  }

  read(name: string): Promise<Buffer> {
    return this.with(name, (file) => file.read(0, file.size));
  }

  /** The names in a directory, relative to the root, once it has passed the rule. Undefined when it is absent. */
  list(directory: string): Promise<string[] | undefined> {
    const names = async (file: OpenFile) => (await this.disk.list(pathOf(file))).map((name) => join(directory, name));
    return this.with(directory, names, "read", "directory").catch(tolerate("ledger_missing"));
  }

  /** Writes a file under the name that `nameOf` gives its hash. The name is durable after `syncDirectories`. */
  async #write(directory: string, chunks: Chunks, nameOf: (hash: string) => string): Promise<FileRef> {
    const incoming = join(directory, incomingName);
    const made = await this.disk.makeDirectory(join(this.root, directory)).then(() => true, tolerate("EEXIST"));
    if (made) this.#unsynced.add(".");
    await this.remove(incoming);
    const ref = await this.with(incoming, (file) => fill(file, chunks), "create");
    await this.disk.rename(join(this.root, incoming), join(this.root, nameOf(ref.hash)));
    this.#unsynced.add(directory);
    return ref;
  }

  async replace(name: string, chunks: Chunks): Promise<void> {
    await this.#write(dirname(name), chunks, () => name);
  }

  publish(directory: HashedFolder, chunks: Chunks): Promise<FileRef> {
    return this.#write(directory, chunks, (hash) => `${directory}/${hash}`);
  }

  /** Keeps bytes that came from the file `name` in a folder that is never cleaned up, and returns their path. */
  async setAside(name: string, bytes: Buffer): Promise<string> {
    const nameOf = (hash: string) => `${asideFolder}/${name.replace("/", "-")}.${hash.slice(0, 12)}`;
    const { hash } = await this.#write(asideFolder, [bytes], nameOf);
    await this.syncDirectories();
    return join(this.root, nameOf(hash));
  }

  /** Makes the names of all files written so far durable, and those in the directories that are given. */
  async syncDirectories(...directories: string[]): Promise<void> {
    const due = new Set([...this.#unsynced, ...directories]);
    this.#unsynced.clear();
    for (const directory of due) await this.with(directory, (file) => file.handle.sync(), "read", "directory");
  }

  /** Throws if an open file has been deleted or moved, or another has been put in its place. */
  async checkInPlace(file: OpenFile): Promise<void> {
    const found = await this.disk.status(pathOf(file)).catch(tolerate("ENOENT", "ENOTDIR"));
    if (found?.inode === file.handle.status().inode) return;
    const advice = "Start Docket again: it checks what is there now, and says what to do if that is not whole.";
    throw new Refusal("ledger_missing", file, "was deleted, moved or replaced while it was in use", advice);
  }

  async remove(name: string): Promise<void> {
    await this.disk.remove(join(this.root, name)).catch(tolerate("ENOENT"));
  }

  async checkLocksHold(): Promise<void> {
    const table = this.disk.mounts?.();
    const mount = table && mountWithLocalLocks(table, await this.disk.realPath(this.root));
    if (!mount) return;
    const advice =
      "Two machines could write to it at once. Set ledger.path to a folder on a local disk and move the ledger there, " +
      "mount it with locks on the server, or use the postgres store. Nothing was changed.";
    throw new Refusal("ledger_unsafe", this.place("."), `is on ${mount}, so no other machine sees its lock`, advice);
  }

  /** Takes the one writer's lock, which ends with the file's handle or with the process. */
  async lock(file: OpenFile): Promise<OpenFile> {
    if (await file.handle.tryLock()) return file;
    throw failure("ledger_locked", `Another process is writing to the ledger in ${this.root}. Stop it and try again.`);
  }

  async release(file: OpenFile): Promise<void> {
    if (this.#open.delete(file)) await file.handle.close();
  }

  /** Closes every open file but those given. */
  async close(keep: readonly OpenFile[] = []): Promise<void> {
    await Promise.all([...this.#open].filter((file) => !keep.includes(file)).map((file) => this.release(file)));
  }
}

/** Joins small chunks and splits large ones, so that there are few writes and no long turn of the event loop. */
async function* inWriteSizes(chunks: Chunks): AsyncGenerator<Buffer> {
  let pending: Buffer[] = [];
  let pendingBytes = 0;
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += writeBytes) {
      const slice = chunk.subarray(at, at + writeBytes);
      pending.push(slice);
      pendingBytes += slice.length;
      if (pendingBytes < writeBytes) continue;
      yield Buffer.concat(pending);
      [pending, pendingBytes] = [[], 0];
    }
  }
  yield Buffer.concat(pending);
}

async function fill({ handle }: OpenFile, chunks: Chunks): Promise<FileRef> {
  const hash = createHash("sha256");
  let size = 0;
  for await (const bytes of inWriteSizes(chunks)) {
    hash.update(bytes);
    await handle.write(bytes, size);
    size += bytes.length;
  }
  await handle.sync();
  return { hash: hash.digest("hex"), size };
}
