import { setImmediate } from "node:timers/promises";

const turnBytes = 192 * 1024;
/** What handling one more item costs, as if it were bytes. */
const itemBytes = 1024;

/** Lets long work give the event loop a turn every millisecond or two. Await it after each item, with its size. */
export function pacer(): (bytes: number) => Promise<void> | undefined {
  let spent = 0;
  return (bytes) => {
    spent += itemBytes + bytes;
    if (spent < turnBytes) return undefined;
    spent = 0;
    return setImmediate();
  };
}
