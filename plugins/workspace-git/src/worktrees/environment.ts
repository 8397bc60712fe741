import { existsSync, lstatSync, readFileSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import type { ConfinedCommand, Worktree } from "@docket-agent/core";
import { entriesOf } from "@docket-agent/kit/paths";
import { type Move, movedPath } from "../copies/relocate.js";

const searchPaths = ["PATH", "VIRTUAL_ENV", "PYTHONPATH", "NODE_PATH", "UV_PROJECT_ENVIRONMENT"];

/** Where the editable installs of a Python environment look for their modules. */
function editablePaths(root: string): string[] {
  const folders = entriesOf(join(root, "lib")).map(({ name }) => join(root, "lib", name, "site-packages"));
  return folders.flatMap((folder) =>
    entriesOf(folder).flatMap((entry) => {
      const isFinder = /^__editable__.*finder\.py$/.test(entry.name);
      if (!entry.isFile() || !(isFinder || entry.name.endsWith(".pth"))) return [];
      const text = readFileSync(join(folder, entry.name), "utf8");
      if (!isFinder) return text.split(/\r?\n/).filter(isAbsolute);
      return (/^MAPPING.*/m.exec(text)?.[0].match(/(?<=')\/[^']+/g) ?? []).map(dirname);
    }),
  );
}

/** A build may run `git submodule update`, which fails on a copy of a submodule's files unless told to skip it. */
function skippingSubmodules(repository: string, env: ConfinedCommand["env"]): ConfinedCommand["env"] {
  const file = join(repository, ".gitmodules");
  if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) return {};
  const sections = readFileSync(file, "utf8").matchAll(/\[submodule "([^"\n\0]+)"\][^[]*?^\s*path *= *([^\r\n\0]+)/gm);
  const copied = [...sections].filter(([, , path = ""]) => existsSync(join(repository, path.trim(), ".git")));
  const first = Number(env.GIT_CONFIG_COUNT ?? 0);
  const settings = copied.flatMap(([, name], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, `submodule.${name}.update`],
    [`GIT_CONFIG_VALUE_${first + index}`, "none"],
  ]);
  return { ...Object.fromEntries(settings), GIT_CONFIG_COUNT: `${first + copied.length}` };
}

/**
 * A host that was started in an activated virtual environment would have every command import the checkout's code. One
 * inside the checkout gives way to its copy. For one elsewhere, the worktree's code comes first on Python's path.
 */
export function environment({ repository, folder }: Worktree, env: ConfinedCommand["env"]): ConfinedCommand["env"] {
  const move: Move = { from: repository, to: folder };
  const inWorktree = (path: string) => {
    const moved = isAbsolute(path) ? movedPath(path, move) : undefined;
    return moved && existsSync(moved) ? moved : undefined;
  };
  const result = { ...env, ...skippingSubmodules(repository, env) };
  for (const name of searchPaths) {
    const paths = env[name]?.split(":").map((path) => inWorktree(path) ?? path);
    if (paths) result[name] = paths.join(":");
  }
  const first = [result.VIRTUAL_ENV, result.CONDA_PREFIX]
    .flatMap((root) => (root && !root.startsWith(folder) ? editablePaths(root) : []))
    .flatMap((path) => inWorktree(path) ?? []);
  if (first.length > 0) result.PYTHONPATH = [...first, result.PYTHONPATH || []].flat().join(":");
  return result;
}
