import { execFile } from "node:child_process";
import { lstatSync } from "node:fs";
import { mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { gitEnvironment } from "@docket-agent/kit/git";
import { readHead } from "../regular-file.js";

/** Paths are relative to the workspace, and a folder's ends in a slash. */
export interface GitState {
  /** Undefined on a detached HEAD. */
  readonly branch: string | undefined;
  readonly changed: readonly string[];
  /** Only counted: a `.git` that points at another repository must not give away the names of its files. */
  readonly deleted: number;
  readonly ignored: readonly string[];
}

const timeoutMs = 5000;
const maxLookedAt = 1000;
/** The settings that decide what counts as a change. None of them names a program. */
const plainSettings = "^core\\.(filemode|ignorecase|autocrlf|eol|symlinks|precomposeunicode|excludesfile)$";

/** Exit code 1 means only that a setting or a commit is not there. */
function git(args: readonly string[], cwd: string, more: NodeJS.ProcessEnv = {}): Promise<string> {
  const env = gitEnvironment({ env: more }, /^(HOME|XDG_CONFIG_HOME)$/);
  const options = { cwd, env, timeout: timeoutMs, killSignal: "SIGKILL", maxBuffer: 16_000_000 } as const;
  return new Promise((done, fail) => {
    execFile("git", args, options, (error, text) => (error && error.code !== 1 ? fail(error) : done(text)));
  });
}

/**
 * `git status` runs the filters, hooks and monitor that a repository's config names. So it is given a git folder of
 * our own, which borrows the repository's index and objects, and has none of its config.
 */
async function statusOf(root: string, workspace: string): Promise<{ gitFolder: string; entries: string[] }> {
  const [places, settings] = await Promise.all([
    git(["rev-parse", "--git-dir", "--git-common-dir", "--show-object-format", "--revs-only", "HEAD"], root, {
      GIT_ALLOW_PROTOCOL: "none",
    }),
    git(["config", "-z", "--get-regexp", plainSettings], root),
  ]);
  const [gitPath = "", commonPath = "", format, head] = places.split("\n");
  const [gitFolder, common] = [resolve(root, gitPath), resolve(root, commonPath)];
  const own = await mkdtemp(join(tmpdir(), "docket-status-"));
  try {
    const config = format === "sha256" ? "[core]\nrepositoryformatversion=1\n[extensions]\nobjectformat=sha256\n" : "";
    await Promise.all([
      writeFile(join(own, "HEAD"), `${head || "ref: refs/heads/unborn"}\n`),
      writeFile(join(own, "config"), config),
      mkdir(join(own, "refs")),
      ...["objects", "info"].map((name) => symlink(join(common, name), join(own, name))),
    ]);
    const kept = settings.split("\0").flatMap((setting) => (setting ? ["-c", setting.replace("\n", "=")] : []));
    const how = ["--porcelain", "-z", "--no-renames", "--ignore-submodules=all", "--ignored=matching", "-unormal"];
    const status = await git([...kept, "status", ...how, "--", "."], workspace, {
      GIT_DIR: own,
      GIT_WORK_TREE: root,
      GIT_INDEX_FILE: join(gitFolder, "index"),
      GIT_CONFIG_GLOBAL: "/dev/null",
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_OPTIONAL_LOCKS: "0",
    });
    return { gitFolder, entries: status.split("\0").slice(0, -1) };
  } finally {
    await rm(own, { recursive: true, force: true });
  }
}

/** Undefined if git is missing, refuses the repository or takes too long. A worker can do without it. */
export async function gitStateOf(root: string, workspace: string): Promise<GitState | undefined> {
  try {
    const { gitFolder, entries } = await statusOf(root, workspace);
    const pathOf = (entry: string) =>
      (relative(workspace, join(root, entry.slice(3))) || ".") + (entry.endsWith("/") ? "/" : "");
    const dirty = entries.filter((entry) => !entry.startsWith("!!"));
    const exists = (entry: string, index: number) =>
      !entry.slice(0, 2).includes("D") &&
      (index >= maxLookedAt || lstatSync(join(root, entry.slice(3)), { throwIfNoEntry: false }));
    const changed = dirty.filter(exists).map(pathOf);
    return {
      branch: /^ref: refs\/heads\/([^.].*)/.exec(`${readHead(join(gitFolder, "HEAD"), 300).bytes}`)?.[1],
      changed,
      deleted: dirty.length - changed.length,
      ignored: entries.filter((entry) => entry.startsWith("!!")).map(pathOf),
    };
  } catch {
    return undefined;
  }
}
