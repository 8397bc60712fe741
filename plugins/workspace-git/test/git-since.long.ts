import { hasSandbox, need } from "@docket-agent/test-kit/need";
import { done } from "@docket-agent/test-kit/script";
import { beforeEach, expect, test } from "vitest";
import { shell } from "./support/repository.js";
import { homeWith, ran, repository } from "./support/undo.js";
import { project } from "./support/workspaces.js";

beforeEach((context) => need(context, hasSandbox, "a sandbox"));

const edit = "echo 21 >> list.txt";

test("the branches and stashes of another worktree are no part of a task that ran beside it", async () => {
  const beside = `git worktree add -q ../new -b new; cd ../old
    git commit -q --allow-empty -m mine; echo mine >> list.txt; git stash -q`;
  function worker({ turn }) {
    if (turn === 0) return shell(`${edit}; git commit -qam work; git branch own`);
    home.sh(beside);
    return done();
  }
  const home = await homeWith(`${repository}; git worktree add -q ../old -b old`, [], { parts: { worker } });
  const host = await home.open();
  const { id } = await host.run();
  expect((await host.operator.diff({ id })).refs.map(({ name }) => name).sort()).toEqual([
    "refs/heads/main",
    "refs/heads/own",
  ]);
  await host.operator.undo({ id });
  expect(home.sh("git branch --format='%(refname:short) %(subject)'; git stash list --format=%s | cut -d: -f1")).toBe(
    "main first\nnew work\nold mine\nWIP on old\n",
  );
  expect(home.sh("git reflog old -1 --format=%gs; git fsck --no-dangling")).toBe("commit: mine\n");
});

test("a branch of another worktree that the task itself moved or deleted goes back", async () => {
  const script = `${repository}; git worktree add -q ../a; git worktree add -q ../b
    git worktree add -q ../c; git -C ../c commit -q --allow-empty -m mine`;
  const work = `${edit}; git commit -qam work; git update-ref refs/heads/a HEAD; git update-ref -d refs/heads/b
    git update-ref refs/heads/c HEAD~`;
  const { sh, undo } = await ran(script, [shell(work)]);
  await undo();
  expect(sh("git branch --format='%(subject)'")).toBe("first\nfirst\nmine\nfirst\n");
});

test("the branch of a task that ran in a worktree meanwhile can still be applied", async () => {
  const others = [];
  async function worker({ turn, messages }) {
    const isOther = JSON.stringify(messages).includes("The other task");
    if (turn === 0) return shell(isOther ? "echo other > other.txt" : edit);
    if (!isOther) others.push(await host.run({ task: "The other task.", worktree: true }));
    return done();
  }
  const home = await homeWith(repository, [], { parts: { worker } });
  const host = await home.open();
  await host.operator.undo({ id: (await host.run()).id });
  await host.operator.apply({ id: others[0].id });
  expect(home.sh("git status --short; cat other.txt; tail -1 list.txt")).toBe("other\n20\n");
});

test.for([
  ["a stash", `${edit}; git stash -q`, "git stash clear", "git stash pop -q; tail -1 list.txt", "21\n"],
  ["a commit", "", "git commit -q --amend -m other", "git log --format=%s", "first\n"],
  ["staged work", `${edit}; git add .`, "git reset -q --hard", "git show :list.txt | tail -1", "21\n"],
])("%s that git has pruned since comes back with its objects", async ([, before, work, look, found]) => {
  const { sh, undo } = await ran(`${repository}\n${before}`, [shell(work)]);
  sh("git reflog expire --expire=now --all; git gc -q --prune=now");
  await undo();
  expect(sh(`git fsck --no-dangling; ${look}`)).toBe(found);
});

test.for([
  ["has checked out the task's branch", "git branch topic", "git switch -q topic"],
  ["has committed on the branch that the task switched to", "git switch -q dev", "git commit -q --allow-empty -m mine"],
])("it is a conflict if the user %s", async ([, work, since]) => {
  const { sh, undo } = await ran(`${repository}; git branch dev`, [shell(work)]);
  sh(since);
  await expect(undo()).rejects.toThrow(/refs\/heads\/\w+ \(it is checked out\)/);
});

test("an undo that was cut off between a branch and HEAD is finished", async () => {
  const { place, workspaces, sh } = project(repository);
  const from = (await workspaces.snapshot(place)).id;
  sh(`git switch -qc fix; ${edit}; git commit -qam work`);
  const plan = await workspaces.planUndo(place, [{ from, to: (await workspaces.snapshot(place)).id }]);
  sh("rm .git/refs/heads/fix");
  await workspaces.restore(place, plan, true);
  expect(sh("git status --short --branch")).toBe("## main\n");
});

test("a commit on the branch that the user has since left is taken back", async () => {
  const { sh, undo } = await ran(repository, [shell(`${edit}; git commit -qam work`)]);
  sh("git switch -qc other");
  await undo();
  expect(sh("git log main --format=%s")).toBe("first\n");
});
