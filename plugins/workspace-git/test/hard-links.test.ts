import { hasSandbox, need } from "@docket-agent/test-kit/need";
import { beforeEach, expect, test } from "vitest";
import { shell } from "./support/repository.js";
import { ran } from "./support/undo.js";

beforeEach((context) => need(context, hasSandbox, "a sandbox"));

const installed = [
  "node_modules/.pnpm/a@1/node_modules/a/index.js",
  "node_modules/.pnpm/b@file+b.tgz/node_modules/b/index.js",
  ".venv/lib/python3.11/site-packages/c.py",
  "env/bin/d",
];
const install = `mkdir -p ../store .venv env/conda-meta; touch .venv/pyvenv.cfg env/conda-meta/history
  echo shared > ../store/file; chmod 755 ../store/file; touch -t 202001010000 ../store/file
  for each in ${installed.join(" ")}; do mkdir -p $(dirname $each); ln ../store/file $each; done`;

test("a command that writes in place to an installed file changes no other project's", async () => {
  const patch = shell(`for each in ${installed.join(" ")}; do echo patched >> $each; done`);
  const { sh } = await ran(install, [patch]);
  expect(sh(`cat ../store/file ${installed.join(" ")}`)).toBe(`shared\n${"shared\npatched\n".repeat(4)}`);
});

test("the copies have the same modes and times, and are no change of the task's", async () => {
  const { sh, diff, before, tree } = await ran(install, [shell("true")]);
  expect(await diff()).toMatchObject({ files: [], notes: [] });
  expect(tree()).toEqual(before);
  expect(sh("find . -type f -links +1; find node_modules env/bin -type f -newer ../store/file")).toBe("");
});

test("a draft that a crash has left is used up", async () => {
  const left =
    "echo half > node_modules/.pnpm/a@1/node_modules/a/.docket-copy-$(ls -i ../store/file | awk '{print $1}')";
  const { sh } = await ran(`${install}; ${left}`, [shell("true")]);
  expect(sh("cd node_modules/.pnpm/a@1/node_modules/a; ls -A; cat index.js")).toBe("index.js\nshared\n");
});

test("links among the packages stay, as do those to the project's own build, and those in a skipped folder", async () => {
  const own = "node_modules/.pnpm/lib@file+lib/node_modules/lib";
  const script = `mkdir -p lib ${own} other/node_modules node_modules/big; touch lib/a node_modules/b ../c
    ln lib/a ${own}/a; ln node_modules/b node_modules/twin; ln ../c other/node_modules/c; ln ../c node_modules/big/c`;
  const config = { plugins: { "workspace-git": { skip: ["other/node_modules", "node_modules/big"] } } };
  const { sh } = await ran(script, [shell("true")], { config });
  expect(sh("find . -type f -links 1")).toBe("");
});

test("an attempt that changes a shared package is adopted, and changes no other project's", async () => {
  const config = { dispatcher: { strategy: "best-of" } };
  const { sh, task } = await ran(install, [shell(`echo patched >> ${installed[0]}`)], { config });
  expect([task.status, sh(`cat ../store/file ${installed[0]}`)]).toEqual(["completed", "shared\nshared\npatched\n"]);
});

test("a task that only reads copies nothing", async () => {
  const { sh } = await ran(install, []);
  expect(sh("find . -type f -links +1 | wc -l").trim()).toBe("4");
});
