import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import semver from "semver";
import { coreName } from "../repo/workspace.js";
import { type Cell, type Column, type Core, failed, type Result, type Row } from "./cell.js";
import { allows } from "./columns.js";
import { examine } from "./examine.js";
import { installPairs } from "./install.js";

/** The core to try a plugin on, unless the cell is settled without trying. */
export async function coreToTry({ manifest }: Row, column: Column): Promise<Core | Cell> {
  const range = manifest.peerDependencies?.[coreName];
  if (!range?.trim() || !semver.validRange(range)) {
    return failed("range", `Its peerDependencies name no valid range for ${coreName}, so no host would load it.`);
  }
  const core = await column.coreFor(range);
  if ("outcome" in core || allows(range, core.manifest.version)) return core;
  return { outcome: "out of range", detail: `It needs core ${range}, and this is ${core.manifest.version}.` };
}

/** Gives a result for each row and column, row by row. */
export async function runMatrix(root: string, rows: Row[], columns: Column[], scratch: string): Promise<Result[]> {
  const planned = await Promise.all(
    rows.flatMap((row) => columns.map(async (column) => ({ row, column, core: await coreToTry(row, column) }))),
  );
  const pairs = planned.filter((each): each is typeof each & { core: Core } => !("outcome" in each.core));
  const installs = await installPairs(root, pairs, scratch);

  // Kits spend part of their time waiting for disks and timers.
  const limit = pLimit(availableParallelism() + 1);
  const resultOf = async (each: (typeof planned)[number]): Promise<Result> => {
    const { row, column, core } = each;
    const place = { plugin: row.label, column: column.title };
    if ("outcome" in core) return { ...place, core: undefined, seconds: 0, cell: core };
    const began = performance.now();
    const installed = installs[(pairs as typeof planned).indexOf(each)] ?? { error: "It was not installed." };
    const cell =
      "error" in installed ? failed("install", installed.error) : await examine(root, { row, core }, installed.folder);
    return { ...place, core: core.label, seconds: (performance.now() - began) / 1000, cell };
  };
  return Promise.all(planned.map((each) => limit(resultOf, each)));
}
