import fs from "node:fs";
import { promisify } from "node:util";

export interface Status {
  readonly kind: "regular file" | "directory" | "symlink" | "special file";
  /** The permission bits, with setuid, setgid and sticky. */
  readonly mode: number;
  readonly uid: number;
  readonly gid: number;
  readonly size: number;
  readonly inode: number;
}

export interface User {
  readonly uid: number;
  /** Primary and supplementary. */
  readonly groups: readonly number[];
}

/** An open file or directory. Methods that end in `Now` block the event loop. */
export interface Handle {
  status(): Status;
  /** Short only at the end of the file. */
  read(offset: number, length: number): Promise<Buffer>;
  write(bytes: Buffer, offset: number): Promise<void>;
  writeNow(bytes: Buffer, offset: number): void;
  sync(): Promise<void>;
  syncData(): Promise<void>;
  syncDataNow(): void;
  chmod(mode: number): Promise<void>;
  /** Takes a kernel lock that ends with this handle. */
  tryLock(): Promise<boolean>;
  close(): Promise<void>;
}

export type Access = "read" | "write" | "create";

/** All that the store asks of a filesystem. Failures carry Node's error codes. */
export interface Disk {
  user(): User;
  /** Never follows a symlink in the last component. `create` makes a new file of mode 0600. */
  open(path: string, access: Access): Promise<Handle>;
  status(path: string): Promise<Status>;
  list(path: string): Promise<string[]>;
  makeDirectory(path: string): Promise<void>;
  /** The path with its symlinks resolved. */
  realPath(path: string): Promise<string>;
  rename(from: string, to: string): Promise<void>;
  remove(path: string): Promise<void>;
  /** The table of mounts, where the system has one in the form of Linux. */
  mounts?(): string;
}

const { O_RDONLY, O_RDWR, O_CREAT, O_EXCL, O_NOFOLLOW, O_NONBLOCK } = fs.constants;
const accessFlags = { read: O_RDONLY, write: O_RDWR, create: O_RDWR | O_CREAT | O_EXCL };
const open = promisify(fs.open);
const read = promisify(fs.read);
const write = promisify(fs.write);
const fsync = promisify(fs.fsync);
const fdatasync = promisify(fs.fdatasync);
const fchmod = promisify(fs.fchmod);
const close = promisify(fs.close);

const mountTable = "/proc/self/mountinfo";

/** A page of the index, or a short record. */
const maxInlineReadBytes = 16 * 1024;

function kindOf(stats: fs.Stats): Status["kind"] {
  if (stats.isFile()) return "regular file";
  if (stats.isDirectory()) return "directory";
  return stats.isSymbolicLink() ? "symlink" : "special file";
}

function statusOf(stats: fs.Stats): Status {
  const { uid, gid, size, ino } = stats;
  return { kind: kindOf(stats), mode: stats.mode & 0o7777, uid, gid, size, inode: ino };
}

function handleOf(descriptor: number): Handle {
  // A closed handle must fail, not reach whichever file is given its number next.
  let fd = descriptor;
  return {
    status: () => statusOf(fs.fstatSync(fd)),
    async read(offset, length) {
      const bytes = Buffer.allocUnsafe(length);
      let done = 0;
      while (done < length) {
        const bytesRead =
          length <= maxInlineReadBytes
            ? fs.readSync(fd, bytes, done, length - done, offset + done)
            : (await read(fd, bytes, done, length - done, offset + done)).bytesRead;
        if (bytesRead === 0) break;
        done += bytesRead;
      }
      return bytes.subarray(0, done);
    },
    async write(bytes, offset) {
      for (let done = 0; done < bytes.length; ) {
        done += (await write(fd, bytes, done, bytes.length - done, offset + done)).bytesWritten;
      }
    },
    writeNow(bytes, offset) {
      for (let done = 0; done < bytes.length; ) {
        done += fs.writeSync(fd, bytes, done, bytes.length - done, offset + done);
      }
    },
    sync: () => fsync(fd),
    syncData: () => fdatasync(fd),
    syncDataNow: () => fs.fdatasyncSync(fd),
    chmod: (mode) => fchmod(fd, mode),
    // Only a writer loads the native addon.
    tryLock: async () => (await import("fs-native-extensions")).tryLock(fd),
    close() {
      fd = -1;
      return close(descriptor);
    },
  };
}

/** Look-ups and small reads are synchronous, since they cost far less than a trip through the thread pool. */
export const realDisk: Disk = {
  user: () => ({ uid: process.geteuid?.() ?? -1, groups: process.getgroups?.() ?? [] }),
  async open(path, access) {
    // Without O_NONBLOCK, a named pipe in a file's place would hang the open.
    const flags = accessFlags[access] | O_NOFOLLOW | O_NONBLOCK;
    return handleOf(access === "create" ? await open(path, flags, 0o600) : fs.openSync(path, flags));
  },
  status: async (path) => statusOf(fs.lstatSync(path)),
  list: async (path) => fs.readdirSync(path),
  makeDirectory: (path) => fs.promises.mkdir(path, 0o700),
  realPath: (path) => fs.promises.realpath(path),
  rename: (from, to) => fs.promises.rename(from, to),
  remove: (path) => fs.promises.unlink(path),
  mounts: () => (fs.existsSync(mountTable) ? fs.readFileSync(mountTable, "utf8") : ""),
};

export const errnoOf = (thrown: unknown): string | undefined => (thrown as NodeJS.ErrnoException | undefined)?.code;

/** For `.catch`: the listed error codes give undefined, and all others are thrown on. */
export const tolerate =
  (...codes: string[]) =>
  (thrown: unknown): undefined => {
    if (!codes.includes(errnoOf(thrown) ?? "")) throw thrown;
  };
