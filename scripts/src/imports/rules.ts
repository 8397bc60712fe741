import { existsSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix } from "node:path";
import { filesIn, kitPath, type Package, packagesIn } from "../repo/workspace.js";
import { type Import, packageOf, readSource, sourceExtension } from "./read-source.js";

/** A layer of core may import itself and those after it. */
const layers = ["testing", "host", "operator", "dispatcher", "gates", "task", "contract"];

/** `contract` is held to it too, because `task` imports it. */
const pureLayers = ["task", "contract"];

/** All that a pure layer may import from outside core. `resolve` is missing as it reads the working directory. */
const pureImports: Record<string, readonly string[] | "all"> = {
  zod: "all",
  "node:crypto": ["createHash", "hash"],
  "node:path": ["basename", "dirname", "extname", "isAbsolute", "join", "normalize", "relative", "sep"],
  "node:util": ["isDeepStrictEqual"],
};

const layerOf = (path: string) => /^core\/src\/([^/]+)\//.exec(path)?.[1] ?? "";

function layerFault(from: string, to: string): string | undefined {
  if (layers.indexOf(to) >= layers.indexOf(from)) return undefined;
  return `${from}/ may not import ${to}/. Imports run ${layers.join(" -> ")}`;
}

function purityFault(layer: string, { specifier = "", typesOnly, names }: Import): string | undefined {
  const allowed = pureImports[specifier] ?? [];
  if (typesOnly || allowed === "all" || names.every((name) => allowed.includes(name))) return undefined;
  return `${layer}/ does no I/O, so it may not import ${specifier ? `this from ${specifier}` : "by a computed name"}`;
}

/** Tests and type checks see `devDependencies`, so nothing else notices such a library until a user's task needs it. */
function libraryFault({ path, manifest }: Package, file: string, { specifier, typesOnly }: Import): string | undefined {
  if (specifier === undefined || typesOnly || /^[./]/.test(specifier) || isBuiltin(specifier)) return undefined;
  // What the package leaves out is only there to be bundled, as for a browser.
  const built = file.replace(`${path}/src/`, "!dist/");
  if ((manifest.files as string[] | undefined)?.some((pattern) => built.startsWith(`${pattern}/`))) return undefined;
  const library = packageOf(specifier);
  if (library in { ...manifest.dependencies, ...manifest.peerDependencies } || library === manifest.name)
    return undefined;
  return `${library} is not installed with ${manifest.name}. Add it to "dependencies" in ${path}/package.json`;
}

function importFault(owner: Package, file: string, used: Import, all: readonly Package[]): string | undefined {
  const { specifier = "" } = used;
  const layer = layerOf(file);
  if (/^[./]/.test(specifier)) {
    const target = posix.join(specifier.startsWith("/") ? "/" : posix.dirname(file), specifier);
    if (!target.startsWith(`${owner.path}/`)) return `${specifier} is outside ${owner.path}. Import a package by name`;
    if (owner.kind !== "core" || target === "core/package.json") return undefined;
    return layerOf(target) ? layerFault(layer, layerOf(target)) : `${specifier} is in no layer of core`;
  }
  const target = all.find(({ manifest: { name } }) => specifier === name || specifier.startsWith(`${name}/`));
  if (!target) return pureLayers.includes(layer) ? purityFault(layer, used) : undefined;
  if (owner.kind === "core") return `core may not import ${specifier}, or any package of this workspace, by name`;
  if (target.kind === "core" && !used.typesOnly) {
    return `a ${owner.kind} imports only types from core. Write "import type", and take helpers from the host`;
  }
  if (target === owner || target.kind === "core" || target.kind === "kit") return undefined;
  return `a ${owner.kind} may not import ${specifier}. Move what they share to ${kitPath}`;
}

function* fileProblems(root: string, owner: Package, file: string, all: readonly Package[]): Generator<string> {
  const layer = layerOf(file);
  if (owner.kind === "core" && !layers.includes(layer)) {
    yield `${file}: this is in no layer of core. Move it to one of ${layers.join(", ")}.`;
    return;
  }
  const { imports, effects } = readSource(file, readFileSync(join(root, file), "utf8"));
  for (const used of imports) {
    const fault = importFault(owner, file, used, all) ?? libraryFault(owner, file, used);
    if (fault) yield `${file}:${used.line}: ${fault}.`;
  }
  for (const { line, name } of pureLayers.includes(layer) ? effects : []) {
    yield `${file}:${line}: ${layer}/ does no I/O and reads no clock, so it may not use ${name}. Pass the value in.`;
  }
}

/** Where the source of core, the plugins and the kit imports what it may not. */
export function importProblems(root: string): string[] {
  const all = packagesIn(root);
  return all
    .filter(({ kind, folder }) => ["core", "kit", "plugin"].includes(kind) && existsSync(join(folder, "src")))
    .flatMap((owner) =>
      filesIn(join(owner.folder, "src"))
        .filter((file) => sourceExtension.test(file))
        .flatMap((file) => [...fileProblems(root, owner, `${owner.path}/src/${file}`, all)]),
    );
}
