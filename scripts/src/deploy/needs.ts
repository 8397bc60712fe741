import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Says that a check is skipped. In CI that is a failure. */
export function skip(why: string): false {
  console.error(`Skipped: ${why}`);
  if (process.env.CI) process.exitCode = 1;
  return false;
}

export function hasPrograms(...names: string[]): boolean {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const missing = names.filter((name) => !folders.some((folder) => existsSync(join(folder, name))));
  return missing.length === 0 || skip(`${missing.join(", ")} must be on PATH. See docs/contributors/working-here.md.`);
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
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
