import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { eventually, write } from "@docket-agent/test-kit/home";
import { call, done, lastMessage } from "@docket-agent/test-kit/script";
import { expect, onTestFinished, test, vi } from "vitest";
import { write as writeFile } from "./support/repository.js";
import { sh } from "./support/trees.js";
import { inRepository } from "./support/worktrees.js";

test("a task works apart from the checkout, and the commands that show gives merge it and clean up", async () => {
  const skill = "---\ndescription: The house style.\n---\n";
  const files = { "AGENTS.md": "Use tabs.", ".agents/skills/style/SKILL.md": skill };
  const home = await inRepository([writeFile("a.txt", "uno\n"), writeFile("né w.txt", "new\n"), done()], files);
  home.write("app/b.txt", "mine, uncommitted\n");
  const ran = await home.docket("run", "Do it.", "--worktree");
  expect(ran.code).toBe(0);
  expect(ran.stdout).toMatch(/Branch docket\/.*-one\n {2}\+uno.*né w\.txt.*\+new.*worktree remove/s);
  expect(home.git("status", "--short")).toBe("M app/b.txt");
  expect(home.model.requests[0].messages[0].content).toMatch(/Use tabs\./);
  expect(home.model.requests[0].messages[0].content).toMatch(/style: The house style\./);

  const { operator } = await home.open();
  const show = () => operator.show({ id: /Task (\w+)/.exec(ran.stdout)[1] });
  write(join((await show()).workspace, "later.txt"), "");
  const [commit, merge, cleanUp] = (await show()).changes.next;
  expect(() => sh(home.root, cleanUp)).toThrow(/modified or untracked/);
  sh(home.root, commit);
  expect((await show()).changes).toMatchObject({ notes: [], next: [merge, cleanUp] });
  sh(home.root, `${merge} && ${cleanUp}`);
  expect(["a.txt", "né w.txt", "app/b.txt"].map(home.read)).toEqual(["uno\n", "new\n", "mine, uncommitted\n"]);
  expect(home.git("branch")).toBe("* main");
  expect((await show()).changes.notes).toEqual([expect.stringContaining("removed with its branch")]);
  expect(readdirSync(join(home.home, "worktrees"))).toEqual(["snapshots"]);
});

test("one key makes one worktree, which keeps its uncommitted work over a restart, a cancel and a close", async () => {
  const home = await inRepository([writeFile("kept.txt", "kept\n"), "No.\nSTEP-STATUS: blocked", done()]);
  home.git("branch", "docket");
  const first = await home.open();
  const input = { worktree: true, key: "k" };
  const [task, twin] = await Promise.all([first.submit(input), first.submit(input)]);
  expect(twin.authority).toEqual(task.authority);
  expect(home.worktrees()).toBe(0);
  expect((await first.resume(task)).status).toBe("blocked");
  await first.close();

  const host = await home.open();
  expect((await host.submit(input)).authority).toEqual(task.authority);
  expect((await host.submit({ ...input, key: "other" })).id).toBe(task.id);
  await expect(host.submit({ key: "k" })).rejects.toMatchObject({ code: "key_conflict" });
  await host.operator.close({ id: task.id });
  await host.operator.reopen({ id: task.id });
  expect((await host.resume(task)).status).toBe("completed");
  expect(home.worktrees()).toBe(1);
  expect((await host.operator.show(task)).changes.diff).toContain("+kept");
});

test("a host that is killed during the checkout leaves nothing broken", async () => {
  const home = await inRepository([call("read_file", { path: "app/b.txt" }), writeFile("own.tmp", ""), done()], {
    ".gitattributes": "b.txt filter=slow",
  });
  const begun = join(home.root, "begun");
  home.git("config", "filter.slow.smudge", `test -e ${begun} || { touch ${begun}; sleep 60; }; cat`);
  const { child, ended } = home.start("run", "Do it.", "--worktree", "--key", "k");
  await eventually(() => expect(existsSync(begun)).toBe(true));
  child.kill("SIGKILL");
  await ended;

  const host = await home.open();
  const task = await host.run({ worktree: true, key: "k" });
  expect(task.status).toBe("completed");
  expect(lastMessage(home.model.requests[1])).toContain("two");
  expect(home.worktrees()).toBe(1);
  expect(sh(task.workspace, "git status --short")).toBe("");
});

test("show runs nothing that a worker wrote, hides nothing that it changed, and is bounded", async () => {
  const home = await inRepository(undefined, { ".gitignore": "*.log\n" });
  const host = await home.open();
  const task = await host.run({ worktree: true });
  const { workspace } = task;
  const ran = join(home.root, "ran");
  sh(workspace, "echo forced > f.log && echo x > gone && git add -f f.log gone && git commit -qm Forced && rm gone");
  sh(workspace, "git update-index --assume-unchanged a.txt && echo uno > a.txt && echo ignored > i.log");
  sh(
    workspace,
    "git init -q nested && git -C nested -c user.name=T -c user.email=t@example.com commit -q --allow-empty -m N",
  );
  sh(workspace, "git add nested && git commit -qm Nested && git -C nested config core.fsmonitor ../trap");
  for (const path of ["trap", "git", "hooks/post-index-change"]) {
    chmodSync(write(join(workspace, path), `#!/bin/sh\ntouch ${ran}\n`), 0o755);
  }
  write(join(workspace, ".gitattributes"), "* filter=x diff=x\n");
  for (const key of ["filter.x.clean", "diff.x.textconv", "diff.external", "core.fsmonitor"])
    home.git("config", key, "./trap");
  home.git("config", "core.hooksPath", "hooks");
  vi.stubEnv("PATH", `.:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());

  const { diff } = (await host.operator.show(task)).changes;
  expect(diff).toMatch(/\+uno.*\+forced.*new file mode 100755/s);
  expect(diff).not.toMatch(/ignored|gone/);
  write(join(workspace, "big.txt"), "A long line of it.\n".repeat(100_000));
  const { changes } = await host.operator.show(task);
  expect(changes.diff.length).toBeLessThanOrEqual(200_000);
  expect(changes.notes).toContain("The diff is cut at 200 kB.");
  expect(existsSync(ran)).toBe(false);
});

test("work that adds very many files counts as committed once it is", async () => {
  const host = await (await inRepository()).open();
  const task = await host.run({ worktree: true });
  sh(task.workspace, "seq -f new%g 1001 | xargs touch");
  expect((await host.operator.show(task)).changes.notes).toEqual([
    "Only 1000 of 1001 uncommitted new files are shown.",
    "Some of this is not committed.",
  ]);
  sh(task.workspace, "git add . && git commit -qm Many");
  expect((await host.operator.show(task)).changes.notes).toEqual([]);
});

test("many tasks get a worktree each at once, and a removed one comes back from its branch", async () => {
  const home = await inRepository();
  const host = await home.open();
  const [task] = await Promise.all([1, 2, 3, 4].map(() => host.run({ worktree: true })));
  expect(home.worktrees()).toBe(4);
  sh(task.workspace, "echo uno > a.txt && git commit -qam Second");
  rmSync(task.workspace, { recursive: true });
  expect((await host.operator.show(task)).changes.diff).toContain("+uno");
  await host.operator.reopen({ id: task.id });
  expect((await host.resume(task)).status).toBe("completed");
  expect(readFileSync(join(task.workspace, "a.txt"), "utf8")).toBe("uno\n");
});

test("a workspace that cannot have a worktree is refused, and a repository that has gone blocks only its task", async () => {
  const home = await inRepository();
  const host = await home.open();
  const submitIn = (folder) => host.submit({ worktree: true, workspace: join(write(join(folder, "x"), ""), "..") });
  await expect(submitIn(join(home.root, "plain"))).rejects.toThrow("must be in a git checkout");
  await expect(submitIn(join(home.workspace, "untracked"))).rejects.toThrow("nothing in that folder is committed");
  sh(join(home.root, "plain"), "git init -q");
  await expect(submitIn(join(home.root, "plain"))).rejects.toThrow("no commit yet");
  expect(readdirSync(home.home)).not.toContain("worktrees");

  const task = await host.submit({ worktree: true });
  sh(home.workspace, "mv .git .moved");
  expect((await host.resume(task)).reason).toMatchObject({
    code: "plugin_failed",
    message: expect.stringContaining("is gone"),
  });
  sh(home.workspace, "mv .moved .git");
  await host.operator.retry({ id: task.id });
  expect((await host.resume(task)).status).toBe("completed");
});

test("making a worktree again runs no filter that a worker wrote, and spares one that the user has moved", async () => {
  const home = await inRepository(undefined, { ".gitattributes": "* filter=x\n" });
  home.git("config", "filter.x.smudge", "test -e .a-filter && sh .a-filter; cat");
  const host = await home.open();
  const task = await host.run({ worktree: true });
  const again = async () => host.resume(await host.operator.reopen({ id: task.id }));
  const [ran, moved] = [join(home.root, "ran"), join(home.root, "moved")];
  sh(task.workspace, `echo "touch ${ran}" > .a-filter && echo uno > a.txt && git add . && git commit -qm Second`);
  rmSync(task.workspace, { recursive: true });
  expect((await again()).status).toBe("completed");
  expect.soft(existsSync(ran)).toBe(false);
  expect(sh(task.workspace, "cat a.txt && git status --short")).toBe("uno\n");

  home.git("worktree", "move", task.workspace, moved);
  sh(moved, "echo staged > a.txt && git add a.txt");
  expect.soft((await again()).reason?.message).toContain(`moved to ${moved}`);
  expect(sh(moved, "git show :a.txt")).toBe("staged\n");
});
