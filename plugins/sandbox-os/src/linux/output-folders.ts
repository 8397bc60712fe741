import { basename, dirname, join } from "node:path";
import { entriesOf } from "@docket-agent/kit/paths";
import { entryAt, words } from "../paths.js";
import { maxMounts } from "./stage.js";

/*
 * A build often starts by removing its output folder, and a mount point cannot be removed. So a step that declares its
 * paths gets a copy of such a folder, whose changes are then saved. Other ignored folders may hold data that steps share.
 */

const names = words(`
  dist build out lib es esm cjs target coverage htmlcov test-results playwright-report
  .nyc_output .next .nuxt .output .svelte-kit
`);
const maxEntries = 2000;
const maxBytes = 32_000_000;

/** Whether an ignored folder holds a build's output, and can be copied for each command and written back. */
export function isSmallOutput(folder: string): boolean {
  if (!names.includes(basename(folder)) || entriesOf(dirname(folder)).length > maxMounts) return false;
  const paths = [folder];
  let bytes = 0;
  for (const path of paths) {
    const found = entryAt(path);
    if (!found) continue;
    const needed = found.isDirectory() ? 0o700 : 0o400;
    if (found.uid !== process.getuid?.() || (found.mode & needed) !== needed) return false;
    if (found.isDirectory()) for (const { name } of entriesOf(path)) paths.push(join(path, name));
    else if (found.isFile() || found.isSymbolicLink()) bytes += found.size;
    else return false;
    if (paths.length > maxEntries || bytes > maxBytes) return false;
  }
  return true;
}
