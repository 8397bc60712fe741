/*
 * A snapshot is a git tree in Docket's own store. Git itself keeps only one bit of a mode, no empty folder and nothing
 * named `.git`, so every entry is a blob whose name holds its kind and mode: `src/a.js` is `w/src/a.js=f644`.
 *
 * A path here is the bytes of the name, one to a character, since a name need not be UTF-8. It starts with its root.
 */

export const kinds = {
  file: "f",
  link: "l",
  folder: "d",
  /** A folder of dependencies or build output, which can be made again. Its blob identifies it, even after a move. */
  rebuilt: "r",
  /** The operator's setting leaves it out. */
  skipped: "x",
  /** Too large, or unreadable. Its blob only tells one state of it from another. */
  unsaved: "u",
  /** A large file of git's that never changes. Its blob names a link to it, or a copy, in the store. */
  kept: "k",
} as const;
export type Kind = keyof typeof kinds;

export interface Entry {
  readonly kind: Kind;
  readonly mode: number;
  readonly blob: string;
}

/** One path in two snapshots. */
export interface Pair {
  readonly path: string;
  readonly before: Entry | undefined;
  readonly after: Entry | undefined;
}

/** A path's first part: the workspace, or the folder in which git keeps the HEAD and index of a task's worktree. */
export const [workspaceRoot, adminRoot] = ["w", "g"];
/** The commit that a task's worktree's branch is at. */
export const branchTip = "branch";

export const isSame = (a: Entry | undefined, b: Entry | undefined): boolean =>
  a?.kind === b?.kind && a?.mode === b?.mode && a?.blob === b?.blob;
export const hasContent = (entry: Entry | undefined): entry is Entry =>
  entry?.kind === "file" || entry?.kind === "link";

export const isFile = (entry: Entry | undefined): boolean => entry?.kind === "unsaved" || hasContent(entry);

export const toBytePath = (text: string): string => Buffer.from(text).toString("latin1");
export const fromBytePath = (path: string): string => Buffer.from(path, "latin1").toString();
/** Relative to the workspace, and decoded as UTF-8. */
export const displayPath = (path: string): string => fromBytePath(path.slice(workspaceRoot.length + 1));
export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

const prefixOf = (declared: string) => `${workspaceRoot}/${toBytePath(declared)}/`;
/** It is one of these files and folders, which are relative to the workspace, or lies in one. */
export const isIn = (path: string, declared: readonly string[]): boolean =>
  declared.some((each) => each === "." || `${path}/`.startsWith(prefixOf(each)));
export const leadsTo = (path: string, declared: readonly string[]): boolean =>
  declared.some((each) => prefixOf(each).startsWith(`${path}/`));

const kindOf = Object.fromEntries(Object.entries(kinds).map(([kind, letter]) => [letter, kind as Kind]));
const hex = (byte: string) => `%${byte.charCodeAt(0).toString(16).padStart(2, "0")}`;

export const treeName = (path: string, kind: Kind, mode: number): string =>
  `${path.replace(/[^\w./+-]|(?<=\/)\./g, hex)}=${kinds[kind]}${mode.toString(8)}`;

export function fromTree(name: string, blob: string): [path: string, entry: Entry] {
  const mark = name.lastIndexOf("=");
  const path = name.slice(0, mark).replace(/%(..)/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
  return [path, { kind: kindOf[name.charAt(mark + 1)] as Kind, mode: Number.parseInt(name.slice(mark + 2), 8), blob }];
}

export const isInGit = (path: string): boolean => !path.startsWith(`${workspaceRoot}/`) || /\/\.git(\/|$)/.test(path);
/** Git's files that are named after their content. */
export const isObject = (path: string): boolean =>
  /\/\.git\/(.+\/)?objects\/((\w\w\/){1,2}[0-9a-f]{38,64}|pack\/pack-[0-9a-f]+\.(pack|idx|rev|promisor))$/.test(path);

/** It is about the workspace's files, and not git's own. */
export const isOwn = ({ path }: Pair): boolean => !isInGit(path);
/** Snapshots hold all of both its sides. */
export const isSaved = ({ before, after }: Pair): boolean =>
  [before, after].every((entry) => !entry || entry.kind === "folder" || hasContent(entry));
export const movesRef = ({ path }: Pair): boolean => isInGit(path) && /\/(refs\/|packed-refs$|HEAD$)/.test(path);
export const changesSetting = ({ path }: Pair): boolean =>
  isInGit(path) && /\/(\.git|config(\.worktree)?|(info|hooks)\/[^/]+)$/.test(path);

/** Only folders lead to the path. Where two snapshots are mixed, one may have a link where the other has a folder. */
export function isReachable(path: string, entries: ReadonlyMap<string, Entry>): boolean {
  for (let folder = parentOf(path); folder; folder = parentOf(folder)) {
    if ((entries.get(folder)?.kind ?? "folder") !== "folder") return false;
  }
  return true;
}

export const put = (target: Map<string, Entry>, path: string, entry: Entry | undefined) =>
  entry ? target.set(path, entry) : target.delete(path);
