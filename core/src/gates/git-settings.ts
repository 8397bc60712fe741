import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { ifReadable } from "./readable.js";

/** Where the user's git gets its settings and hooks. They hold secrets, and name what it runs outside the sandbox. */

const maxIncludeDepth = 10;
const maxBytes = 1_000_000;

/** Reading a pipe would hang the host. */
function textAt(file: string): string {
  const found = ifReadable(() => statSync(file, { throwIfNoEntry: false }));
  return (found?.isFile() && found.size <= maxBytes && ifReadable(() => readFileSync(file, "utf8"))) || "";
}

/** The checkouts that hold a folder, up to its repository. In a linked worktree or a submodule `.git` is a file. */
export function checkoutsOf(folder: string): string[] {
  if (existsSync(join(folder, ".git/HEAD"))) return [folder];
  const above = folder === dirname(folder) ? [] : checkoutsOf(dirname(folder));
  return existsSync(join(folder, ".git")) ? [folder, ...above] : above;
}

/** The paths that a key is given in the sections of that name, whatever their conditions. */
function pathsFor(section: string, key: string, text: string, { HOME = "" }: NodeJS.ProcessEnv): string[] {
  const setting = new RegExp(`(?:^|\\])[ \\t]*${key}[ \\t]*=[ \\t]*(?:"([^"\\n]+)|([^#;\\r\\n]+))`, "gim");
  return text
    .split(/^\s*\[/m)
    .filter((part) => part.toLowerCase().startsWith(section))
    .flatMap((part) => [...part.matchAll(setting)])
    .map(([, quoted, bare = ""]) => (quoted ?? bare.trim()).replace(/^~(?=\/)/, () => HOME));
}

export interface GitSettings {
  /** The text of each file that git reads or would read, by its path. */
  readonly files: ReadonlyMap<string, string>;
  /** The folders that it takes hooks from. */
  readonly hooks: readonly string[];
}

/** The system's settings, the user's, and those of these checkouts. */
export function gitSettings(checkouts: readonly string[], env: NodeJS.ProcessEnv): GitSettings {
  const files = new Map<string, string>();
  const read = (file: string, depth = 0): string[] => {
    const text = files.get(file) ?? textAt(file);
    const included = files.has(file) || depth >= maxIncludeDepth ? [] : pathsFor("include", "path", text, env);
    files.set(file, text);
    return [text, ...included.flatMap((path) => read(resolve(dirname(file), path), depth + 1))];
  };
  const { HOME, XDG_CONFIG_HOME = HOME && `${HOME}/.config`, GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM } = env;
  const shared = [GIT_CONFIG_SYSTEM ?? "/etc/gitconfig", `${XDG_CONFIG_HOME}/git/config`, `${HOME}/.gitconfig`]
    .concat(GIT_CONFIG_GLOBAL ?? [])
    .filter(isAbsolute)
    .flatMap((file) => read(file));
  const hooks = checkouts.flatMap((checkout) => {
    const own = resolve(checkout, /^gitdir: (.+)/.exec(textAt(join(checkout, ".git")))?.[1] ?? ".git");
    const common = resolve(own, textAt(join(own, "commondir")).trim());
    const texts = [...shared, ...read(join(common, "config")), ...read(join(own, "config.worktree"))];
    const named = texts.flatMap((text) => pathsFor("core", "hookspath", text, env));
    return [join(common, "hooks"), ...named.map((path) => resolve(checkout, path))];
  });
  return { files, hooks };
}
