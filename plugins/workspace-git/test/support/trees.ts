import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";

const who = { name: "Docket", email: "docket@example.invalid" };
export const gitEnv = {
  GIT_AUTHOR_NAME: who.name,
  GIT_AUTHOR_EMAIL: who.email,
  GIT_COMMITTER_NAME: who.name,
  GIT_COMMITTER_EMAIL: who.email,
  GIT_CONFIG_GLOBAL: "/dev/null",
};

export const sh = (cwd, script) =>
  execFileSync("sh", ["-ec", script], {
    cwd,
    env: { PATH: process.env.PATH, GIT_EDITOR: "echo Work >", ...gitEnv },
    encoding: "utf8",
    stdio: "pipe",
  });

/** Every entry with its mode and bytes, by a path that keeps the bytes of its name. */
export function treeOf(root, under = "") {
  const tree = {};
  const onDisk = (path) => Buffer.concat([Buffer.from(root), Buffer.from(path, "latin1")]);
  for (const name of readdirSync(onDisk(under), "latin1")) {
    const path = `${under}/${name}`;
    const stats = lstatSync(onDisk(path));
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) tree[path] = `link to ${readlinkSync(onDisk(path))}`;
    else if (stats.isFile()) tree[path] = `${mode} ${hash("sha1", readFileSync(onDisk(path)))}`;
    else Object.assign(tree, { [path]: `folder ${mode}` }, treeOf(root, path));
  }
  return tree;
}

/** An undo leaves the objects that a task added to a repository, since a later commit may need them. */
export const lessNewObjects = (tree, start) =>
  Object.fromEntries(Object.entries(tree).filter(([path]) => path in start || !/\/\.git\/(.+\/)?objects\//.test(path)));

const files = String.raw`
  mkdir -p src/deep empty 'with space' data
  printf 'one\ntwo\n' > src/a.txt; printf 'dos\r\nlines\r\n' > crlf.txt; printf '\0\1\2' > data/blob.bin
  printf '#!/bin/sh\n' > run.sh; chmod 755 run.sh; echo deep > src/deep/b.txt; ln -s src/a.txt link; ln -s /nowhere dangling
  echo odd > "$(printf 'new\nline')"; echo odd > "$(printf 'latin\351')"; echo odd > 'with space/"quoted" *.txt'
  echo odd > ./-dash; echo odd > 'a=f644'; echo odd > '%2e'; echo odd > 日本語`;
const dirt = `
  echo 'TOKEN=abc' > .env; chmod 600 .env; echo rows > local.db; chmod 700 data
  echo uncommitted >> src/a.txt; echo untracked > notes.txt`;
const history = String.raw`
  git init -q -b main; printf '.env\n*.db\n' > .gitignore
  printf '* text=auto\n*.bin filter=lfs diff=lfs merge=lfs -text\n' > .gitattributes
  git add -A; git commit -qm first; git tag v1; git branch other; git gc -q
  echo second > second.txt; git add -A; git commit -qm second
  echo stashed >> second.txt; git stash -q
  echo staged > staged.txt; git add staged.txt; git update-index --assume-unchanged run.sh`;
const inner = `
  git init -q -b main nested; (cd nested; echo n > n.txt; git add .; git commit -qm n; echo dirty >> n.txt)
  git -c protocol.file.allow=always submodule -q add ./nested sub; echo dirty >> sub/n.txt`;

/** Scripts that each make a starting workspace. */
export const workspaces = {
  "a plain folder": files + dirt,
  "an empty repository": `git init -q -b main`,
  "a dirty repository": files + history + dirt,
  "a repository with a submodule and a nested one": files + history + inner + dirt,
};
