import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { readHead } from "../regular-file.js";
import { maxWholeFileBytes, utf8 } from "../text.js";

/** One ignore file, and the length of its folder's path with the closing slash. */
interface Layer {
  readonly prefixLength: number;
  readonly text: string;
  readonly patterns: Ignore;
}

/** The ignore files that govern a folder, innermost first. */
export type Rules = readonly Layer[];

const noPatterns = () => ignore({ ignoreCase: process.platform === "darwin", allowRelativePaths: true });

export function withIgnoreFile(rules: Rules, folder: string, name = ".gitignore"): Rules {
  try {
    const text = utf8.decode(readHead(join(folder, name), maxWholeFileBytes).bytes);
    return [{ prefixLength: join(folder, "/").length, text, patterns: noPatterns().add(text) }, ...rules];
  } catch {
    // As for git, an ignore file that is missing, unreadable or a symlink holds no rules.
    return rules;
  }
}

/** For one folder, the same files give the same rules. */
export const areSame = (some: Rules, others: Rules): boolean =>
  some.length === others.length &&
  some.every(({ prefixLength, text }, at) => others[at]?.prefixLength === prefixLength && others[at].text === text);

/** `path` is absolute, and a folder's ends in a slash. */
export function isIgnored(rules: Rules, path: string): boolean {
  for (const { prefixLength, patterns } of rules) {
    const { ignored, unignored } = patterns.test(path.slice(prefixLength));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The rules inside a folder that is not ignored. An outer file that an inner one overruled must not hide its content. */
export function entering(rules: Rules, folder: string): Rules {
  return rules.map((layer) => {
    const path = `${folder.slice(layer.prefixLength)}/`;
    if (!layer.patterns.ignores(path)) return layer;
    const exception = `!/${path.replace(/[\\*?[\]]/g, "\\$&")}`;
    return { ...layer, patterns: noPatterns().add(layer.patterns).add(exception) };
  });
}

/** A repository's root starts afresh. */
export const repositoryRules = (root: string): Rules => withIgnoreFile([], root, ".git/info/exclude");

/**
 * What a folder inherits from those above it, up to its repository's root or, without one, the workspace.
 * An ignored folder inherits nothing: whoever names it wants to see inside.
 */
export function inheritedRules(folder: string, workspace: string): Rules {
  let top = folder;
  while (top !== "/" && !existsSync(join(top, ".git"))) top = dirname(top);
  if (top === "/") top = workspace;
  const inherited = (path: string): Rules => {
    if (path === top || path === "/") return repositoryRules(path);
    const rules = withIgnoreFile(inherited(dirname(path)), dirname(path));
    return isIgnored(rules, `${path}/`) ? [] : entering(rules, path);
  };
  return inherited(folder);
}
