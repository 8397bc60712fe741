import type { Change, FileChange, Workspaces } from "@docket-agent/core";
import { asWriter } from "../forgetting/pause.js";
import { wholeLines } from "../git.js";
import { checkOutput } from "./check-output.js";
import { displayPath, type Entry, hasContent, isFile, isOwn, isSame, type Pair, workspaceRoot } from "./entry.js";
import { conflict, revertEntry } from "./merge.js";
import { pairsIn } from "./pairs.js";
import { refChanges } from "./ref-changes.js";
import type { Source } from "./source.js";
import type { Store } from "./store.js";

/**
 * Each path's changes as one, as if nobody else had written between them. Where somebody changed the very same lines,
 * they stay apart, oldest first.
 */
async function netChanges(all: readonly (readonly Pair[])[], store: Store): Promise<Pair[][]> {
  const byPath = new Map<string, Pair[]>();
  for (const pair of all.toReversed().flat()) {
    const later = byPath.get(pair.path) ?? [];
    byPath.set(pair.path, later);
    const [next] = later;
    const before = next && (await revertEntry(pair.before, pair.after, next.before, store));
    if (next && before !== conflict) later[0] = { ...next, before };
    else later.unshift(pair);
  }
  const fileOnly = (entry: Entry | undefined) => (isFile(entry) ? entry : undefined);
  return [...byPath.values()]
    .map((pairs) =>
      pairs.map(({ path, before, after }) => ({ path, before: fileOnly(before), after: fileOnly(after) })),
    )
    .map((pairs) => pairs.filter(({ before, after }) => !isSame(before, after)))
    .filter((pairs) => pairs.length > 0)
    .sort(([a], [b]) => ((a?.path ?? "") < (b?.path ?? "") ? -1 : 1));
}

const gitMode = ({ kind, mode }: Entry) => (kind === "link" ? "120000" : mode & 0o100 ? "100755" : "100644");
const quoted = (path: string) =>
  `"${path.replace(/[^\w./ -]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`)}"`;

/** Git's own diff of two trees that hold just these files, under their real names. */
async function gitDiff(pairs: readonly Pair[], store: Store, maxPatchBytes: number | undefined) {
  const treeOf = (side: "before" | "after") => {
    const lines = pairs.flatMap(({ path, [side]: entry }) =>
      hasContent(entry) ? `M ${gitMode(entry)} ${entry.blob} ${quoted(path.slice(workspaceRoot.length + 1))}\n` : [],
    );
    return asWriter(store, () => store.write(undefined, [lines.join("")], { temporary: true }));
  };
  const trees = await Promise.all([treeOf("before"), treeOf("after")]);
  const diff = ["diff-tree", "-r", "--no-renames", "--no-ext-diff", "--no-textconv"];
  const [counts, patch] = await Promise.all([
    store.git([...diff, "--numstat", "-z", ...trees]),
    maxPatchBytes ? store.git([...diff, "--patch", ...trees], { maxBytes: maxPatchBytes }) : undefined,
  ]);
  const rows = Array.from(counts.bytes.toString("latin1").matchAll(/(\S+)\t(\S+)\t([^\0]+)\0/g));
  return {
    patch,
    counts: new Map(
      rows.map(([, added, removed, path]) => [`${workspaceRoot}/${path}`, [Number(added), Number(removed)]]),
    ),
  };
}

export async function diff(
  source: Source,
  changes: readonly Change[],
  maxPatchBytes?: number,
): ReturnType<Workspaces["diff"]> {
  const { place, store } = source;
  const all = await Promise.all(changes.map((change) => pairsIn(change, store)));
  const output = await checkOutput(changes, all, source);
  const net = await netChanges(
    all.map((pairs) => pairs.filter((pair) => isOwn(pair) && !output.has(pair.path))),
    store,
  );
  const totals = new Map<string, number[]>();
  const notes: string[] = [];
  let patch = "";
  for (let round = 0; net.some((pairs) => pairs[round]); round++) {
    // A file that was not saved has no text on that side, and must not read as added or deleted.
    const pairs = net.flatMap(({ [round]: pair }) =>
      pair && pair.before?.kind !== "unsaved" && pair.after?.kind !== "unsaved" ? pair : [],
    );
    const made = await gitDiff(pairs, store, notes.length > 0 ? undefined : maxPatchBytes);
    for (const { path } of pairs) {
      const [added = 0, removed = 0] = made.counts.get(path) ?? [];
      const [before = 0, after = 0] = totals.get(path) ?? [];
      totals.set(path, [before + added, after + removed]);
    }
    if (made.patch) patch += wholeLines(made.patch);
    if (made.patch?.cut) notes.push(`The diff is cut at ${(maxPatchBytes ?? 0) / 1e6} MB.`);
  }
  const files = net.map((pairs): FileChange => {
    const [{ path, before }, { after }] = [pairs[0] as Pair, pairs.at(-1) as Pair];
    const [added = null, removed = null] = totals.get(path)?.filter((count) => !Number.isNaN(count)) ?? [];
    return { path: displayPath(path), status: !before ? "added" : after ? "modified" : "deleted", added, removed };
  });
  const refs = await refChanges(place, changes, all, store);
  return { files, refs, patch, notes, ...(output.size > 0 && { output: [...new Set(output.values())] }) };
}
