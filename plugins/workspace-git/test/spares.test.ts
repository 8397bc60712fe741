import { existsSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { sh, treeOf } from "./support/trees.js";
import { project } from "./support/workspaces.js";

const start = `git init -qb main; seq 9 > list; mkdir -p src out node_modules/a/lib node_modules/b/lib; echo s > src/s
  echo old > out/built; echo a > node_modules/a/lib/i; echo bb > node_modules/b/lib/i; ln -s a node_modules/link
  printf 'node_modules\\nout\\n' > .gitignore; git add -A; git commit -qm First`;

const changes = [
  "echo more >> list",
  "rm -rf src",
  "mkdir -p new/deep; echo n > new/deep/n",
  "rm -rf list; mkdir list",
  "chmod +x .gitignore",
  "ln -sf nowhere dangling",
  "echo new > out/built",
  "echo z > node_modules/a/lib/i",
  "mv node_modules/a node_modules/c; mv node_modules/b node_modules/a; mv node_modules/c node_modules/b",
  "mkdir -p node_modules/d node_modules/.cache; echo d > node_modules/d/i; echo c > node_modules/.cache/c",
  "rm -rf node_modules/b/lib",
  "rm -rf node_modules",
  "mkdir -p __pycache__; echo p > __pycache__/p",
  "echo t > a.tmp; echo '*.tmp' > .git/info/exclude",
  "git add -A; git commit -qm More --allow-empty",
];
const script = fc
  .shuffledSubarray(changes, { maxLength: 4 })
  .map((some) => some.map((each) => `(${each}) || :`).join("\n"));

const asSeen = (folder) => ({
  files: Object.entries(treeOf(folder)).filter(([path]) => !path.startsWith("/.git/")),
  git: sh(folder, "git log --format=%H; git status --short"),
});

test("a spare is what a new fork would be, whatever was done to it and to the workspace", async () => {
  let reused = 0;
  const holds = async (inFork, inWorkspace) => {
    const { workspaces, place, sh: there } = project(start);
    const open = async (name) => (await workspaces.openFork(place, name, { inPlace: true })).folder;
    const first = await open("first");
    const { birthtimeMs } = statSync(join(first, ".."));
    sh(first, inFork);
    await workspaces.dropForks(place, () => true);
    there(inWorkspace);
    const [second, fresh] = [await open("second"), await open("fresh")];
    expect([second, asSeen(second)]).toEqual([first, asSeen(fresh)]);
    // A build must not take it for current.
    expect(statSync(join(second, "out/built")).mtime.getFullYear()).toBe(1980);
    reused += Number(statSync(join(second, "..")).birthtimeMs === birthtimeMs);
  };
  const examples = [
    [changes.slice(6, 11).join("\n"), changes.slice(0, 3).join("\n")],
    [changes.at(-1), changes.slice(6, 11).concat(changes.at(-1)).join("\n")],
    ["", changes.at(-2)],
  ];
  await fc.assert(fc.asyncProperty(script, script, holds), { seed: 20, numRuns: 5, examples });
  expect(reused).toBeGreaterThan(2);
});

test("only three spares are kept, for three days, and none of a small project", async () => {
  const opened = async ({ workspaces, place }, ...names) => {
    const forks = await Promise.all(names.map((name) => workspaces.openFork(place, name, { inPlace: true })));
    await workspaces.dropForks(place, () => true);
    return forks.map(({ folder }) => folder).filter((folder) => existsSync(folder));
  };
  expect(await opened(project("echo a > a"), "1")).toEqual([]);
  const large = project("mkdir node_modules");
  const kept = await opened(large, "1", "2", "3", "4");
  expect(kept).toHaveLength(3);
  utimesSync(join(kept[0], "../.."), 0, 0);
  await large.workspaces.dropForks(large.place, () => false);
  expect(kept.filter((folder) => existsSync(folder))).toEqual(kept.slice(1));
});
