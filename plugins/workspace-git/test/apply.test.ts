import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { checkout, write } from "./support/repository.js";

test("verified work is committed with no identity set, and apply merges it beside the user's and cleans up", async () => {
  const home = await checkout("echo A=1 > .env");
  const task = await home.run([write("new.txt", "new\n"), write("run.log", "ignored\n")]);
  const { branch } = task.authority.worktree;
  expect(home.sh(`git show --format=%an --name-only ${branch}`)).toBe("Docket\n\nnew.txt");
  home.sh("echo 21 >> list.txt; git commit -qam Second; echo 22 >> list.txt; echo s > staged; git add staged");

  const { files, notes } = await home.apply(task);
  expect(files).toEqual([{ path: "new.txt", status: "added", added: 1, removed: 0 }]);
  expect(notes).toEqual([expect.stringMatching(/^Not merged.*: run\.log$/)]);
  expect(home.sh("cat new.txt; git status --short; git branch; git fsck --no-dangling")).toBe(
    "new\n M list.txt\nA  staged\n* main",
  );
  expect([existsSync(task.workspace), readdirSync(`${task.workspace}.ignored`)]).toEqual([false, ["run.log"]]);
  expect((await home.host.operator.diff({ id: task.id })).patch).toMatch(/\+new.*\+ignored/s);
  expect(await home.apply(task)).toMatchObject({ files: [], task: { applied: { finished: true } } });

  const { message } = await home.host.operator.undo({ id: task.id }).catch((thrown) => thrown);
  home.sh(`git stash -q; ${/git revert .*/.exec(message)[0]} --no-edit`);
  expect(home.sh("ls; tail -1 list.txt")).toBe("list.txt\n21");
});

test("apply does not say that git ignores an environment that it leaves out", async () => {
  const home = await checkout();
  const task = await home.run([write(".venv/pyvenv.cfg"), write(".venv/bin/pip"), write("new.txt")]);
  expect((await home.apply(task)).notes).toEqual([
    expect.stringMatching(/^Not merged, since each is ignored by git, installed, .*: .*\.venv\/bin\/pip/),
  ]);
});

test("a worktree with no change removes itself", async () => {
  const home = await checkout("mkdir node_modules; echo A=1 > .env");
  const task = await home.run([]);
  expect([task.status, existsSync(task.workspace), home.sh("git branch")]).toEqual(["completed", false, "* main"]);
});

test("a commit has a short subject and the whole request, and a follow-up's commit is named after that", async () => {
  const home = await checkout();
  const request = `Make the importer skip the rows of a file that have no date, and count them in its summary.\n\nKeep the API.`;
  const task = await home.run([write("new.txt", "new\n")], { task: request });
  const message = () => home.sh(`git log -1 --format=%B ${task.authority.worktree.branch}`);
  const subject = "Make the importer skip the rows of a file that have no date, and count…";
  expect(message()).toBe(`${subject}\n\n${request}\n\nDocket-Task: ${task.id}`);

  const text = "Log each one. Use the usual logger, which the other importers have in common.";
  await home.followUp(task, [write("log.txt", "log\n")], text);
  expect(message()).toBe(`Log each one.\n\n${request}\n\n${text}\n\nDocket-Task: ${task.id}`);
});
