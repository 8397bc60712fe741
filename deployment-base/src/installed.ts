import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";

const ownManifest = new URL("../package.json", import.meta.url);

export const ownPackage = (): { version: string; dependencies: Record<string, string> } =>
  JSON.parse(readFileSync(ownManifest, "utf8"));

/** The folders of the plugins that ship with the command. */
export function bundledPlugins(): string[] {
  const { resolve } = createRequire(ownManifest);
  return Object.keys(ownPackage().dependencies)
    .filter((name) => name.startsWith("@docket-agent/") && name !== "@docket-agent/core")
    .map((name) => dirname(resolve(`${name}/package.json`)));
}
