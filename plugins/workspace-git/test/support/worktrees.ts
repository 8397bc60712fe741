import { execFileSync } from "node:child_process";
import { makeHome } from "@docket-agent/test-kit/home";
import { done } from "@docket-agent/test-kit/script";
import { write as writeFile } from "./repository.js";
import { sh } from "./trees.js";

/** Leaves a file that git ignores, so that the worktree stays and has no commit. */
const idle = ({ turn }) => (turn === 0 ? writeFile("own.tmp", "") : done());

export async function inRepository(worker = idle, files = {}, format = "sha1") {
  const home = await makeHome({ worker });
  const git = (...args) => execFileSync("git", args, { cwd: home.workspace, encoding: "utf8" }).trim();
  for (const [path, text] of Object.entries({ "a.txt": "one\n", "app/b.txt": "two\n", ...files }))
    home.write(path, text);
  const identity = "git config user.name Test && git config user.email test@example.com";
  sh(home.workspace, `git init -qb main --object-format=${format} && ${identity} && git add . && git commit -qm First`);
  home.write(".git/info/exclude", "*.tmp\n");
  return { ...home, git, worktrees: () => git("worktree", "list").split("\n").length - 1 };
}
