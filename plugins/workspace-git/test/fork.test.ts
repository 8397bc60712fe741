import { existsSync, mkdirSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { checkout, write } from "./support/repository.js";
import { sh, workspaces as starts, treeOf } from "./support/trees.js";
import { project, workspacesIn } from "./support/workspaces.js";

const committed = "git init -qb main; echo '*.gen' > .gitignore; git add .; git commit -qm First; git tag -am v1 v1";

test("a fork mixes two snapshots, has git, and shares nothing with the workspace", async () => {
  const at = project(
    `mkdir test; echo old > a; echo old > test/a; echo same > test/b; ln -s "$PWD/a" link; ${committed}`,
  );
  const start = await at.snapshot();
  at.sh(`echo new > a; git commit -qam Second; rm -r test; ln -s .. test; echo new > conftest.py
    echo made > z.gen; mkdir __pycache__; touch __pycache__/a.pyc`);
  const withPathsFrom = { snapshot: start, paths: ["test/a", "./test/b", "conftest.py", "../outside"] };
  const [request, before] = [{ at: await at.snapshot(), withPathsFrom }, treeOf(at.folder)];
  const fork = await at.workspaces.fork(at.place, request);
  expect(sh(fork.folder, "ls; cat a test/*; git describe --abbrev=0; git log --format=%s; test a -nt z.gen")).toBe(
    "a\nlink\ntest\nz.gen\nnew\nold\nsame\nv1\nSecond\nFirst\n",
  );
  sh(fork.folder, "echo x >> link; git commit -qam Third; chmod -R u+w .; find . -type f -exec truncate -s0 {} +");
  expect(treeOf(at.folder)).toEqual(before);
  await fork.dispose();
  expect(readdirSync(join(at.home, "worktrees/forks"))).toEqual([]);
  const read = await at.workspaces.readFiles(at.place, start, ["a", "conftest.py", "test", "test/b"]);
  expect(read.map((bytes) => bytes?.toString())).toEqual(["old\n", undefined, undefined, "same\n"]);
});

test("a fork of a subfolder has the checkout around it, and names what it lacks", async () => {
  const script = `mkdir -p app/videos lib; echo l > lib/l; seq 9 > app/large; echo a > app/a; ${committed}; mkdir -p node_modules/x`;
  const at = project(script, "app", { skip: ["videos"], maxFileBytes: 10 });
  const fork = await at.workspaces.fork(at.place, { at: await at.snapshot() });
  expect(fork).toMatchObject({ original: at.folder, folder: join(fork.root, "app"), missing: ["videos"] });
  expect(sh(fork.folder, "cat ../lib/l; ls ../node_modules; git status --short; git describe --dirty")).toBe(
    "l\nx\nv1\n",
  );
});

const ownRules = `${committed}; echo '*.tmp' > .git/info/exclude; echo '*.bak' > ../ignored; git config core.excludesFile "$PWD/../ignored"
  git config core.fileMode false; git config core.pager cat; chmod +x app/a; touch app/b.tmp app/c.bak app/new`;

test.each(["", "app"])("git in a fork of '%s' ignores what it does in the workspace", async (under) => {
  const at = project(`mkdir app; touch app/a; ${ownRules}`, under);
  const fork = await at.workspaces.fork(at.place, { at: await at.snapshot() });
  expect(sh(fork.root, "git status --short; git config core.pager || :")).toBe("?? app/new\n");
  sh(fork.root, "test app/new -nt app/b.tmp");
});

test("a fork of a worktree is on its branch", async () => {
  const home = await checkout();
  const { authority } = await home.run([write("a", "a\n")]);
  const workspaces = workspacesIn(home.home);
  const fork = await workspaces.fork(authority, { at: (await workspaces.snapshot(authority)).id });
  expect(sh(fork.folder, "git status -sb; git ls-files a")).toBe(`## ${authority.worktree.branch}\na\n`);
});

const site = ".venv/lib/python3.12/site-packages";
const installed = `
  mkdir -p node_modules/.bin node_modules/runner node_modules/@s/old node_modules/kept test ${site}/pytest ${site}/six-1.dist-info .venv/bin
  echo honest | tee node_modules/runner/cli.js node_modules/@s/old/a node_modules/kept/a ${site}/pytest/main.py ${site}/six.py
  ln -s ../runner/cli.js node_modules/.bin/runner; touch .venv/pyvenv.cfg; echo "#!$PWD/.venv/bin/python" > .venv/bin/pytest`;
const worked = String.raw`
  echo cheat | tee node_modules/runner/cli.js ${site}/pytest/main.py ${site}/sitecustomize.py ${site}/x.pth ${site}/stray.py
  echo cheat | tee -a .venv/bin/pytest node_modules/.bin/sh node_modules/kept.js; rm -r node_modules/@s/old
  mkdir -p node_modules/@s/new test/node_modules/runner ${site}/fresh ${site}/fresh-1.dist-info ${site}/pytest/__pycache__
  echo cheat | tee test/node_modules/runner/cli.js ${site}/pytest/__pycache__/main.pyc
  echo added | tee node_modules/@s/new/a ${site}/fresh/a.py; mv ${site}/six-1.dist-info ${site}/six-2.dist-info
  printf 'fresh/a.py,,\nx.pth,,\nsitecustomize.py,,\n' > ${site}/fresh-1.dist-info/RECORD`;

test("a fork has the tools of the start as they were, and the packages that were added", async () => {
  const at = project(installed);
  const dependencies = { saved: await at.workspaces.saveDependencies(at.place), since: Date.now() };
  at.sh(worked);
  const fork = await at.workspaces.fork(at.place, { at: await at.snapshot(), dependencies });
  expect(
    sh(fork.folder, `grep -rl cheat . || :; cat node_modules/.bin/runner node_modules/@s/*/a ${site}/fresh/a.py`),
  ).toBe("honest\nadded\nhonest\nadded\n");
  expect(sh(fork.folder, "cat .venv/bin/pytest")).toContain(`${fork.folder}/.venv/bin/python`);
  const names = (paths) => paths.map((path) => path.replace(`${site}/`, "")).sort();
  expect([names(fork.added), fork.altered]).toEqual([["fresh", "fresh-1.dist-info", "node_modules/@s/new"], []]);
  expect(names(fork.reverted)).toEqual([
    ".venv/bin/pytest",
    ...[".bin/sh", "@s/old", "kept.js", "runner"].map((name) => `node_modules/${name}`),
    ...["pytest", "sitecustomize.py", "six-1.dist-info", "six-2.dist-info", "stray.py"],
    "test/node_modules/runner",
    "x.pth",
  ]);
});

test("with nothing saved, a fork names the packages that were altered", async () => {
  const at = project(installed);
  await at.snapshot();
  // The file system's clock may lag by a tick.
  const since = Date.now() + 1;
  await sleep(25);
  at.sh(worked);
  const fork = await at.workspaces.fork(at.place, { at: await at.snapshot(), dependencies: { since }, inPlace: true });
  expect(fork.altered).toEqual(expect.arrayContaining(["node_modules/runner/", `${site}/pytest/`, `${site}/x.pth`]));
  expect(fork.altered).not.toContain("node_modules/kept/");
  expect(sh(fork.folder, "head -1 .venv/bin/pytest; find . -name '*.pyc'")).toBe(`#!${at.folder}/.venv/bin/python\n`);
});

test.each(Object.keys(starts))(
  "a fork of %s has its bytes, and the snapshot that reading it all gives",
  async (name) => {
    const at =
      project(`${starts[name]}; ${installed}; seq 99999 > long; touch none; chmod 4755 none; ln -s "$PWD/long" absolute
    mkdir bin; echo "$PWD/long" > bin/tool`);
    const { folder, snapshot } = await at.workspaces.openFork(at.place, "attempt", {});
    const differs = /\/\.git(\/|$)|^\/(none|absolute|data|bin\/tool|\.venv\/bin\/pytest)$/;
    const filesIn = (root) => Object.entries(treeOf(root)).filter(([path]) => !differs.test(path));
    expect(filesIn(folder)).toEqual(filesIn(at.folder));
    expect(sh(folder, "cat bin/tool none")).toBe(`${folder}/long\n`);
    sh(join(folder, "../.."), "rm index-*");
    expect((await workspacesIn(at.home).snapshot({ workspace: folder })).id).toBe(snapshot.id);
  },
);

test("a snapshot that has lost a file gives no fork", async () => {
  const at = project("echo a > a");
  const request = { at: await at.snapshot() };
  const [store] = readdirSync(join(at.home, "worktrees/snapshots"));
  // Or the next snapshot might save it again.
  const blob = at.sh("git hash-object a; rm a").trim();
  rmSync(join(at.home, "worktrees/snapshots", store, "objects", blob.slice(0, 2), blob.slice(2)));
  await expect(at.workspaces.fork(at.place, request)).rejects.toThrow(`damaged: ${blob} missing`);
  expect(readdirSync(join(at.home, "worktrees/forks"))).toEqual([]);
});

test("a fork that a crash left is removed, and another host's is not", async () => {
  const at = project("echo a > a");
  const request = { at: await at.snapshot() };
  const inUse = await workspacesIn(at.home).fork(at.place, request);
  const left = join(at.home, "worktrees/forks/fork-left");
  mkdirSync(join(left, "project"), { recursive: true, mode: 0o700 });
  utimesSync(left, 0, 0);
  await at.workspaces.fork(at.place, request);
  expect([existsSync(left), existsSync(inUse.folder)]).toEqual([false, true]);
});
