import { existsSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually } from "@docket-agent/test-kit/home";
import { hasSandbox, need } from "@docket-agent/test-kit/need";
import { node, ofType } from "@docket-agent/test-kit/plans";
import { call, done, plan, stepOf } from "@docket-agent/test-kit/script";
import { beforeEach, describe, expect, test } from "vitest";
import { shell, write } from "./support/repository.js";
import { lessNewObjects, sh, workspaces } from "./support/trees.js";
import { homeWith, numbered, ran, repository } from "./support/undo.js";

beforeEach((context) => need(context, hasSandbox, "a sandbox"));

const outside = call("shell", { command: "true", outsideSandbox: true });

const paths = ({ files }) => files.map(({ status, path }) => `${status} ${path}`);

test("the command shows a task's own change, takes it back, and takes that back", async () => {
  const wreck = shell(
    "git reset -q --hard && git clean -qfd && git branch -qD other && git stash drop -q && echo hi > hello.txt",
  );
  const home = await homeWith(workspaces["a dirty repository"], [wreck]);
  const before = home.tree();
  const { stdout } = await home.docket("run", "Tidy up.");
  const id = /^Task (\w+)/.exec(stdout)[1];
  for (const line of [
    "deleted  notes.txt +0 -1",
    "modified src/a.txt +0 -1",
    "deleted  branch other",
    `docket undo ${id}`,
  ]) {
    expect(stdout).toContain(line);
  }
  const after = home.tree();

  const diff = await home.docket("diff", id);
  expect(diff.stderr).toMatch(/deleted {2}branch other\n {2}deleted {2}stash \w+/);
  writeFileSync(join(home.root, "patch"), diff.stdout);
  home.sh("git apply --check --reverse ../patch");

  expect((await home.docket("undo", id, "--dry-run")).stdout).toContain("added    notes.txt");
  expect(home.tree()).toEqual(after);
  expect((await home.docket("undo", id)).stdout).toMatch(/deleted {2}hello.txt.*added {4}branch other/s);
  expect(lessNewObjects(home.tree(), before)).toEqual(before);
  expect((await home.docket("show", id)).stdout).toContain("The operator has undone this.");
  expect((await home.docket("undo", id)).stdout).toContain("Nothing to undo");
  expect((await home.docket("undo", id, "--redo")).code).toBe(0);
  expect(home.tree()).toEqual(after);
  expect((await home.docket("logs", id)).stdout).toMatch(/undid the task.*took an undo back/s);
});

test("a task that only reads takes no snapshot and no turn", async () => {
  const { home, host, task, diff } = await ran(numbered, [call("read_file", { path: "list.txt" })]);
  expect(ofType(await host.events(task), "turn_taken")).toEqual([]);
  expect([existsSync(join(home, "worktrees")), await diff()]).toEqual([
    false,
    { files: [], refs: [], patch: "", notes: [] },
  ]);
});

test("snapshots are private, and out of a command's reach", async () => {
  const { home, host, task } = await ran(numbered, [shell("echo x > x; ls ../home/worktrees/snapshots/*")]);
  const store = join(home, "worktrees/snapshots");
  expect([store, join(store, readdirSync(store)[0])].map((folder) => statSync(folder).mode & 0o777)).toEqual([
    0o700, 0o700,
  ]);
  expect(ofType(await host.events(task), "tool_returned")).toMatchObject([{ outcome: "failed" }]);
});

test.for([
  ["removes", "rm -rf .git/objects/*"],
  ["overwrites", "find .git/objects -type f -exec chmod u+w {} + -exec truncate -s 0 {} +"],
])("history is whole again, with no undo, after a command %s it", async ([, command]) => {
  const large =
    "head -c 5000000 /dev/urandom > large; git add .; git commit -qm large; git gc -q; echo 2 > two; git add .; git commit -qm two";
  const { sh, read } = await ran(`${repository}; ${large}`, [shell(`${command}; git fsck || echo yes > broken`)]);
  expect(read("broken")).toBe("yes\n");
  expect(sh("git fsck --full; git log --format=%s")).toBe("two\nlarge\nfirst\n");
});

describe("what others do", () => {
  test("before the task, or while it waits, is neither in its diff nor undone", async () => {
    const home = await ran(`${repository}; echo mine > earlier.txt`, [
      shell("sed -i.x s/^2$/two/ list.txt; rm list.txt.x"),
      outside,
      shell("echo 21 >> list.txt"),
    ]);
    home.sh("sed -i.x s/^10$/ten/ list.txt; rm list.txt.x; echo mine > meanwhile.txt");
    await home.host.operator.approve(home.task.approvals[0]);
    expect(await home.host.resume(home.task)).toMatchObject({ status: "completed", filesChanged: ["list.txt"] });
    const diff = await home.diff();
    expect(diff.files).toEqual([{ path: "list.txt", status: "modified", added: 2, removed: 1 }]);
    expect(diff.patch.match(/^[+-]\w+$/gm)).toEqual(["-2", "+two", "+21"]);
    await home.undo();
    expect(home.sh("git status --short; git diff -U0 | grep '^[+-][0-9a-z]'")).toBe(
      " M list.txt\n?? earlier.txt\n?? meanwhile.txt\n-10\n+ten\n",
    );
  });

  test("to the same lines stops the undo, which changes nothing and names the files", async () => {
    const home = await ran(numbered, [shell("echo task > list.txt; echo task > added.txt; echo task > untouched.txt")]);
    home.sh("echo user > list.txt; echo user > added.txt");
    const now = home.tree();
    await expect(home.undo()).rejects.toMatchObject({
      code: "undo_conflict",
      message: expect.stringContaining("added.txt, list.txt\n"),
    });
    expect(home.tree()).toEqual(now);
  });

  test("in a folder that the task made keeps the folder", async () => {
    const home = await ran("", [write("made/task.txt")]);
    home.sh("echo user > made/user.txt");
    await home.undo();
    expect(Object.keys(home.tree())).toEqual(["/made", "/made/user.txt"]);
  });

  test("with git is kept, though it packs the refs and writes the index anew", async () => {
    const task =
      "echo 21 >> list.txt; git stash -q; git stash apply -q; git commit -qam task; git branch -qD other; git branch made";
    const home = await ran(`${repository}; git branch other`, [shell(task)]);
    home.sh("git branch mine; echo 1 >> list.txt; git stash -qm mine; echo s > staged; git add staged; git gc -q");
    const { refs } = await home.undo();
    expect(refs.map(({ name }) => name.replace(/^stash.*/, "stash")).sort()).toEqual([
      "refs/heads/made",
      "refs/heads/main",
      "refs/heads/other",
      "stash",
    ]);
    const state =
      "git branch --format='%(refname:short) %(subject)'; git stash list --format=%gs; git status --short; git fsck --no-dangling";
    expect(home.sh(state)).toBe("main first\nmine task\nother first\nOn main: mine\nA  staged\n");
  });

  test("on top of the task's commit stops the undo", async () => {
    const home = await ran(repository, [shell("git commit -q --allow-empty -m task")]);
    home.sh("git commit -q --allow-empty -m mine");
    await expect(home.undo()).rejects.toThrow(".git/refs/heads/main");
  });

  test("after the task's host was killed is not the task's", async () => {
    const home = await homeWith(repository, [shell("rm list.txt; echo a > early.txt; sleep 25")]);
    const { child, output, ended } = home.start("run", "Go.");
    await eventually(() => expect(home.read("early.txt")).toBe("a\n"));
    child.kill("SIGKILL");
    await ended;
    await sleep(1700);
    home.sh("echo mine > later.txt; git add later.txt; git commit -qm mine");
    const { stdout } = await home.docket("undo", /Task (\w+)/.exec(output.stderr)[1]);
    expect(stdout).toMatch(/not counted as the task's: later.txt\nTask \w+ was unfinished, and is now cancelled/);
    expect(home.sh("ls; git status --short")).toBe("later.txt\nlist.txt\n");
  });
});

test.for(["sequential", "parallel"])("one step of a %s plan can be shown and undone", async (strategy) => {
  const planner = [strategy === "parallel" ? plan(node("1"), node("2")) : plan("simple", "simple")];
  const worker = (request) => (request.turn === 0 ? write(`${stepOf(request)}`) : done());
  const home = await homeWith("", [], { parts: { planner, worker } });
  const { operator, run } = await home.open();
  const { id } = await run({ strategy });
  expect(paths(await operator.diff({ id, step: 2 }))).toEqual(["added 2"]);
  expect((await operator.undo({ id, step: 1 })).task.undone).toEqual([1]);
  expect(Object.keys(home.tree())).toEqual(["/2"]);
  await expect(operator.diff({ id, step: 3 })).rejects.toMatchObject({ code: "input_invalid" });
});

test("a worktree's files, index and branch go back to where they were", async () => {
  const home = await homeWith(repository, [shell("echo 21 >> list.txt; git commit -qam task; echo x > loose")]);
  const { operator, run } = await home.open();
  const { id, workspace, authority } = await run({ worktree: true });
  const diff = await operator.diff({ id });
  expect([paths(diff), diff.refs]).toMatchObject([
    ["modified list.txt", "added loose"],
    [{ from: authority.worktree.base }],
  ]);
  await operator.undo({ id });
  expect(sh(workspace, "git status --short; git log --format=%s")).toBe("first\n");
  await operator.undo({ id, redo: true });
  expect(sh(workspace, "git status --short; git log --format=%s")).toBe("Do it.\ntask\nfirst\n");
});

describe("a running task", () => {
  async function running() {
    const home = await homeWith("", [shell("echo a > early.txt; sleep 25")]);
    const host = await home.open();
    const task = await host.attend(await host.submit());
    await eventually(() => expect(home.read("early.txt")).toBe("a\n"));
    return { home, host, task };
  }

  test("that is cancelled says so, with the file that it had written", async () => {
    const { host, task } = await running();
    await host.operator.cancel(task);
    expect((await host.settled(task)).filesChanged).toEqual(["early.txt"]);
    const [{ output, ms }] = ofType(await host.events(task), "tool_returned");
    expect([output, ms > 0]).toEqual([expect.stringContaining("Cancelled by the operator"), true]);
  });

  test("has a diff, and an undo cancels it", async () => {
    const { home, host, task } = await running();
    expect(paths(await host.operator.diff(task))).toEqual(["added early.txt"]);
    expect((await host.operator.undo(task)).task.status).toBe("cancelled");
    expect(home.tree()).toEqual({});
  });
});

async function withUndoCutOff(removal) {
  const home = await ran("mkdir many; cd many; seq 1 1500 | xargs touch", [shell(removal)]);
  await home.host.close();
  const { child, ended } = home.start("undo", home.task.id);
  while (!existsSync(join(home.workspace, "many/1000"))) await sleep(1);
  child.kill("SIGKILL");
  await ended;
  return home;
}

test("an undo that kill -9 cuts off is finished by the next, which keeps what was changed meanwhile", async () => {
  const home = await withUndoCutOff("rm -r many");
  expect(home.tree()).not.toEqual(home.before);
  home.write("mine.txt", "");
  expect((await home.docket("undo", home.task.id)).code).toBe(0);
  rmSync(join(home.workspace, "mine.txt"));
  expect(home.tree()).toEqual(home.before);
});

test("an undo that cannot be finished blocks the next task in its folder, and stops no host", async () => {
  const home = await withUndoCutOff("rm -rf many");
  home.write("many/999", "mine");
  const host = await home.open();
  const blocked = await host.run();
  expect(blocked.reason.message).toMatch(/was cut off, and these have changed since: many\/999/);
  rmSync(join(home.workspace, "many/999"));
  expect((await host.resume(await host.operator.retry(blocked))).status).toBe("completed");
});

test.for(["queued", "running"])("a workspace that is renamed while its task is %s is not made again", async (when) => {
  const move = () => renameSync(home.workspace, `${home.workspace}-moved`);
  let isMoved = when === "queued";
  const worker = ({ turn }) => {
    if (!isMoved) move();
    isMoved = true;
    return turn === 0 ? write("a") : done();
  };
  const home = await homeWith("", [], { parts: { worker } });
  const host = await home.open();
  const task = await host.submit();
  if (when === "queued") move();
  expect([(await host.resume(task)).reason.code, existsSync(home.workspace)]).toEqual(["workspace_missing", false]);
  renameSync(`${home.workspace}-moved`, home.workspace);
  expect([(await host.resume(task)).status, home.read("a")]).toEqual(["completed", "new\n"]);
});

test("a split index that git has written anew since is no clash", async () => {
  const script = `${repository}; git config core.splitIndex true; echo u > u; git add u; git update-index --split-index`;
  const { sh, undo } = await ran(script, [
    shell("echo 21 >> list.txt; git add list.txt; git update-index --split-index"),
  ]);
  sh("touch -t 202001010000 u; git status");
  await undo();
  expect(sh("git status --short")).toBe("A  u\n");
});

test("a kept path stays, in a folder of packages too, and a mistyped one is refused", async () => {
  const { sh, undo } = await ran("", [shell("mkdir -p node_modules/a; touch node_modules/a/i.js notes.md other")]);
  await expect(undo({ keep: ["note.md"] })).rejects.toMatchObject({ code: "input_invalid" });
  await undo({ keep: ["notes.md", "node_modules/a"] });
  expect(sh("find . -type f | sort")).toBe("./node_modules/a/i.js\n./notes.md\n");
});

test("a running task's own open file does not hold up its undo", async () => {
  const home = await homeWith("echo old > log", [shell("exec 3>>log; echo new >&3; sleep 60")]);
  const host = await home.open();
  const { id } = await host.attend(await host.submit());
  await eventually(() => expect(home.read("log")).toBe("old\nnew\n"));
  await host.operator.undo({ id });
  expect(home.read("log")).toBe("old\n");
});
