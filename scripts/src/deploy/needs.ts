import { setTimeout as sleep } from "node:timers/promises";
import { onPath } from "../repo/programs.js";

/** Says that a check is skipped. In CI that is a failure. */
export function skip(why: string): false {
  console.error(`Skipped: ${why}`);
  if (process.env.CI) process.exitCode = 1;
  return false;
}

export function hasPrograms(...names: string[]): boolean {
  const missing = names.filter((name) => !onPath(name));
  return missing.length === 0 || skip(`${missing.join(", ")} must be on PATH. See docs/contributors/working-here.md.`);
}

/** Tries until `check` no longer throws, for up to two minutes. */
export async function eventually<T>(check: () => Promise<T>): Promise<T> {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(300)) {
    try {
      return await check();
    } catch {}
  }
  return check();
}
