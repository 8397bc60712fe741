import { realpathSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Confinement } from "@docket-agent/core";
import { isWithin } from "@docket-agent/kit/paths";
import type { Environment } from "./environment.js";
import { closeHomes, type Homes } from "./homes/homes.js";
import { realPath } from "./paths.js";
import { userFolder } from "./scratch.js";

export interface Hidden {
  /** The user's credentials, and what the operator hides. */
  readonly all: readonly string[];
  readonly byOperator: readonly string[];
}

/** `workspace`, `writable` and `hidden` hold no symlinks; `readOnly` may. */
export interface Limits extends Confinement {
  readonly shell: readonly string[];
  readonly homes: Homes;
  /** Where the command sees its workspace. It differs only for a copy. */
  readonly shownAt: string;
  /** Those of `hidden` of which not even a copy without secrets is shown. */
  readonly hiddenByOperator: readonly string[];
}

export function limitsFor(given: Confinement, env: Environment, hidden: Hidden): Limits {
  const workspace = realpathSync.native(given.workspace);
  const real = {
    ...given,
    workspace,
    shell: given.shell ?? ["/bin/sh", "-c"],
    writable: writablePaths(given, workspace),
    readOnly: given.readOnly.map((path) => resolve(path)),
    hidden: [...new Set([...given.hidden.map(realPath), ...hidden.all, userFolder()])],
    hiddenByOperator: hidden.byOperator,
  };
  const { copy } = given;
  const shownAt = copy ? join(copy.original, relative(copy.root, workspace)) : workspace;
  return { ...real, shownAt, homes: closeHomes({ ...real, workspace: shownAt }, env) };
}

/** Whether a command sees the host's own file at a real path. The nearest folder above it that has a rule decides. */
export function isVisible(path: string, { workspace, writable, hidden, homes }: Limits): boolean {
  const nearest = (folders: readonly string[]) =>
    Math.max(0, ...folders.filter((folder) => isWithin(path, folder)).map(({ length }) => length));
  const shut = nearest([...homes.closed, ...hidden]);
  return shut === 0 || nearest([...homes.opened, workspace, ...writable]) > shut;
}

/** An earlier command may have left a link at a declared path, so a link out of the workspace opens nothing. */
function writablePaths(limits: Confinement, workspace: string): string[] {
  return limits.writable.flatMap((given) => {
    const real = realPath(given);
    const declaredInside = [resolve(limits.workspace), workspace].some((root) => isWithin(resolve(given), root));
    return declaredInside && !isWithin(real, workspace) ? [] : [real];
  });
}
