import { hash } from "node:crypto";
import type { ToolContext } from "@docket-agent/core";
import { type OpenFile, readAt, withRegular } from "./regular-file.js";

/** The bytes from `from` to `to` of one version of a file have been shown to the worker, or were written by it. */
type Note = { readonly version: string; readonly from: number; readonly to: number };

/** How much of a file the worker knows. `stale` means only an earlier version. */
export type ReadState = "unread" | "stale" | "part" | "whole";

const maxHashedBytes = 1_000_000;

/** A small file keeps its version when it is written again with the same content, as by a formatter or a stash. */
export function versionOf({ fd, stats: { size, ino, ctimeMs } }: OpenFile, head?: Buffer): string {
  if (size > maxHashedBytes) return `${size} ${ino} ${ctimeMs}`;
  return hash("sha256", head?.length === size ? head : readAt(fd, 0, size)).slice(0, 16);
}

const currentVersion = (path: string) =>
  withRegular(path, (file) => ({ version: versionOf(file), size: file.stats.size }));

export function readStateOf(path: string, seen: ToolContext["seen"] = []): ReadState {
  // Another plugin's tool may have left notes of its own.
  const notes = (seen as readonly (Note | null)[]).filter((note): note is Note => note?.version !== undefined);
  if (notes.length === 0) return "unread";
  const { version, size } = currentVersion(path);
  const parts = notes.filter((note) => note.version === version).sort((a, b) => a.from - b.from);
  if (parts.length === 0) return "stale";
  return parts.reduce((end, { from, to }) => (from <= end ? Math.max(end, to) : end), 0) >= size ? "whole" : "part";
}

/** For a file that the worker has just written: it knows as much of the new version as it knew of the old. */
export function seenAfterWrite(path: string, known: ReadState): Note | undefined {
  if (known === "unread" || known === "stale") return undefined;
  const { version, size } = currentVersion(path);
  return { version, from: 0, to: known === "whole" ? size : 0 };
}
