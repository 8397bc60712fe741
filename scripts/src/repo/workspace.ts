import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Manifest } from "@docket-agent/compat";

export { coreName, type Manifest } from "@docket-agent/compat";

export const checkout = resolve(fileURLToPath(new URL("../../..", import.meta.url)));
/** The one folder under `plugins/` that is not a plugin. */
export const kitPath = "plugins/kit";

export interface Package {
  readonly kind: "core" | "kit" | "plugin" | "compat" | "command" | "deployment";
  /** From the root, as in `plugins/ledger-file`. */
  readonly path: string;
  readonly folder: string;
  readonly manifest: Manifest;
}

export const readJson = <Value>(file: string): Value => JSON.parse(readFileSync(file, "utf8").trimStart());
export const writeJson = (file: string, value: unknown) => writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);
export const manifestIn = (folder: string) => readJson<Manifest>(join(folder, "package.json"));

/** Every package that is released, found by its folder. */
export function packagesIn(root: string): Package[] {
  const under = (parent: string) =>
    (existsSync(join(root, parent)) ? readdirSync(join(root, parent)) : []).sort().map((name) => `${parent}/${name}`);
  const ofKind = (kind: Package["kind"], paths: string[]) =>
    paths
      .filter((path) => existsSync(join(root, path, "package.json")))
      .map((path) => ({ kind, path, folder: join(root, path), manifest: manifestIn(join(root, path)) }));
  return [
    ...ofKind("core", ["core"]),
    ...ofKind("kit", [kitPath]),
    ...ofKind(
      "plugin",
      under("plugins").filter((path) => path !== kitPath),
    ),
    ...ofKind("compat", ["deployment-base/compat"]),
    ...ofKind("command", ["deployment-base/cli"]),
    ...ofKind("deployment", ["deployment-base"]),
  ];
}

/** The files under a folder, from that folder, in order. */
export function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== "node_modules")
    .flatMap((entry) =>
      entry.isDirectory() ? filesIn(join(folder, entry.name)).map((file) => `${entry.name}/${file}`) : [entry.name],
    )
    .sort();
}

/** Writes each text at its path from a folder, and makes the folders on the way. */
export function writeFiles(folder: string, files: Readonly<Record<string, string>>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}
