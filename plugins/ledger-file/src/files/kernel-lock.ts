import { createRequire } from "node:module";

interface Binding {
  tryLock(fd: number, offset: number, length: number, exclusive: boolean): void;
}

/**
 * The library's own entry point loads 17 more files to work out this path, which takes ten times as long as all the
 * rest. Its version is pinned exactly, so the path and the call stay as they are.
 */
const addon = `fs-native-extensions/prebuilds/${process.platform}-${process.arch}/fs-native-extensions.node`;

/** Locks the whole file for as long as the descriptor is open. False when another holds it. */
export function tryLock(fd: number): boolean {
  const binding: Binding = createRequire(import.meta.url)(addon);
  try {
    binding.tryLock(fd, 0, 0, true);
    return true;
  } catch (thrown) {
    if ((thrown as NodeJS.ErrnoException).code === "EAGAIN") return false;
    throw thrown;
  }
}
