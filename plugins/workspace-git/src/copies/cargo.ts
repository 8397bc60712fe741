import { existsSync, lstatSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { entriesOf } from "@docket-agent/kit/paths";
import { copyTree } from "./tree.js";

/** Past this, the copy can take longer than the build that it saves. */
export const maxBytes = 2e9;

export const isCargoTarget = (path: string): boolean =>
  path.endsWith("/target") && existsSync(join(dirname(path), "Cargo.toml"));

export function measure(path: string): { bytes: number; changedAt: number } {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  const total = { bytes: stats?.size ?? 0, changedAt: stats?.ctimeMs ?? 0 };
  for (const { name } of stats?.isDirectory() ? entriesOf(path) : []) {
    const { bytes, changedAt } = measure(join(path, name));
    total.bytes += bytes;
    total.changedAt = Math.max(total.changedAt, changedAt);
  }
  return total;
}

/**
 * Copies what spares Cargo from building a project's dependencies again, unless it has changed since `before`. The
 * project's own crates are built again, since the copy's sources are newer. The finished programs are left out, so that
 * none can be run in their place.
 */
export async function copyCargoTarget(from: string, to: string, before: number, signal?: AbortSignal): Promise<void> {
  const units = ["debug", "release"]
    .flatMap((profile) => [".fingerprint", "build", "deps"].map((part) => join(profile, part)))
    .flatMap((folder) => entriesOf(join(from, folder)).map(({ name }) => join(folder, name)))
    .map((path) => ({ path, ...measure(join(from, path)) }))
    .filter(({ changedAt }) => changedAt < before);
  if (units.reduce((sum, { bytes }) => sum + bytes, 0) > maxBytes) return;
  for (const { path } of units) {
    await mkdir(dirname(join(to, path)), { recursive: true });
    await copyTree(join(from, path), join(to, path), undefined, signal);
  }
}
