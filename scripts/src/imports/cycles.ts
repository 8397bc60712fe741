import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { filesIn, packagesIn } from "../repo/workspace.js";
import { readSource, sourceExtension } from "./read-source.js";

type Graph = ReadonlyMap<string, readonly string[]>;

/** For each source file in a folder, those of the folder that it imports at run time, with `import()` included. */
function importGraph(folder: string): Graph {
  const files = filesIn(folder).filter((file) => sourceExtension.test(file) && !/\.d\.[cm]?ts$/.test(file));
  // An import names the built file, as `./a.js` does for `a.ts`.
  const byStem = new Map(files.map((file) => [file.replace(sourceExtension, ""), file]));
  const importsOf = (file: string) =>
    readSource(file, readFileSync(join(folder, file), "utf8"))
      .imports.filter(({ specifier, typesOnly }) => specifier?.startsWith(".") && !typesOnly)
      .flatMap(
        ({ specifier = "" }) => byStem.get(posix.join(file, "..", specifier).replace(sourceExtension, "")) ?? [],
      );
  return new Map(files.map((file) => [file, [...new Set(importsOf(file))]]));
}

/** A depth-first search. It finds at least one cycle in each group of files that import one another. */
function cyclesIn(graph: Graph): string[][] {
  const cycles: string[][] = [];
  const finished = new Set<string>();
  const visit = (file: string, path: readonly string[]) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file]);
    else if (!finished.has(file)) {
      for (const imported of graph.get(file) ?? []) visit(imported, [...path, file]);
      finished.add(file);
    }
  };
  for (const file of graph.keys()) visit(file, []);
  return cycles;
}

/** The import cycles among the source files of each package, and of the scripts. */
export function cycleProblems(root: string): string[] {
  const advice = 'Move what they share to a file of its own, or write "import type" if only types are needed.';
  return [...packagesIn(root).map(({ path }) => path), "scripts"]
    .map((path) => `${path}/src`)
    .filter((source) => existsSync(join(root, source)))
    .flatMap((source) =>
      cyclesIn(importGraph(join(root, source))).map(
        (cycle) => `${source}: an import cycle, ${cycle.join(" -> ")}. ${advice}`,
      ),
    );
}
