import { cpSync, existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../repo/programs.js";
import { coreName, filesIn, readJson } from "../repo/workspace.js";
import { type Cell, type Core, failed } from "./cell.js";
import type { KitReport } from "./in-cell.js";
import type { Pair } from "./install.js";
import { type Places, typeCheck } from "./type-check.js";

const kitTimeoutMs = 300_000;

/** Many commits share one version, so a core is known by its bytes. */
export function wrongCore(core: Core, places: Places, { kit, pluginsCore }: KitReport): string | undefined {
  if (!kit.startsWith(`${places.core}/`)) return `The kit was loaded from ${kit}, not from ${places.core}.`;
  const carriesItsOwn = pluginsCore.startsWith(`${places.plugin}/`);
  if (pluginsCore !== places.core && !carriesItsOwn) return `The plugin sees ${pluginsCore}, not ${places.core}.`;
  const differs = (file: string) =>
    !existsSync(join(places.core, file)) ||
    !readFileSync(join(places.core, file)).equals(readFileSync(join(core.unpacked, file)));
  const file = filesIn(core.unpacked).find(differs);
  return file && `The core that was loaded is not ${core.label}: ${file} differs.`;
}

/** Judges a pair that is installed in the folder `cell`. */
export async function examine(root: string, { row, core }: Pair, cell: string): Promise<Cell> {
  const installed = (name: string) => realpathSync(join(cell, "node_modules", name));
  const places = { cell, plugin: installed(row.manifest.name), core: installed(coreName) };

  const { checked, errors } = await typeCheck(root, row, places);
  if (errors) return failed("types", errors);

  const reportFile = join(cell, "report.json");
  cpSync(new URL("in-cell.js", import.meta.url), join(cell, "in-cell.js"));
  const options = { timeoutMs: kitTimeoutMs, env: { NODE_PATH: "" } };
  const { output } = await attempt(cell, [process.execPath, "in-cell.js", places.plugin, reportFile], options);
  if (!existsSync(reportFile)) return failed("kit", `The kit did not finish.\n${output}`);

  const report = readJson<KitReport>(reportFile);
  const wrong = wrongCore(core, places, report);
  if (wrong) return failed("core", wrong);
  const { length } = report.cases;
  if (length === 0) return failed("kit", "The kit has no case for this plugin.");
  const broken = report.cases.flatMap(({ name, error }) => (error === undefined ? [] : [`${name}\n${error}`]));
  if (broken.length > 0) return failed("kit", `${broken.length} of ${length} cases failed.\n${broken.join("\n\n")}`);
  return { outcome: "pass", detail: `${length} ${length === 1 ? "case" : "cases"}, ${checked}` };
}
