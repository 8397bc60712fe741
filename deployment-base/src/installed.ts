import { readFileSync, realpathSync } from "node:fs";
import type { HomeOptions } from "@docket-agent/core/host";
import { preloaded } from "./preloaded.js";

const ownManifest = new URL("../package.json", import.meta.url);

export const ownPackage = (): { version: string; dependencies: Record<string, string> } =>
  JSON.parse(readFileSync(ownManifest, "utf8"));

/** Both the workspace and the tarball put them here, and asking Node to resolve each would slow every command. */
const folderOf = (name: string) => realpathSync.native(new URL(`node_modules/${name}`, ownManifest));

/** The folders of the plugins that ship with the command. */
export function bundledPlugins(): string[] {
  return Object.keys(ownPackage().dependencies)
    .filter((name) => name.startsWith("@docket-agent/") && name !== "@docket-agent/core")
    .map(folderOf);
}

/** Takes a plugin from the bundle, unless it is another release than the one that ships with the command. */
export const importBundled: NonNullable<HomeOptions["importing"]> = ({ name, folder }) =>
  preloaded.has(name) && folder === folderOf(name) ? preloaded.get(name)?.() : undefined;
