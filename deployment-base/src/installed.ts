import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import type { HomeOptions } from "@docket-agent/core/host";
import { preloaded } from "./preloaded.js";

const ownManifest = new URL("../package.json", import.meta.url);

export const ownPackage = (): { version: string; dependencies: Record<string, string> } =>
  JSON.parse(readFileSync(ownManifest, "utf8"));

const folderOf = (name: string) => dirname(createRequire(ownManifest).resolve(`${name}/package.json`));

/** The folders of the plugins that ship with the command. */
export function bundledPlugins(): string[] {
  return Object.keys(ownPackage().dependencies)
    .filter((name) => name.startsWith("@docket-agent/") && name !== "@docket-agent/core")
    .map(folderOf);
}

/** Takes a plugin from the bundle, unless it is another release than the one that ships with the command. */
export const importBundled: NonNullable<HomeOptions["importing"]> = ({ name, folder }) =>
  preloaded.has(name) && folder === folderOf(name) ? preloaded.get(name)?.() : undefined;
