import semver from "semver";
import { commitOf, git, gitLines } from "../repo/programs.js";
import { coreName } from "../repo/workspace.js";

/** The releases of core that git holds, lowest first. One with no tag is the commit that first logged its changes. */
export async function coreReleases(root: string): Promise<{ version: string; commit: string }[]> {
  const commits = new Map<string, string>();
  // Newest first, so the oldest commit of each version is the one that stays.
  for (const commit of await gitLines(root, "log", "--format=%H", "--", "core/CHANGELOG.md")) {
    commits.set(JSON.parse(await git(root, "show", `${commit}:core/package.json`)).version, commit);
  }
  for (const tag of await gitLines(root, "tag", "--list", `${coreName}@*`)) {
    const [version, commit] = [semver.valid(tag.slice(coreName.length + 1)), await commitOf(root, `refs/tags/${tag}`)];
    if (version && commit) commits.set(version, commit);
  }
  return [...commits]
    .map(([version, commit]) => ({ version, commit }))
    .sort((a, b) => semver.compare(a.version, b.version));
}
