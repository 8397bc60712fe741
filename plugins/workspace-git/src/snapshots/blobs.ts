import { setImmediate } from "node:timers/promises";
import type { Entry } from "./entry.js";
import type { Store } from "./store.js";

const newline = 10;

/** Gives `take` each entry's content in turn, in one piece or several, so that none need fit in memory. */
export async function eachPiece(
  entries: readonly Entry[],
  take: (at: number, piece: Buffer, isLast: boolean) => void,
  store: Store,
  signal?: AbortSignal,
): Promise<void> {
  /** Git prints a line with the size, then the content, then a newline. `left` counts those last two. */
  async function read(output: AsyncIterable<Buffer>): Promise<void> {
    let [at, left, line] = [0, 0, ""];
    for await (const chunk of output) {
      for (let from = 0; from < chunk.length; ) {
        if (left > 0) {
          const end = Math.min(chunk.length, from + left);
          left -= end - from;
          take(left > 0 ? at : at++, chunk.subarray(from, left > 0 ? end : end - 1), left === 0);
          from = end;
          continue;
        }
        const end = chunk.indexOf(newline, from) + 1 || chunk.length;
        line += chunk.toString("latin1", from, end);
        from = end;
        if (!line.endsWith("\n")) continue;
        if (!/^\d+\n$/.test(line)) throw new Error(`The snapshots in ${store.folder} are damaged: ${line.trim()}.`);
        [left, line] = [Number(line) + 1, ""];
      }
      await setImmediate();
    }
  }
  const input = entries.map(({ blob }) => `${blob}\n`).join("");
  if (input)
    await store.git(["cat-file", "--batch=%(objectsize)", "--buffer"], { input, read, ...(signal && { signal }) });
}
