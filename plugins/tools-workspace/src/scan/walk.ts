import { type Dirent, readdirSync } from "node:fs";
import { requireNoSymlink } from "../regular-file.js";
import { isTemporary } from "../replace-file.js";
import { entering, inheritedRules, isIgnored, type Rules, repositoryRules, withIgnoreFile } from "./ignore-rules.js";

export interface Entry {
  readonly type: "file" | "other" | "ignored" | "unreadable";
  readonly absolute: string;
  /** Relative to the workspace. A folder's ends in a slash; only ignored and unreadable folders are entries. */
  readonly path: string;
}

/** Everything under a folder, in name order, without .git. It enters no symlink and no ignored folder. */
export function* walk(workspace: string, start: string): Generator<Entry> {
  const entry = (type: Entry["type"], absolute: string) => ({
    type,
    absolute,
    path: absolute.slice(workspace.length + 1),
  });
  const pending = [{ folder: start, inherited: inheritedRules(start, workspace) }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { folder, inherited } = next;
    const children = list(folder);
    if (!children) {
      yield entry("unreadable", `${folder}/`);
      continue;
    }
    const rules = rulesOf(folder, children, inherited);
    const folders: typeof pending = [];
    for (const child of children) {
      if (child.name === ".git" || isTemporary(child.name)) continue;
      const absolute = `${folder}/${child.name}`;
      const marked = child.isDirectory() ? `${absolute}/` : absolute;
      if (isIgnored(rules, marked)) yield entry("ignored", marked);
      else if (child.isDirectory()) folders.push({ folder: absolute, inherited: entering(rules, absolute) });
      else yield entry(child.isFile() ? "file" : "other", absolute);
    }
    for (const inner of folders.reverse()) pending.push(inner);
  }
}

function list(folder: string): Dirent[] | undefined {
  try {
    const children = readdirSync(folder, { withFileTypes: true });
    requireNoSymlink(folder);
    return children.sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    return undefined;
  }
}

function rulesOf(folder: string, children: readonly Dirent[], inherited: Rules): Rules {
  const holds = (name: string) => children.some((child) => child.name === name);
  const outer = holds(".git") ? repositoryRules(folder) : inherited;
  return holds(".gitignore") ? withIgnoreFile(outer, folder) : outer;
}
