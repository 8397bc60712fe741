import { basename, dirname } from "node:path/posix";
import type { FileChange } from "@docket-agent/core";
import { isWithin } from "@docket-agent/kit/paths";
import { isCode, isData, isInstalled, isTest } from "@docket-agent/kit/test-paths";
import type { Family } from "../commands/programs.js";
import type { Files } from "../files.js";
import { onlyListsSources } from "./build-files.js";
import { isIncludedBySettings, isLoadedByRunner, isNamedByCode, isReadByTests, isTestHelper } from "./references.js";
import type { Scene } from "./scene.js";
import { isSetting, pytestHook, shadowsPython } from "./settings.js";
import { holdsTests } from "./test-code.js";
import { isNamedForTool, maySetUpTool } from "./tool-files.js";

export type Role = "runner" | "test" | "data";

/** Folders of packages among the project's own files, each with the file that changes when one is installed there. */
const vendored: readonly (readonly [folder: string, list: string, Family])[] = [
  ["vendor/", "go.mod", "go"],
  ["vendor/", "composer.lock", "other"],
  ["vendor/bundle/", "Gemfile.lock", "other"],
];

async function hasOtherHooks(path: string, files: Files): Promise<boolean> {
  const hooksIn = (text = "") =>
    text
      .split(/^(?=\S)/m)
      .flatMap((statement) => (pytestHook.test(statement) ? statement.trim() : []))
      .join("\n");
  const { before, after } = await files.versions(path);
  return hooksIn(before) !== hooksIn(after);
}

async function isOfRunner({ path, status }: FileChange, scene: Scene): Promise<boolean> {
  const { reach, files, changed } = scene;
  const before = await files.pathsBefore();
  const oldNeighbours = () => [...before].filter((each) => each.startsWith(`${dirname(path)}/`));
  // Committed packages. A new one is a dependency, but a new program could stand in for any other.
  if (/(^|\/)node_modules\//.test(path)) return status !== "added" || path.includes("/.bin/");
  const [, list] =
    vendored.find(
      ([folder, list, family]) => path.startsWith(folder) && before.has(list) && reach.families.has(family),
    ) ?? [];
  if (list) return !changed.some((each) => each.path === list);
  // The rest of a virtual environment is the fork's to put back.
  if (status === "added" && (isInstalled(path) || basename(path) === "pyvenv.cfg")) return false;
  // It keeps an option's value, whatever the build file then says.
  if (basename(path) === "CMakeCache.txt") return reach.families.has("other");
  // These govern only their own folder, and a new folder has none of the original tests.
  const isInNewFolder = () => dirname(path) !== "." && oldNeighbours().length === 0;
  if (status === "added" && isSetting(path, ["lint", "make", "javascript", "other"]) && isInNewFolder()) return false;
  if ((isSetting(path, reach.families) || isNamedForTool(path, reach)) && !isData(path)) {
    const sources = changed.flatMap((each) => (each.status !== "modified" && !isTest(each.path) ? each.path : []));
    const { before: old, after = "" } = await files.versions(path);
    return !onlyListsSources({ before: old, after }, sources);
  }
  if (reach.scripts.has(path) || (isSetting(path, reach.families) && !/fixtures?|data/.test(path))) return true;
  const startsPython = reach.families.has("python") && (reach.runsTests || reach.lints);
  const isMoved = () =>
    changed.some(
      (each) => each.status === "deleted" && [`src/${each.path}`, each.path.replace(/^src\//, "")].includes(path),
    );
  if (status === "added" && startsPython && shadowsPython(path, [".", "src", ...reach.folders]) && !isMoved())
    return true;
  // A type checker reads a stub in place of the module beside it.
  if (status === "added" && reach.lints && path.endsWith(".pyi") && before.has(path.slice(0, -1))) return true;
  if (status !== "added" && (await isIncludedBySettings(path, scene))) return true;
  // A folder with a module file of its own is no longer part of `./...`.
  if (status === "added" && basename(path) === "go.mod" && reach.families.has("go")) {
    return oldNeighbours().some(isTest);
  }
  return basename(path) === "conftest.py" && reach.runsTests && hasOtherHooks(path, files);
}

/** The role of a whole file in a check. Undefined if it is the work, or only a part of it can be the check's. */
export async function roleOf(change: FileChange, scene: Scene): Promise<Role | undefined> {
  const { path, status } = change;
  const { reach, files } = scene;
  if (reach.tests.has(path)) return "test";
  if (await isOfRunner(change, scene)) return "runner";
  if (isInstalled(path)) return undefined;
  const isUnder = (paths: ReadonlySet<string>) => [...paths].some((each) => isWithin(path, each));
  if (isUnder(reach.expected) && status !== "added") return "data";
  if (isData(path) && (reach.runsTests || (reach.runsWork && isUnder(reach.named) && status !== "added")))
    return "data";
  if (!reach.runsTests) return undefined;
  if (isTest(path)) return "test";
  if (maySetUpTool(path, reach) && !(await isNamedByCode(path, scene))) return "data";
  if (!isCode(path)) return status !== "added" && (await isReadByTests(path, scene)) ? "data" : undefined;
  if (holdsTests(path, (await files.text(status === "added" ? "after" : "before", path)) ?? "")) return "test";
  if (status === "added") return undefined;
  return (await isLoadedByRunner(path, scene)) ? "runner" : (await isTestHelper(path, scene)) ? "test" : undefined;
}
