import { existsSync, mkdirSync, realpathSync, renameSync } from "node:fs";
import { join, relative } from "node:path";
import { entriesOf } from "@docket-agent/kit/paths";
import type { SeparateHosts } from "@docket-agent/kit/trials";
import type { Place } from "./case.js";
import { remove } from "./files.js";
import type { Git } from "./git.js";

/** A worktree gets these from the checkout too, but they were built from later code, and so hold the fix. */
const built = /(^|\/)(dist|lib|build|target|\.[tn]ox)\/$|\.so$/;

/** So does the project itself, where it is installed in a virtual environment as a copy and not as a link. */
function ownInstalls(folder: string, copied: readonly string[]): string[] {
  const namesIn = (path: string) => entriesOf(join(folder, path)).map(({ name }) => name);
  const isPackage = (path: string) => existsSync(join(folder, path, "__init__.py"));
  const own = [".", "src"].flatMap((root) =>
    isPackage(root) ? [] : namesIn(root).filter((name) => isPackage(join(root, name))),
  );
  return copied
    .filter((path) => existsSync(join(folder, path, "pyvenv.cfg")))
    .flatMap((path) => namesIn(join(path, "lib")).map((python) => join(path, "lib", python, "site-packages")))
    .filter((path) => existsSync(join(folder, path)) && realpathSync.native(join(folder, path)) === join(folder, path))
    .flatMap((packages) => own.map((name) => join(packages, name)));
}

/**
 * Makes `folder` a repository that has the one commit `base`, with copies of the checkout's installed dependencies. It
 * begins as a worktree of a new repository, since that is how dependencies are copied, and then takes that git folder in.
 */
export async function oldCheckout(
  git: Git,
  worktrees: SeparateHosts["worktrees"],
  { repository, source }: { readonly repository: string; readonly source: string },
  base: string,
  folder: string,
): Promise<Place> {
  const gitFolder = `${folder}.git`;
  const format = base.length === 64 ? "sha256" : "sha1";
  mkdirSync(gitFolder, { recursive: true });
  await git.text(gitFolder, "init", "--quiet", "--bare", "--template=", `--object-format=${format}`, "-b", "main");
  const alone = ["--depth=1", "--no-tags", "--no-write-fetch-head", "--no-auto-gc"];
  await git.text(gitFolder, "--git-dir=.", "-c", "protocol.version=2", "fetch", "--quiet", ...alone, repository, base);
  const worktree = { source, repository, gitFolder, folder, branch: "main", base };
  await worktrees.open(worktree, new AbortController().signal, "first");

  for (const path of [join(folder, ".git"), join(gitFolder, "worktrees")]) remove(path);
  renameSync(gitFolder, join(folder, ".git"));
  await git.text(folder, "config", "core.bare", "false");
  await git.text(folder, "reset", "--quiet");
  const copied = (await git.text(folder, "ls-files", "-z", "--others", "--directory")).split("\0");
  for (const path of [...copied.filter((each) => built.test(each)), ...ownInstalls(folder, copied)])
    remove(join(folder, path.replace(/\/$/, "")));

  const workspace = join(folder, relative(repository, source));
  mkdirSync(workspace, { recursive: true });
  return { workspace, env: worktrees.environment?.(worktree, process.env) };
}
