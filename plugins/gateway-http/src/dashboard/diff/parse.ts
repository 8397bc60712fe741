import type { FileChange } from "@docket-agent/core";
import { parsePatch, type StructuredPatch, type StructuredPatchHunk, structuredPatch } from "diff";
import type { ChangeData, HunkData } from "react-diff-view";

export interface FileDiff extends FileChange {
  readonly hunks: readonly HunkData[];
  /** What the lines do not show, such as a new mode. */
  readonly notes: readonly string[];
  /** The part of the patch that could not be read as a diff, as when it was cut short. */
  readonly unread: string;
}

function hunkOf({ lines, ...range }: StructuredPatchHunk): HunkData {
  let [old, now] = [range.oldStart, range.newStart];
  const changes = lines.flatMap((line): ChangeData | [] => {
    // The file's notes say when line ends change. Any other CR stays, since it ends a comment in many languages.
    const content = line.slice(1).replace(/\r$/, "");
    if (line.startsWith("+")) return { type: "insert", isInsert: true, content, lineNumber: now++ };
    if (line.startsWith("-")) return { type: "delete", isDelete: true, content, lineNumber: old++ };
    if (line.startsWith("\\")) return [];
    return { type: "normal", isNormal: true, content, oldLineNumber: old++, newLineNumber: now++ };
  });
  const content = `@@ -${range.oldStart},${range.oldLines} +${range.newStart},${range.newLines} @@`;
  return { ...range, content, changes };
}

function notesOn({ oldMode, newMode, hunks }: StructuredPatch): string[] {
  const lines = hunks.at(-1)?.lines ?? [];
  const ends = lines.flatMap((line, index) => (line.startsWith("\\") ? lines[index - 1]?.charAt(0) : [])).join("");
  const crs = (sign: string) =>
    hunks.some((hunk) => hunk.lines.some((line) => line[0] === sign && line.endsWith("\r")));
  const hasBoth = ["+", "-"].every((sign) => hunks.some((hunk) => hunk.lines.some((line) => line[0] === sign)));
  return [
    newMode === "120000" && "It is a symbolic link.",
    newMode === "100755" && oldMode !== newMode && "It is now executable.",
    oldMode === "100755" && newMode === "100644" && "It is no longer executable.",
    ends === "+" && "It ends without a line break.",
    ends === "-" && lines.some((line) => line[0] === "+") && "It now ends with a line break.",
    hasBoth && crs("+") !== crs("-") && `The changed lines now end with ${crs("+") ? "CRLF" : "LF"}.`,
  ].filter((note) => note !== false);
}

function fileOf(path: string, patch: StructuredPatch): FileDiff {
  const hunks = patch.hunks.map(hunkOf);
  const changes = hunks.flatMap((hunk) => hunk.changes);
  const counted = (type: string) => (patch.isBinary ? null : changes.filter((each) => each.type === type).length);
  const status = patch.isCreate ? "added" : patch.isDelete ? "deleted" : "modified";
  return {
    path,
    status,
    added: counted("insert"),
    removed: counted("delete"),
    hunks,
    notes: notesOn(patch),
    unread: "",
  };
}

/** From the first line, since the parser trims the names in the others, and "a.js " is not "a.js". */
function pathIn(section: string): string {
  const [header] = section.startsWith("diff --git ") ? parsePatch(section.split("\n", 1).join()) : [];
  return header?.newFileName?.replace(/^b\//, "") ?? "";
}

/** Git's patch of one file. Every line of a file's text has a sign before it, so none can pose as a header. */
function readSection(text: string): FileDiff {
  const path = pathIn(text);
  try {
    return fileOf(path, parsePatch(text)[0] as StructuredPatch);
  } catch {
    return { path, status: "modified", added: null, removed: null, hunks: [], notes: [], unread: text };
  }
}

/** Every file that the patch or the host's list names. One that was changed in two stretches may come twice. */
export function filesOf(patch: string, listed: readonly FileChange[] = []): FileDiff[] {
  const read = patch ? patch.split(/\n(?=diff --git )/).map(readSection) : [];
  const paths = new Set(read.map(({ path }) => path));
  const notes = ["Its text is not in the diff."];
  return [
    ...read,
    ...listed.flatMap((file) => (paths.has(file.path) ? [] : { ...file, hunks: [], notes, unread: "" })),
  ];
}

/** One call's edit. Its line numbers count from the start of the text that was replaced. */
export function editOf(path: string, before: string, after: string): FileDiff {
  const ended = (text: string) => (text === "" || text.endsWith("\n") ? text : `${text}\n`);
  const patch = structuredPatch(path, path, ended(before), ended(after), "", "", { context: 1000, timeout: 500 });
  if (patch) return fileOf(path, patch);
  const signed = (sign: string, text: string) => ended(text).replace(/^(?=.)/gms, sign);
  const unread = signed("-", before) + signed("+", after);
  return { path, status: "modified", added: null, removed: null, hunks: [], notes: [], unread };
}

/** Puts each removed line next to the added one that takes its place, which is how the viewer knows to pair them. */
function paired(changes: readonly ChangeData[]): ChangeData[] {
  const all: ChangeData[] = [];
  let [removed, taken] = [[] as ChangeData[], 0];
  const flush = () => {
    for (const change of removed.slice(taken)) all.push(change);
    [removed, taken] = [[], 0];
  };
  for (const change of changes) {
    if (change.type === "delete") removed.push(change);
    else if (change.type === "insert" && taken < removed.length) all.push(removed[taken++] as ChangeData, change);
    else {
      flush();
      all.push(change);
    }
  }
  flush();
  return all;
}

/** Runs of about `size` lines, each of which can be drawn by itself. A hunk that goes on from the last has no header. */
export function piecesOf(hunks: readonly HunkData[], isSplit: boolean, size: number): HunkData[][] {
  const pieces: HunkData[][] = [];
  let room = 0;
  for (const hunk of hunks) {
    const changes = isSplit ? paired(hunk.changes) : hunk.changes;
    for (let start = 0; start < changes.length; ) {
      if (room <= 0) {
        pieces.push([]);
        room = size;
      }
      const end = start + room + (changes[start + room - 1]?.type === "delete" ? 1 : 0);
      const part = changes.slice(start, end);
      pieces.at(-1)?.push({ ...hunk, content: start === 0 ? hunk.content : "", changes: part });
      room -= part.length;
      start = end;
    }
  }
  return pieces;
}
