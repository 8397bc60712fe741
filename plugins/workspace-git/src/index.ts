import type { Plugin } from "@docket-agent/core";
import * as z from "zod";
import { createGit } from "./git.js";
import { toBytePath } from "./snapshots/entry.js";
import { gitSnapshots } from "./snapshots/workspaces.js";
import { gitMerging } from "./worktrees/merging.js";
import { gitWorktrees } from "./worktrees/worktrees.js";

const name = "workspace-git";

const bytes = z.coerce.number("must be a number of bytes").int().positive();
const skipped = z
  .string()
  .trim()
  .regex(/^[^*]*$/, "is taken as written, without wildcards; name the file or folder")
  .overwrite((path) => path.replace(/^\.\/|\/+$/g, ""))
  .regex(/^(?![/~]|\.\.?(\/|$))./, "must be a name, or a path from the workspace");

const config = z.strictObject({
  // A file is read whole, and Node reads no more than this at once.
  maxFileBytes: bytes.max(2e9).default(1e8),
  maxBytes: bytes.default(4e9),
  skip: z.array(skipped).default([]),
});

export default {
  name,
  config,
  setup(host, settings) {
    const git = createGit(host.spawn);
    const { outputOf, ...snapshots } = gitSnapshots(host, git, { ...settings, skip: settings.skip.map(toBytePath) });
    host.hooks.workspaces.tap(name, (register) => register({ ...snapshots, ...gitMerging(host, git, { outputOf }) }));
    host.hooks.worktrees.tap(name, (register) => register(gitWorktrees(host, git)));
  },
} satisfies Plugin<z.output<typeof config>>;
