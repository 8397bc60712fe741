import { randomUUID } from "node:crypto";
import type { ForkOptions, JudgeFork } from "../../contract/judge.js";
import type { Authority } from "../../contract/task.js";
import type { Deadline } from "../../gates/deadline.js";
import { namedByHiddenChecks } from "../../gates/hidden-checks.js";
import type { OutsideWatch } from "../../gates/outside-watch.js";
import { type Scope, writtenChecks } from "../../gates/rules.js";
import { type Scoped, scopeOf, withTwins } from "../../gates/scope-of.js";
import { refused, type Toolbox } from "../../gates/toolbox.js";
import type { Task } from "../../task/state.js";
import type { Work } from "../workspace/work.js";

const noGrants = { allow: [], allowOutside: [], network: [], secrets: [] };

export interface Forking {
  readonly task: Task & Scoped;
  readonly work: Work;
  readonly toolbox: Toolbox;
  readonly deadline: Deadline;
  readonly watch: OutsideWatch;
  readonly stepCheck: string | undefined;
  /** Those that this judge may run. */
  readonly hiddenChecks: readonly string[];
}

/** Makes a fork, and puts it behind the task's gates with a sandbox scope of its own. */
export async function openFork(options: ForkOptions, forking: Forking): Promise<{ fork: JudgeFork; scope: Scope }> {
  const { task, work, toolbox, deadline, watch, stepCheck, hiddenChecks } = forking;
  const [{ signal }, { entry }, { policy }] = [deadline, task, toolbox];
  const checks = [...writtenChecks(entry), ...hiddenChecks];
  // An attempt's judges get a fork of its fork.
  const outer = task.fork?.copy;
  const isInPlace = toolbox.showsInPlace(checks, entry.authority) && outer?.isInPlace !== false;
  const { folder, root, original, dispose, ...found } = await work.fork(options, isInPlace, signal);

  const id = `${task.id}.${randomUUID()}`;
  const copy = { original, worktree: entry.authority.worktree, ...outer, root, isInPlace };
  const named = task.fork?.named ?? namedByHiddenChecks(entry);
  const scoped = (grants: Partial<Authority>, allowed: readonly string[], hidden: readonly string[]): Scoped => ({
    id: task.id,
    checksAllowed: task.checksAllowed,
    services: [],
    entry: {
      ...entry,
      checks: allowed,
      hiddenChecks: undefined,
      steps: undefined,
      authority: { ...entry.authority, workspace: folder, worktree: undefined, ...grants },
    },
    fork: { id, copy, named, hidden: withTwins([...policy.hidden(), ...hidden], copy) },
  });
  const forCheck = scoped({}, checks, named);
  const forHidden = scoped({ read: [...(entry.authority.read ?? []), ...named] }, checks, []);
  // Its services would have the task's grants.
  const forOwn = scoped({ ...noGrants, services: undefined, setup: undefined }, [], named);

  const scope = { ...scopeOf(forOwn, policy), checks: entry.checks };
  const fork: JudgeFork = {
    ...found,
    isInPlace,
    dispose: () => toolbox.scopes.close(id, true).then(dispose),
    run(command, timeoutMs) {
      const isCheck = command === stepCheck || checks.includes(command);
      const as = hiddenChecks.includes(command) ? forHidden : isCheck ? forCheck : forOwn;
      const running = toolbox.runCheck({ command, timeoutMs }, as, { stepCheck: command, saved: undefined }, signal);
      return deadline.excuse(`${id} ${command}`, watch.during(command, as, running));
    },
    tools: toolbox.catalog.specsFor(entry.authority),
    async call(call, maxShown) {
      const admitted = toolbox.admit(call, scope);
      if ("outcome" in admitted) return admitted;
      if (admitted.needsApproval || admitted.reach === "outside")
        return refused("A judge's calls stay within its copy.");
      return toolbox.run(admitted, task.id, signal, undefined, { maxShown });
    },
  };
  return { fork, scope };
}
