import { cpSync } from "node:fs";
import { join } from "node:path";
import { bin } from "../bench/home.js";
import { checkout } from "../repo/workspace.js";

/** What `slugify.js` must become. */
export const fixed = `\
export function slugify(title) {
  return title.toLowerCase().match(/[a-z0-9]+/g)?.join("-") ?? "";
}
`;

/** Gives a copy of the example in `root`, and the command for a home beside it. */
export function exampleIn(root: string): { workspace: string; docket: string[] } {
  const workspace = join(root, "project");
  cpSync(join(checkout, "deployment-base/examples/failing-test"), workspace, { recursive: true });
  return {
    workspace,
    docket: [process.execPath, bin, "--home", join(root, "home")],
  };
}
