import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { makeHome, write } from "@docket-agent/test-kit/home";
import { call, done } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";
import { ask, filesWith, git, makeRepository } from "./support.js";

const worker = ({ messages, turn }) =>
  turn === 0 ? call("shell", { command: /Run: (.*)/.exec(messages[1].content)[1] }) : done();

async function withWorktree(command = "echo 1 > made.txt", checks = []) {
  const home = await makeHome({ worker });
  write(join(home.workspace, "test/.gitignore"), "coverage/\n");
  makeRepository(home.workspace);
  const host = await home.open();
  const task = await host.run({ task: `Run: ${command}`, worktree: true, checks });
  await host.idle();
  const prune = (more) => ask(host, "prune", { before: Date.now() + 1000, ...more });
  const inCheckout = (...args) => git(home.workspace, ...args);
  return { home, host, task, prune, inCheckout, ...task.authority.worktree };
}

test("a branch that the user is only trying out is not merged, and nothing deletes one that is checked out", async () => {
  const { host, task, prune, inCheckout, folder, branch } = await withWorktree();
  const tip = inCheckout("rev-parse", branch);
  const spared = { removed: [], spared: [{ id: task.id }] };
  inCheckout("switch", "-q", "--detach", branch);
  expect(await prune()).toMatchObject(spared);
  inCheckout("worktree", "remove", "--force", folder);
  inCheckout("switch", "-q", branch);
  expect(await prune()).toMatchObject(spared);
  await host.operator.apply({ id: task.id });
  expect(inCheckout("rev-parse", "HEAD")).toBe(tip);
  expect(await prune({ unmerged: true })).toMatchObject({ removed: [{ id: task.id }], left: [] });
  expect(inCheckout("rev-parse", "HEAD")).toBe(tip);
}, 120_000);

test("a worktree that the user has locked or moved is spared, and holds up no other task's erase", async () => {
  const { home, host, task, prune, inCheckout, folder, branch } = await withWorktree();
  inCheckout("merge", "-q", branch);
  const spared = { removed: [], spared: [{ id: task.id }] };
  inCheckout("worktree", "lock", folder);
  expect(await prune()).toMatchObject(spared);
  inCheckout("worktree", "unlock", folder);
  inCheckout("worktree", "move", folder, join(home.root, "mine"));
  expect(await prune()).toMatchObject(spared);

  expect((await prune({ unmerged: true })).left).toEqual([expect.stringContaining("has been moved")]);
  const { id } = await host.run({ task: "Run: echo zebracrossing71 > leak.txt" });
  await ask(host, "erase", { id });
  expect(filesWith(home.home, "zebracrossing71")).toEqual([]);
  expect(existsSync(join(home.root, "mine/made.txt"))).toBe(true);
}, 120_000);

test("work that is added to a worktree after a prune was cut off outlasts the next one", async () => {
  const { home, task, prune, inCheckout, folder, branch } = await withWorktree();
  inCheckout("merge", "-q", branch);
  // The first step of removing files cannot write this one.
  const obstacle = join(home.home, "worktrees/last-forgotten");
  write(join(obstacle, "file"), "");
  expect(await prune()).toMatchObject({ removed: [{ id: task.id }], left: [expect.any(String)] });
  rmSync(obstacle, { recursive: true });
  const mine = write(join(folder, "mine.txt"), "Mine.");
  expect((await prune()).left).toEqual([expect.stringContaining(folder)]);
  rmSync(mine);
  expect([(await prune()).left, existsSync(folder)]).toEqual([[], false]);
}, 120_000);

test("a task is spared for the files that its apply set aside, and their folder is named", async () => {
  const { host, task, prune, folder } = await withWorktree("echo '*.log' >> .gitignore; echo 1 > run.log");
  await host.operator.apply({ id: task.id });
  expect((await prune()).spared).toEqual([{ id: task.id, why: expect.stringContaining(`${folder}.ignored`) }]);
}, 120_000);

test.each([
  ["", []],
  ["echo 1 > test/coverage/mine", ["mine"]],
])(
  "what a check writes spares no task, though the worker wrote it first, and then: %s",
  async (more, kept) => {
    const check = "mkdir -p test/coverage; date +%N > test/coverage/all";
    const { host, task, prune, folder } = await withWorktree(`${check}; echo 1 > made.txt; ${more}`, [check]);
    const { notes } = await host.operator.apply({ id: task.id });
    expect(notes.join()).toContain(`${folder}.output: test/coverage/all`);
    expect(readdirSync(`${folder}.output/test/coverage`)).toEqual(["all"]);
    expect((await prune()).spared).toHaveLength(kept.length);
    if (kept.length > 0) expect(readdirSync(`${folder}.ignored/test/coverage`)).toEqual(kept);
    else expect(existsSync(`${folder}.output`)).toBe(false);
  },
  120_000,
);

test("an erase of a task that was pruned asks before it empties the aside folder", async () => {
  const { docket, home } = await makeHome();
  const { json: task } = await docket("run", "Look around.", "--json");
  await docket("prune", "--older-than", "0s", "--yes");
  mkdirSync(join(home, "ledger/aside"), { mode: 0o700 });
  const aside = write(join(home, "ledger/aside/damaged"), "The only copy.");
  expect(await docket("erase", task.id)).toMatchObject({ code: 2, stderr: expect.stringMatching(/aside.*--yes/s) });
  expect(existsSync(aside)).toBe(true);
  expect([(await docket("erase", task.id, "--yes")).code, existsSync(aside)]).toEqual([0, false]);
}, 120_000);
