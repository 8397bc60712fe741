import { join, relative } from "node:path";
import { forkNameOf, ownView } from "../task/attempts/rules.js";
import type { Step, Task } from "../task/state.js";
import { namedByHiddenChecks } from "./hidden-checks.js";
import {
  type Copy,
  contains,
  gate,
  gateCheck,
  type Policy,
  type Scope,
  type ServicePlan,
  writtenChecks,
} from "./rules.js";

export type Scoped = Pick<Task, "id" | "entry" | "checksAllowed" | "services"> & {
  /** For commands that run in a fork. */
  readonly fork?: Pick<Scope, "id" | "copy" | "hidden"> & {
    /** What the hidden checks name, from the real workspace. */
    readonly named: readonly string[];
  };
};

/** The paths, and for each that is in the original its twin in the copy. */
export const withTwins = (paths: readonly string[], { root, original }: Copy): string[] =>
  paths.flatMap((path) => (contains(original, path) ? [path, join(root, relative(original, path))] : path));

/** The task as a step's calls and judges get it. For an attempt, that is in its fork, with a sandbox of its own. */
export function inScope(task: Task, step: Step, policy: Policy): Task & Scoped {
  const { attempt } = step;
  if (!attempt?.fork) return task;
  const { root, original, isInPlace } = attempt.fork;
  const copy = { root, original, isInPlace, worktree: task.entry.authority.worktree };
  const named = namedByHiddenChecks(task.entry);
  const hidden = withTwins([...policy.hidden(), ...named], copy);
  return { ...ownView(task, step), fork: { id: forkNameOf(task, attempt), copy, hidden, named } };
}

/** What all of a task's commands and checks have in common. A service meets the gates anew each time that it starts. */
export function scopeOf(task: Scoped, policy: Policy): Scope {
  const { authority } = task.entry;
  const { id = task.id, copy, hidden = namedByHiddenChecks(task.entry) } = task.fork ?? {};
  // `services` and `writes` are set later. Having the keys now keeps those copies fast.
  const scope = { services: [], id, copy, hidden, authority, writes: undefined, checks: writtenChecks(task.entry) };
  const declared = Object.entries(authority.services ?? {}).map(
    ([name, service]): ServicePlan => ({
      name,
      ...service,
      ruling: gateCheck(service.command, task, policy),
      isDeclared: true,
    }),
  );
  const started = task.services
    .filter(({ name }) => !declared.some((each) => each.name === name))
    .map(({ tool, access, ...service }) => ({
      ...service,
      command: access.command,
      ruling: gate(tool, { ...access, network: [] }, authority.workspace, scope, policy),
    }));
  return { ...scope, services: [...declared, ...started] };
}
