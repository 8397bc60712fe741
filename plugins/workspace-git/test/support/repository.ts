import { makeHome } from "@docket-agent/test-kit/home";
import { call, done } from "@docket-agent/test-kit/script";
import { onTestFinished, vi } from "vitest";
import { sh } from "./trees.js";

export const shell = (command) => call("shell", { command });
export const write = (path, content = "new\n") => call("write_file", { path, content });

/** A checkout with one commit and no git identity. `run` has a worker make these calls in a worktree, and report. */
export async function checkout(script = "", env = {}) {
  let calls = [];
  const worker = () => calls.shift() ?? done();
  const home = await makeHome({ worker }, { env });
  vi.stubEnv("GIT_CONFIG_GLOBAL", "/dev/null");
  onTestFinished(() => void vi.unstubAllEnvs());
  const inCheckout = (more) => sh(home.workspace, more).trim();
  inCheckout(`git init -qb main; seq 20 > list.txt; printf '.env\\nnode_modules\\n*.log\\n' > .gitignore
    git add .; git commit -qm First; ${script}`);
  const host = await home.open();
  const ended = async (task) => {
    await host.resume(task);
    return host.operator.wait({ id: task.id, waitMs: 60_000 });
  };
  return {
    ...home,
    host,
    sh: inCheckout,
    apply: ({ id }) => host.operator.apply({ id }),
    async run(given, fields = {}) {
      calls = given;
      return ended(await host.submit({ worktree: true, ...fields }));
    },
    async followUp({ id }, given, text = undefined) {
      calls = given;
      return ended(await (text ? host.operator.continue({ id, text }) : host.operator.reopen({ id })));
    },
  };
}
