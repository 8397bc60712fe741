import type { Worktree } from "@docket-agent/core";
import { Outbound } from "./git/outbound.js";
import type { Parts } from "./parts.js";
import { digestOf } from "./records.js";

/** The branch that pull requests go into. */
export const baseBranch = async ({ repository, forge }: Parts): Promise<string> =>
  repository.base ?? forge.defaultBranch();

export const noSuchBase = ({ host, repository, project }: Parts, base: string): Error =>
  host.error("config_invalid", `${repository.url} has no branch ${base}. See plugins.forge.projects.${project}.base.`);

/** Brings the base branch's latest commit into the project's repository, since its checkout may be anywhere. */
export async function fetchBase(parts: Parts, worktree: Worktree): Promise<string> {
  const { host, repository, signal } = parts;
  const base = await baseBranch(parts);
  return Outbound.with(host, repository, worktree, signal, async (outbound) => {
    const [commit] = await outbound.fetch(base);
    if (!commit) throw noSuchBase(parts, base);
    await outbound.copyInto(worktree.gitFolder, commit, `refs/docket-forge/${digestOf(repository.url)}`);
    return commit;
  });
}
