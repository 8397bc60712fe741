import { basename, dirname } from "node:path";
import { setImmediate } from "node:timers/promises";

const sectorBytes = 512;

/** Whole numbers below a bound, the same for the same seed. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  return (bound) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * bound);
  };
}

const fail = (code, path) => Object.assign(new Error(`${code}: ${path}`), { code, syscall: "simulated" });

/** `shown` is what a process sees, `saved` is what is on the platter, and `pending` lies between them. */
const newFile = (bytes = Buffer.alloc(0)) => ({ mode: 0o600, shown: bytes, saved: bytes, pending: [] });
const newDirectory = (names = new Map()) => ({ mode: 0o700, shown: names, saved: names, pending: [] });
const isDirectory = (node) => node.shown instanceof Map;

/** A change is bytes at an offset for a file, and names with what they now lead to for a directory. */
function applied(content, change) {
  if (content instanceof Map) return new Map([...new Map([...content, ...change])].filter(([, node]) => node));
  const bytes = Buffer.concat([content], Math.max(content.length, change.offset + change.bytes.length));
  change.bytes.copy(bytes, change.offset);
  return bytes;
}

/** Any of the unsynced sectors, in any combination, and any length that the file has had since its last sync. */
function tornFile({ saved, shown, pending }, random) {
  const size = [saved.length, shown.length, saved.length + random(shown.length - saved.length + 1)][random(3)];
  const bytes = Buffer.alloc(Math.max(size, saved.length), random(4) === 0 ? 0xa5 : 0);
  saved.copy(bytes);
  for (const { offset, bytes: written } of pending) {
    const keptOfFour = [0, 2, 3, 4][random(4)];
    for (let at = offset; at < offset + written.length; ) {
      const sectorEnd = Math.min(offset + written.length, at - (at % sectorBytes) + sectorBytes);
      const end = keptOfFour < 4 && random(8) === 0 ? at + random(sectorEnd - at) : sectorEnd;
      if (at < bytes.length && random(4) < keptOfFour) written.copy(bytes, at, at - offset, end - offset);
      at = sectorEnd;
    }
  }
  return newFile(bytes);
}

function afterCut(node, random) {
  if (!isDirectory(node)) return node.pending.length > 0 ? tornFile(node, random) : newFile(node.saved);
  const names = node.pending.filter(() => random(2) === 0).reduce(applied, node.saved);
  return newDirectory(new Map([...names].map(([name, child]) => [name, afterCut(child, random)])));
}

function cloned(node, copies = new Map()) {
  if (!node || copies.has(node)) return copies.get(node);
  const copy = { ...node, locked: false, pending: [...node.pending] };
  copies.set(node, copy);
  if (!isDirectory(node)) return copy;
  const names = (entries) => new Map([...entries].map(([name, child]) => [name, cloned(child, copies)]));
  return Object.assign(copy, { shown: names(node.shown), saved: names(node.saved), pending: node.pending.map(names) });
}

/**
 * A filesystem in memory that keeps only what POSIX promises: bytes once their file is synced, and names once their
 * directory is. `atPoint` runs after each write, and before and after each sync. It may throw, to fail that call.
 */
export function lyingDisk(random, root = newDirectory()) {
  const find = (path) => {
    const node = path === "/" ? root : find(dirname(path)).shown.get?.(basename(path));
    if (!node) throw fail("ENOENT", path);
    return node;
  };
  const change = (node, what, point) => {
    node.shown = applied(node.shown, what);
    node.pending.push(what);
    disk.atPoint(point);
  };
  const name = (path, node) => {
    if (find(dirname(path)).shown.has(basename(path))) throw fail("EEXIST", path);
    change(find(dirname(path)), new Map([[basename(path), node]]), `make ${path}`);
    return node;
  };
  const statusOf = (node) => {
    const kind = isDirectory(node) ? "directory" : "regular file";
    return { kind, mode: node.mode, uid: 1, gid: 1, size: node.shown.length ?? 0, inode: node };
  };
  /** Calls take their time, so that commits, checkpoints and reads interleave. */
  const later =
    (call) =>
    async (...given) => {
      if (disk.slow && random(3) === 0) await setImmediate();
      return call(...given);
    };

  function handleOf(node, path) {
    let holdsLock = false;
    const writeNow = (bytes, offset) => change(node, { offset, bytes: Buffer.from(bytes) }, `write ${path}`);
    const syncNow = (count = node.pending.length) => {
      try {
        disk.atPoint(`sync ${path}`);
      } catch (thrown) {
        // As Linux does: the pages stay readable, count as clean, and are never written.
        if (!isDirectory(node)) node.pending = [];
        throw thrown;
      }
      node.saved = node.pending.splice(0, count).reduce(applied, node.saved);
      disk.atPoint(`synced ${path}`);
    };
    const sync = () => later(syncNow)(node.pending.length);
    return {
      ...{ sync, syncData: sync, syncDataNow: () => syncNow(), writeNow, write: later(writeNow) },
      status: () => statusOf(node),
      read: later((offset, length) => Buffer.from(node.shown.subarray(offset, offset + length))),
      chmod: later((mode) => Object.assign(node, { mode })),
      async tryLock() {
        if (node.locked) return false;
        [node.locked, holdsLock] = [true, true];
        return true;
      },
      async close() {
        if (holdsLock) node.locked = false;
      },
    };
  }

  const disk = {
    slow: true,
    atPoint: (_point) => {},
    /** The disk as it would come up if the power failed now. */
    cut: () => lyingDisk(random, afterCut(root, random)),
    /** The disk as the next process would find it if this one were killed now: nothing lost, and nothing synced. */
    kill: () => lyingDisk(random, cloned(root)),
    fail,
    user: () => ({ uid: 1, groups: [1] }),
    open: later((path, access) => handleOf(access === "create" ? name(path, newFile()) : find(path), path)),
    status: later((path) => statusOf(find(path))),
    list: later((path) => [...find(path).shown.keys()]),
    makeDirectory: later((path) => void name(path, newDirectory())),
    realPath: later((path) => find(path) && path),
    rename: later((from, to) => {
      const names = new Map([[basename(from), undefined]]).set(basename(to), find(from));
      change(find(dirname(to)), names, `rename ${to}`);
    }),
    remove: later((path) => {
      find(path);
      change(find(dirname(path)), new Map([[basename(path), undefined]]), `remove ${path}`);
    }),
  };
  return disk;
}
