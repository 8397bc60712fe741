import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { entriesOf, isWithin } from "@docket-agent/kit/paths";
import ignore, { type Ignore } from "ignore";
import { entryAt, parentsOf } from "../paths.js";

/** Tools make these in any project, and most hold a .gitignore of their own, so that projects do not list them. */
const always = ignore().add(
  "__pycache__/ .pytest_cache/ .mypy_cache/ .ruff_cache/ .hypothesis/ .tox/ .nox/ .coverage node_modules/".split(" "),
);

/** A build puts its output beside such a file. */
const manifest = /^(package\.json|pom\.xml|build\.gradle(\.kts)?)$/;

const maxPackages = 20;
const maxFolders = 500;
const maxFound = 100;
const maxRulesBytes = 1_000_000;

/** What git would ignore in a workspace. */
export class Ignored {
  readonly #rules = new Map<string, Ignore>();
  readonly #top: string;

  constructor(private readonly workspace: string) {
    this.#top = [workspace, ...parentsOf(workspace)].find((folder) => entryAt(join(folder, ".git"))) ?? workspace;
  }

  has(path: string, isFolder: boolean): boolean {
    const from = (folder: string) => `${path.slice(folder.length + 1)}${isFolder ? "/" : ""}`;
    if (!isWithin(dirname(path), this.workspace) || /\/\.git(\/|$)/.test(path)) return false;
    for (const folder of parentsOf(path).filter((each) => isWithin(each, this.#top))) {
      const { ignored, unignored } = this.#rulesIn(folder).test(from(folder));
      if (ignored || unignored) return ignored;
    }
    return always.ignores(from(this.workspace));
  }

  /** The ignored folders that exist, and the packages outside them, from the top down and within a bound. */
  folders(): { ignored: string[]; packages: string[] } {
    const [pending, found, packages] = [[this.workspace], [] as string[], [] as string[]];
    for (let next = 0; next < Math.min(pending.length, maxFolders); next++) {
      const folder = pending[next] as string;
      const entries = entriesOf(folder);
      if (entries.some(({ name }) => manifest.test(name))) packages.push(folder);
      for (const entry of entries.filter((each) => each.isDirectory() && each.name !== ".git")) {
        const path = join(folder, entry.name);
        (this.has(path, true) ? found : pending).push(path);
      }
    }
    return { ignored: found.slice(0, maxFound), packages: packages.slice(0, maxPackages) };
  }

  #rulesIn(folder: string): Ignore {
    const read = (name: string) => {
      const found = entryAt(join(folder, name));
      return found?.isFile() && found.size < maxRulesBytes ? readFileSync(join(folder, name), "utf8") : "";
    };
    const rules =
      this.#rules.get(folder) ??
      ignore({ ignoreCase: false, allowRelativePaths: true }).add(read(".git/info/exclude")).add(read(".gitignore"));
    this.#rules.set(folder, rules);
    return rules;
  }
}
