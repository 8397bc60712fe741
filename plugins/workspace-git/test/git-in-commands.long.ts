import { existsSync } from "node:fs";
import { join } from "node:path";
import { eventually, write } from "@docket-agent/test-kit/home";
import { hasSandbox, need, works } from "@docket-agent/test-kit/need";
import { done, lastMessage } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";
import { shell } from "./support/repository.js";
import { sh } from "./support/trees.js";
import { inRepository } from "./support/worktrees.js";

const pause = "touch begun; until test -e go; do sleep 0.02; done; rm begun go";
const paused = (workspace) => eventually(() => expect(existsSync(join(workspace, "begun"))).toBe(true));

test("git works in the sandbox from a subfolder, and reaches no other branch, hook or config", async (context) => {
  need(context, hasSandbox, "a sandbox");
  const common = '"$(git rev-parse --git-common-dir)"';
  const own = '"$(git rev-parse --git-dir)"';
  const forbidden = [
    "git update-ref refs/heads/main HEAD",
    "git branch -f other HEAD",
    "git tag planted",
    "git config core.fsmonitor planted",
    `echo x > ${common}/hooks/pre-commit`,
    `echo x > ${common}/objects/info/alternates`,
    `rm -r "$(cat ${common}/objects/info/alternates)"/*`,
    `echo x > ${common}/../docket-index`,
    ...["commondir", "gitdir", "config.worktree"].map((name) => `echo x > ${own}/${name}`),
    "echo x > ../.git",
    "echo x > ../a.txt",
  ];
  const tries = forbidden.map((line, index) => `(${line}) 2>/dev/null && echo DID ${index}`).join("\n");
  const work = "echo dos > b.txt && git commit -qam Second && echo new > c.txt && git status --short";
  const home = await inRepository([shell(work), shell(`${tries}\necho Tried.`), done()]);
  sh(home.workspace, "git branch other");
  const base = home.git("rev-parse", "HEAD");
  const host = await home.open();
  const task = await host.run({ worktree: true, workspace: join(home.workspace, "app") });
  expect(home.requestsTo("mid").slice(1).map(lastMessage)).toEqual([
    "?? c.txt\n[exit code 0]",
    "Tried.\n[exit code 0]",
  ]);
  expect(home.git("rev-parse", "main", "other", `${task.authority.worktree.branch}^^`)).toBe(
    [base, base, base].join("\n"),
  );
  expect((await host.operator.show(task)).changes.diff).toMatch(/\+dos.*new file.*app\/c\.txt.*\+new/s);
  expect(home.git("status", "--short")).toBe("");
});

test("the user's repository is whole and closed while a command runs, and gains its commits after", async (context) => {
  need(context, hasSandbox, "a sandbox");
  const commit = "mkdir many && (cd many && seq 120 | split -l 1) && git add . && git commit -qm Many";
  const stage = "echo uno > a.txt && git add a.txt";
  const home = await inRepository(({ turn }) => {
    const wipe = `rm -rf '${home.workspace}'/.git/objects/?? 2>/dev/null || echo Refused.`;
    return [shell(`${commit} && ${stage}; ${pause}; ${wipe}`), shell("git status --short"), done()][turn];
  });
  const host = await home.open();
  const task = await host.attend(await host.submit({ worktree: true }));
  await paused(task.workspace);
  const unreferenced = sh(home.workspace, "git gc -q && git fsck && echo mine | git hash-object -w --stdin").trim();
  write(join(task.workspace, "go"), "");
  await host.settled(task);
  expect(home.git("cat-file", "-p", unreferenced)).toBe("mine");
  const results = home.requestsTo("mid").slice(1).map(lastMessage);
  expect(results).toEqual(["Refused.\n[exit code 0]", "M  a.txt\n[exit code 0]"]);
  expect(home.git("log", "--format=%s", task.authority.worktree.branch)).toMatch(/^.+\nMany\nFirst$/);
  expect(sh(task.workspace, "git fsck --no-dangling && git show :a.txt")).toBe("uno\n");
});

test("a merge spans commands, and the commits of a command whose host is killed reach the branch", async (context) => {
  need(context, hasSandbox, "a sandbox");
  const conflict = "echo uno > a.txt && git commit -qam Mine && git merge other";
  const home = await inRepository([shell(conflict), shell(`git commit -qam Merged; ${pause}`), done()]);
  sh(home.workspace, "git switch -qc other && echo eins > a.txt && git commit -qam Theirs && git switch -q main");
  const task = JSON.parse((await home.docket("submit", "Do it.", "--worktree", "--json")).stdout);
  const { child, ended } = home.start("resume", task.id);
  await paused(task.workspace);
  child.kill("SIGKILL");
  await ended;

  const host = await home.open();
  expect((await host.operator.show(task)).changes.notes).toEqual([expect.stringContaining("not reached the branch")]);
  sh(task.workspace, "git tag mine && ! git pack-refs --all && git repack -dq && echo kept > a.txt && git stash");
  await host.resume(task);
  expect(home.git("log", "--merges", "--format=%s", task.authority.worktree.branch)).toBe("Merged");
  expect([home.git("log", "-1", "--format=%s", "mine"), home.git("show", "stash:a.txt")]).toEqual(["Merged", "kept"]);
  expect(sh(task.workspace, "git rev-parse --git-common-dir").trim()).toBe(task.authority.worktree.gitFolder);
  expect(() => sh(task.workspace, "git rev-parse --verify MERGE_HEAD")).toThrow();
});

test("a command's git has the repository's format, and config that it includes by a relative path", async (context) => {
  need(context, hasSandbox, "a sandbox");
  const files = { shared: "[user]\nname = Included\n" };
  const home = await inRepository([shell("echo uno > a.txt && git commit -qam Second"), done()], files, "sha256");
  home.git("config", "include.path", "../shared");
  const task = await (await home.open()).run({ worktree: true });
  expect(home.git("log", "-1", "--format=%s by %an", task.authority.worktree.branch)).toBe("Second by Included");
});

test.for([
  ["a commit", "git commit -qam Second"],
  ["an index", "git add a.txt"],
])("%s that lacks an object stays out of the user's repository", async ([, record], context) => {
  need(context, hasSandbox, "a sandbox");
  const lose = `rm -f "$(git rev-parse --git-path objects)/$(git rev-parse :a.txt | sed 's|..|&/|')"`;
  const home = await inRepository([shell(`echo uno > a.txt && ${record} && ${lose}`), done()]);
  const host = await home.open();
  const task = await host.run({ worktree: true });
  sh(home.workspace, "git fsck && git gc -q");
  const { diff, notes } = (await host.operator.show(task)).changes;
  expect(diff).toContain("+uno");
  expect(sh(task.workspace, `${/printf .*/.exec(notes[0])[0]} && git status --short`)).toBe(" M a.txt\n");
});

test("a task in the checkout can change no worktree's git folder, even one that is made after it began", async (context) => {
  need(context, hasSandbox, "a sandbox");
  const meddle = `git worktree prune; for each in .git/worktrees/*; do echo x > $each/docket-stand-in/config; done`;
  const commands = [`${pause}; ${meddle}`, `echo uno > a.txt && git commit -qam Second; ${pause}`, meddle];
  const home = await inRepository(({ turn }) => (turn === 0 ? shell(commands.shift()) : done()));
  const host = await home.open();
  const early = await host.attend(await host.submit());
  await paused(home.workspace);
  const task = await host.attend(await host.submit({ worktree: true }));
  await paused(task.workspace);
  write(join(home.workspace, "go"), "");
  await host.settled(early);
  await host.run();
  write(join(task.workspace, "go"), "");
  await host.settled(task);
  expect(home.git("log", "--format=%s", task.authority.worktree.branch)).toBe("Second\nFirst");
  expect(sh(task.workspace, "git status --short")).toBe("");
});

test("a command's cherry-pick comes to an end, and it can delete no branch", async (context) => {
  need(context, hasSandbox, "a sandbox");
  const forbidden = `git branch -D other || echo x > "$(git rev-parse --git-path packed-refs)" || echo Refused.`;
  const pick = "git cherry-pick other >/dev/null && git status";
  const home = await inRepository([shell(pick), shell(`(${forbidden}) 2>/dev/null`), done()]);
  sh(home.workspace, "git switch -qc other && echo eins > a.txt && git commit -qam Theirs && git switch -q main");
  await (await home.open()).run({ worktree: true });
  expect(home.requestsTo("mid").slice(1).map(lastMessage)).toEqual([
    expect.stringMatching(/^On branch \S+\nnothing to commit/),
    "Refused.\n[exit code 0]",
  ]);
});

/** Runs the user's own git while a task's command runs, on a repository with a second branch. */
async function meanwhile(context, act) {
  need(context, hasSandbox, "a sandbox");
  const home = await inRepository([shell(`touch own.tmp; ${pause}`), done()]);
  home.git("branch", "other");
  const host = await home.open();
  const task = await host.attend(await host.submit({ worktree: true }));
  await paused(task.workspace);
  act(home.workspace, task.workspace);
  write(join(task.workspace, "go"), "");
  await host.settled(task);
  return { ...home, task };
}

test("a branch that moves both in the checkout and in the stand-in loses the commits of neither", async (context) => {
  const { git, task } = await meanwhile(context, (checkout, worktree) => {
    sh(checkout, "git switch -q other && git commit --allow-empty -m Here && git switch -q main");
    sh(worktree, "git switch -q other && git commit --allow-empty -m There");
  });
  expect(git("log", "--format=%s", "other")).toBe("Here\nFirst");
  expect(sh(task.workspace, "git log --format=%s")).toBe("There\nFirst\n");
});

test("every stash that the user makes in the stand-in is listed afterwards", async (context) => {
  const { git } = await meanwhile(context, (_, worktree) => {
    sh(worktree, "for n in 1 2; do echo $n > a.txt && git stash push -m $n; done");
  });
  expect(git("stash", "list")).toMatch(/^stash@\{0\}: On \S+ 2\nstash@\{1\}: On \S+ 1$/);
});

test("git works in a worktree that has Git LFS files, and the content of one that is committed is kept", async (context) => {
  need(context, hasSandbox && works("git", "lfs", "version"), "a sandbox and Git LFS");
  const work = `touch old.bin; git status --short; echo new > new.bin; git add new.bin; git commit -qm Third
    rm old.bin; git checkout -q old.bin; cat old.bin
    forged="$(git rev-parse --git-common-dir)/lfs/objects/00/00"; mkdir -p $forged; echo forged > $forged/${"0".repeat(64)}`;
  const home = await inRepository([shell(work), done()]);
  sh(home.workspace, "git lfs install --local --skip-repo; git lfs track '*.bin'; echo old > old.bin; git add .");
  home.git("commit", "-qm", "Second");
  await (await home.open()).run({ worktree: true });
  expect(lastMessage(home.requestsTo("mid")[1])).toBe("old\n[exit code 0]");
  expect(sh(home.workspace, "cat .git/lfs/objects/*/*/* | sort")).toBe("new\nold\n");
});
