import { spawn } from "node:child_process";
import { mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@docket-agent/test-kit/home";
import plugin from "../../dist/index.js";
import { sh } from "./trees.js";

/** The plugin's `workspaces`, as a new process would have it. Its programs start through the command `under`. */
export function workspacesIn(home, settings = {}, under = []) {
  const registered = [];
  const host = {
    home,
    error: (code, message) => Object.assign(new Error(message), { code }),
    spawn(command, cwd, env) {
      const [program, ...args] = [...under, ...command];
      return spawn(program, args, { cwd, env });
    },
    hooks: {
      workspaces: { tap: (_, tap) => tap((given) => registered.push(given)) },
      worktrees: { tap() {} },
    },
  };
  plugin.setup(host, plugin.config.parse(settings));
  return registered[0];
}

/** A project that the script makes, in which the workspace is the folder `under`. */
export function project(script, under = "", settings = {}) {
  const root = realpathSync(temporaryFolder());
  const [home, folder] = [join(root, "home"), join(root, "project")];
  for (const path of [home, folder]) mkdirSync(path);
  sh(folder, script);
  const [workspaces, place] = [workspacesIn(home, settings), { workspace: join(folder, under) }];
  return {
    home,
    folder,
    place,
    workspaces,
    sh: (more) => sh(folder, more),
    snapshot: async () => (await workspaces.snapshot(place)).id,
  };
}
