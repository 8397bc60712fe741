import { basename, dirname } from "node:path/posix";
import { isCode } from "@docket-agent/kit/test-paths";
import type { Reach } from "../commands/reach.js";
import { isManifest } from "./manifests.js";

/** No list can name every runner's files, so these go by how such files are usually named and where they lie. */

const isNoSetting =
  /lock|\.(md|rst|sum|log)$|^\.(env|git|docker)|^(requirements|config|settings|app|schema|openapi)\b/i;
const settingsName =
  /^\.|file$|\.(toml|ya?ml|jsonc?|ini|cfg|conf|xml|properties|props|targets|sln|\w+proj|runsettings|sbt|cabal|edn)$|^(Package\.swift|build\.zig|project\.clj)$/;

function mayBeSetting(path: string, { folders }: Reach): boolean {
  const isWhereItRuns = dirname(path) === "." || folders.has(dirname(path));
  return isWhereItRuns && !isManifest(path) && !isNoSetting.test(basename(path));
}

/** It is named for one of the check's programs, as `.proverc`, `gulpfile.js` and `composer.json` are. */
export function isNamedForTool(path: string, reach: Reach): boolean {
  const name = basename(path).toLowerCase().replace(/^\./, "");
  const rest = isCode(path) ? /^(file|\.conf(ig)?)?\.\w+$/ : /^(rc|file)?($|[._-])/;
  // Under `docker build` or `mkdocs build`, such a file is the work.
  const isJudge = (tool: string) => reach.asksForTests || tool.includes("lint") || basename(path).startsWith(".");
  const isFor = (tool: string) => name.startsWith(tool) && rest.test(name.slice(tool.length)) && isJudge(tool);
  return mayBeSetting(path, reach) && [...reach.tools].some(isFor);
}

/** A program that could not be followed may take its orders from it. A file that the check names is what it inspects. */
export const maySetUpTool = (path: string, reach: Reach): boolean =>
  reach.isOpaque &&
  reach.asksForTests &&
  mayBeSetting(path, reach) &&
  settingsName.test(basename(path)) &&
  !reach.named.has(path);
