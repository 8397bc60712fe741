import { randomUUID } from "node:crypto";
import { mkdir, open, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { decode, encode, type Segment } from "./segment.js";

const noticeName = "forgotten";

const whenAbsent =
  <Value>(value: Value) =>
  (error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error;
    return value;
  };

/** The index's folder. Several processes use it with no lock: any set of whole files is a true, if partial, index. */
export class Files {
  constructor(private readonly folder: string) {}

  async names(): Promise<string[]> {
    return (await readdir(this.folder).catch(whenAbsent([]))).filter((name) => name.endsWith(".words"));
  }

  /** Undefined for a file that is gone, damaged or unfinished. */
  read(name: string): Promise<Segment | undefined> {
    return readFile(join(this.folder, name))
      .then(decode)
      .catch(() => undefined);
  }

  async write(segment: Segment): Promise<string> {
    const name = `${randomUUID()}.words`;
    await this.#put(name, encode(segment));
    return name;
  }

  remove(name: string): Promise<void> {
    return rm(join(this.folder, name), { force: true });
  }

  /** Changes whenever tasks are forgotten, so that other processes do not save their words. Their ids follow a space each. */
  notice(): Promise<string> {
    return readFile(join(this.folder, noticeName), "utf8").catch(whenAbsent(""));
  }

  async giveNotice(ids: readonly string[]): Promise<void> {
    // Where no index could ever be saved, there is nothing to forget.
    await this.#put(noticeName, [randomUUID(), ...ids].join(" ")).catch(
      async (thrown) => (await this.names()).length > 0 && Promise.reject(thrown),
    );
  }

  /** So that a power cut brings no removed file back. */
  async sync(): Promise<void> {
    const handle = await open(this.folder).catch(whenAbsent(undefined));
    await handle?.sync().finally(() => handle.close());
  }

  async #put(name: string, content: string | Buffer): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await writeFile(join(this.folder, name), content, { mode: 0o600 });
  }
}
