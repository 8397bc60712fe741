import { cpSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, pnpm } from "../repo/programs.js";
import { coreName, manifestIn, writeJson } from "../repo/workspace.js";
import type { Core, Row } from "./cell.js";

export interface Pair {
  readonly row: Row;
  readonly core: Core;
}

export type Installed = { readonly folder: string } | { readonly error: string };

/** With nothing hoisted, a folder sees only its own two packages, and a package only what it declares. */
const isolated =
  "packages: [cell-*]\nhoist: false\nresolvePeersFromWorkspaceRoot: false\ndedupePeerDependents: false\n";

/**
 * Installs each pair in an empty folder of its own. One run of the installer fills them all, which is many times
 * quicker than a run each. If it fails, halving finds the pairs that are to blame.
 */
export async function installPairs(root: string, pairs: readonly Pair[], scratch: string): Promise<Installed[]> {
  if (pairs.length === 0) return [];
  const parent = mkdtempSync(join(scratch, "cells-"));
  writeJson(join(parent, "package.json"), { private: true });
  writeFileSync(join(parent, "pnpm-workspace.yaml"), isolated);
  // The installer prefers the versions in it, so another project's new release cannot change a cell.
  cpSync(join(root, "pnpm-lock.yaml"), join(parent, "pnpm-lock.yaml"));

  const nodeTypes = manifestIn(root).devDependencies?.["@types/node"];
  const folders = pairs.map(({ row, core }, index) => {
    const folder = join(parent, `cell-${index}`);
    mkdirSync(folder);
    writeJson(join(folder, "package.json"), {
      private: true,
      type: "module",
      dependencies: { [row.manifest.name]: `file:${row.tarball}`, [coreName]: `file:${core.tarball}` },
      devDependencies: { "@types/node": nodeTypes, ...row.typings },
    });
    return { folder };
  });

  const flags = ["--no-frozen-lockfile", "--ignore-scripts", "--prefer-offline"];
  const { ok, output } = await attempt(parent, [...pnpm, "install", ...flags]);
  if (ok) return folders;
  if (pairs.length === 1) return [{ error: output }];
  const halves = [pairs.slice(0, pairs.length >> 1), pairs.slice(pairs.length >> 1)];
  return (await Promise.all(halves.map((half) => installPairs(root, half, scratch)))).flat();
}
