import { makeHome } from "@docket-agent/test-kit/home";
import { done } from "@docket-agent/test-kit/script";
import { gitEnv, sh, treeOf } from "./trees.js";

export const numbered = "seq 1 20 > list.txt";
export const repository = `git init -q -b main; ${numbered}; git add .; git commit -qm first`;

/** A home whose worker makes these calls and reports, in a workspace that the script makes. */
export async function homeWith(script, calls, { config, env, parts } = {}) {
  const worker = ({ turn }) => calls[turn] ?? done();
  const home = await makeHome({ worker, ...parts }, { config, env: { ...gitEnv, ...env } });
  sh(home.workspace, script);
  return { ...home, sh: (more) => sh(home.workspace, more), tree: () => treeOf(home.workspace) };
}

export async function ran(...given) {
  const home = await homeWith(...given);
  const before = home.tree();
  const host = await home.open();
  const task = await host.run();
  const { id } = task;
  const [diff, undo] = ["diff", "undo"].map(
    (name) =>
      (more = {}) =>
        host.operator[name]({ id, ...more }),
  );
  return { ...home, host, task, before, diff, undo };
}
