import { normalize } from "node:path";
import type { PlannedStep } from "../contract/task.js";

/** A declared path in its one spelling, "." for all. `folder/**` is the folder; no other pattern is a path. */
export function declaredPath(written: string): string | undefined {
  const path = normalize(written.trim().replace(/(^|\/)\*\*?$/, "$1.")).replace(/(?<=.)\/$/, "");
  return written.trim() === "" || /^(\/|\.\.(\/|$))|[*?\0]/.test(path) ? undefined : path;
}

export const writesOf = ({ writes }: PlannedStep): string[] | undefined =>
  writes?.flatMap((path) => declaredPath(path) ?? []);

/** The paths as prefixes to compare. Letter case and Unicode form are ignored, since some file systems do. */
export const prefixesOf = (plan: PlannedStep): string[] =>
  (writesOf(plan) ?? ["."]).map((path) => (path === "." ? "" : `${path.normalize().toLowerCase()}/`));
