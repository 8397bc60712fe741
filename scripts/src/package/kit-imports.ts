import { readFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { packageOf, readSource, sourceExtension } from "../imports/read-source.js";
import { filesIn, type Package } from "../repo/workspace.js";

const specifiersIn = (file: string) =>
  readSource(file, readFileSync(file, "utf8")).imports.flatMap(({ specifier, typesOnly }) =>
    specifier && !typesOnly ? specifier : [],
  );

/** The packages that are imported by the parts of the built kit which a plugin's source uses. */
export function packagesImportedThrough(kit: Package, plugin: Package): string[] {
  const { resolve } = createRequire(join(kit.folder, "package.json"));
  const source = join(plugin.folder, "src");
  const kitFiles = new Set(
    filesIn(source)
      .filter((file) => sourceExtension.test(file))
      .flatMap((file) => specifiersIn(join(source, file)))
      .filter((specifier) => packageOf(specifier) === kit.manifest.name)
      .map((specifier) => resolve(specifier)),
  );
  const packages = new Set<string>();
  // The loop also visits the files that it adds.
  for (const file of kitFiles) {
    for (const specifier of specifiersIn(file)) {
      if (specifier.startsWith(".")) kitFiles.add(join(dirname(file), specifier));
      else if (!isBuiltin(specifier)) packages.add(packageOf(specifier));
    }
  }
  return [...packages].sort();
}
