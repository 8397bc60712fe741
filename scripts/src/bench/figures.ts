import { readdirSync, statSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";

export const machine = `Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`;

export const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;

/** To three digits. PostgreSQL gives its numbers as text. */
export const rounded = (value: unknown): number => Number(Number(value).toPrecision(3));

export const bytesIn = (folder: string): number =>
  readdirSync(folder, { recursive: true }).reduce((sum, name) => sum + statSync(join(folder, `${name}`)).size, 0);

/** In milliseconds. */
export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function medianTime(rounds: number, work: () => unknown): Promise<number> {
  const times: number[] = [];
  while (times.length < rounds) times.push(await timed(work));
  return median(times);
}
