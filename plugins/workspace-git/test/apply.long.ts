import { execSync } from "node:child_process";
import { chmodSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { eventually, write as save, temporaryFolder } from "@docket-agent/test-kit/home";
import { hasSandbox, need } from "@docket-agent/test-kit/need";
import { beforeEach, expect, test } from "vitest";
import { checkout, shell, write } from "./support/repository.js";
import { lessNewObjects, sh, treeOf } from "./support/trees.js";

beforeEach((context) => need(context, hasSandbox, "a sandbox"));

const asWorker = "git -c user.name=W -c user.email=w@example.invalid";

test("a conflict of any kind changes nothing, and says what to do", async () => {
  const home = await checkout();
  const task = await home.run([shell("sed -i.log s/^1$/one/ list.txt; mkdir d; echo a > d/a; echo b > b")]);
  for (const [mine, advice] of [
    ["echo 21 >> list.txt", /uncommitted.*list\.txt\nNothing was changed\. Commit, stash/],
    ["git update-index --assume-unchanged list.txt; echo 21 >> list.txt", /uncommitted.*list\.txt/],
    ["echo mine > b; echo b > .git/info/exclude", /uncommitted.*: b\n/],
    ["echo mine > b; git add b; rm b", /uncommitted.*: b\n/],
    ["mkdir b; echo mine > b/c", /uncommitted.*: b\n/],
    ["ln -s .. d", /uncommitted.*: d\/a\n/],
    ["echo uno > list.txt; git commit -qam Mine", /conflicts with commits.*list\.txt.*git -C .* merge docket/s],
  ]) {
    home.sh(`mkdir -p .git/info; ${mine}`);
    const before = treeOf(home.workspace);
    await expect(home.apply(task)).rejects.toMatchObject({
      code: "apply_conflict",
      message: expect.stringMatching(advice),
    });
    expect(lessNewObjects(treeOf(home.workspace), before)).toEqual(before);
    home.sh("git update-index --no-assume-unchanged list.txt; git reset -q --hard; git clean -qfdx; rm -rf .git/info");
  }
  home.sh("git reset -q --hard HEAD^");
  const { code, stdout } = await home.host.close().then(() => home.docket("apply", task.id));
  expect([code, stdout]).toEqual([0, expect.stringContaining("Merged 3 files")]);
  expect((await home.docket("show", task.id)).stdout).toContain("Applied to");
});

test("a file can become a folder and back, with odd names, modes and links, on an amended commit", async () => {
  const home = await checkout("mkdir d; echo a > d/a; echo f > f; git add .; git commit -qm Second");
  const work = `rm -r d f; echo d > d; mkdir f; echo b > "f/$(printf 'l\\351\\nx')"; ln -s d link; chmod +x list.txt`;
  const task = await home.run([shell(work)]);
  home.sh("git commit -q --amend -m Amended");
  await home.apply(task);
  expect(home.sh("cat link f/*; test -x list.txt; git status --short; git log --format=%s HEAD^@")).toBe(
    "d\nb\nAmended\nFirst",
  );
});

test.for([
  ["was applied", (home, task) => home.apply(task)],
  ["was merged by hand", (home, task) => home.sh(`git merge -q ${task.authority.worktree.branch}`)],
  [
    "was squashed",
    (home, task) => home.sh(`git merge -q --squash ${task.authority.worktree.branch}; git commit -qm S`),
  ],
  ["lost its worktree", (_, task) => rmSync(task.workspace, { recursive: true })],
])("a follow-up builds on the checkout, and applies, after the work %s", async ([, take]) => {
  const home = await checkout();
  const task = await home.run([write("notes.txt", "first\n")]);
  await take(home, task);
  home.sh("echo mine >> list.txt; git commit -qam Mine");
  await home.followUp(task, [shell("tail -1 list.txt >> notes.txt")]);
  expect((await home.host.operator.show(task)).changes.diff).not.toContain("list.txt");
  await home.apply(task);
  expect(home.sh("cat notes.txt; git status --short; git branch")).toBe("first\nmine\n* main");
});

test("an undo takes back the commit too, and after an apply only the follow-up", async () => {
  const home = await checkout();
  const task = await home.run([write("a", "a\n")]);
  await home.apply(task);
  await home.followUp(task, [shell(`echo b > b; git add b; ${asWorker} commit -qm B; echo c > c`)]);
  await home.host.operator.undo({ id: task.id });
  expect(sh(task.workspace, "ls; git status --short; git diff main")).toBe("a\nlist.txt\n");
});

test("no hook, filter or merge driver runs, and a file that needs a filter is not committed without it", async () => {
  const ran = join(temporaryFolder(), "ran");
  const home =
    await checkout(`echo old > kept.key; echo '*.key filter=x' > .gitattributes; git config filter.x.clean rev
    git config filter.x.smudge rev; git add .; git commit -qm Key`);
  const [plain, secret] = [await home.run([write("a", "a\n")]), await home.run([write("new.key", "secret\n")])];
  const merged = await home.run([shell("echo '* merge=y' >> .gitattributes; echo one >> list.txt")]);
  for (const hook of ["post-merge", "reference-transaction", "post-index-change"])
    chmodSync(home.write(`.git/hooks/${hook}`, `#!/bin/sh\ntouch ${ran}\n`), 0o755);
  home.sh(`for key in filter.x.clean filter.x.smudge merge.y.driver; do git config $key 'touch ${ran}'; done`);
  await home.apply(plain);
  await expect(home.apply(secret)).rejects.toThrow(/needs a git filter of yours: new\.key/);
  await home.apply(merged);
  expect([existsSync(ran), home.read("a"), home.sh("git log --all --oneline -- new.key")]).toEqual([false, "a\n", ""]);
});

test.for([
  "checkout-index",
  "update-index -q --ignore-submodules --refresh",
  "update-ref -m docket: apply",
  "update-ref -d",
])("an apply that is killed at git %s is finished by the next", async (moment) => {
  const bin = temporaryFolder();
  const git = execSync("command -v git", { encoding: "utf8" }).trim();
  const home = await checkout("", { PATH: `${bin}:${process.env.PATH}` });
  const task = await home.run([shell("echo 21 >> list.txt; echo a > a")]);
  await home.host.close();
  const hang = `case "$PWD $*" in '${home.workspace}'*' ${moment}'*) touch ${bin}/begun; sleep 60;; esac`;
  chmodSync(save(join(bin, "git"), `#!/bin/sh\n${hang}\nexec ${git} "$@"\n`), 0o755);
  const { child, ended } = home.start("apply", task.id);
  await eventually(() => expect(existsSync(join(bin, "begun"))).toBe(true));
  child.kill("SIGKILL");
  await ended;
  rmSync(join(bin, "git"));

  const { operator } = await home.open();
  const { applied } = await operator.show(task);
  expect(applied.finished).toBe(false);
  expect((await operator.apply({ id: task.id })).task.applied).toEqual({ ...applied, finished: true });
  expect(
    home.sh("cat a; tail -1 list.txt; git status --short; git branch; ls .git | grep -c 'lock\\|docket' || :"),
  ).toBe("a\n21\n* main\n0");
});

test("a worktree has the dependencies and env files, cannot change the user's, and commits none of them", async () => {
  const home = await checkout(String.raw`
    mkdir -p pkg/lib pkg/app/node_modules/inner node_modules/.bin node_modules/tool vendor/v config
    echo 'module.exports = "checkout"' > pkg/lib/index.js; touch pkg/app/index.js; git add pkg; git commit -qm Packages
    ln -s ../pkg/lib node_modules/lib; ln -s "$PWD/pkg/lib" node_modules/absolute; echo v > vendor/v/v.go
    echo t > node_modules/tool/index.js; touch pkg/app/node_modules/inner/index.js; echo B=2 > config/.env.local
    printf '#!/bin/sh\ncat "%s/pkg/lib/index.js"\n' "$PWD" > node_modules/.bin/shim; chmod +x node_modules/.bin/shim
    echo A=1 > ../shared; ln -s ../shared .env`);
  const before = treeOf(join(home.workspace, "node_modules"));
  const work = `echo 'module.exports = "worktree"' > pkg/lib/index.js; echo x >> node_modules/tool/index.js; echo C=3 >> .env
    : > .gitignore; git add -f .env; ${asWorker} commit -qm Forced`;
  const check = `test "$(node -p 'require("lib") + require("absolute")')" = worktreeworktree && node_modules/.bin/shim | grep worktree &&
    cat vendor/v/v.go config/.env.local pkg/app/node_modules/inner/index.js`;
  const task = await home.run([shell(work)], { checks: [check.replace("\n", "")] });
  expect(task.status).toBe("completed");
  const { files, notes } = await home.apply(task);
  expect(files.map(({ path }) => path)).toEqual([".gitignore", "pkg/lib/index.js"]);
  expect(notes[0]).toContain("Install them in your checkout");
  expect([home.read(".env"), home.sh("git log --oneline -- .env")]).toEqual(["A=1\n", ""]);
  expect(treeOf(join(home.workspace, "node_modules"))).toEqual(before);
});

test.for([".venv", "../outside"])(
  "an editable install in %s, activated, tests the worktree",
  async (where, context) => {
    const python = "/usr/bin/python3";
    need(context, existsSync(python), "Python");
    const home = await checkout(String.raw`
    mkdir src; echo 'where = "checkout"' > src/app.py; git add src; git commit -qm App
    ${python} -m venv --without-pip ${where}; env=$(cd ${where}; pwd); echo "$PWD/src" > $(echo $env/lib/*/site-packages)/app.pth
    printf '#!%s/bin/python\nimport app; assert app.where == "worktree"\n' $env > $env/bin/probe; chmod +x $env/bin/probe`);
    await home.host.close();
    const root = join(home.workspace, where);
    const activated = await checkout("", { VIRTUAL_ENV: root, PATH: `${root}/bin:${process.env.PATH}` });
    const fields = { workspace: home.workspace, checks: ["probe"], read: [root] };
    const task = await activated.run([shell(`echo 'where = "worktree"' > src/app.py`)], fields);
    expect(task.status).toBe("completed");
    expect((await activated.apply(task)).files.map(({ path }) => path)).toEqual(["src/app.py"]);
  },
);

test("a receipt leaves out a round that was undone, unless that is brought back or had been applied", async () => {
  const home = await checkout();
  const { operator } = home.host;
  const { id } = await home.run([write("a.txt", "a\n")]);
  const earlier = async () => (await operator.show({ id })).receipt.earlier?.map(({ round }) => round);
  await operator.undo({ id });
  await home.followUp({ id }, [], "Only look.");
  expect(await earlier()).toBeUndefined();
  await operator.undo({ id, redo: true });
  expect(await earlier()).toEqual([1]);

  await home.apply({ id });
  await home.followUp({ id }, [write("b.txt", "b\n")], "Add b.");
  await operator.undo({ id });
  await home.followUp({ id }, [write("c.txt", "c\n")], "Add c.");
  expect(await earlier()).toEqual([1, 2]);
  await home.apply({ id });
  expect(await earlier()).toEqual([1, 2]);
});

test("a new file that holds a secret is not merged, and enters no commit once it is moved out", async () => {
  const home = await checkout("echo API_TOKEN=Made-up-value-1 > .env");
  const task = await home.run([shell("cp .env settings.bak; echo 21 >> list.txt")]);
  await expect(home.apply(task)).rejects.toThrow("settings.bak holds the value of the secret API_TOKEN");
  rmSync(join(task.workspace, "settings.bak"));
  await home.apply(task);
  expect([home.sh("git log -p"), home.sh("tail -1 list.txt")]).toEqual([expect.not.stringContaining("Made-up"), "21"]);
});

test("a secret that only an earlier commit held stays out, and one that the history has is no reason to refuse", async () => {
  const home = await checkout(`echo API_TOKEN=Made-up-value-1 > .env; echo DB_PASSWORD=Shared-value-1 > .env.test
    git add .; git commit -qm Second`);
  const commit = "git add .; git -c user.name=A -c user.email=a@example.invalid commit -qm Step";
  await home.apply(await home.run([shell(`cp .env a; ${commit}; cp .env.test a; ${commit}`)]));
  expect(home.sh("git log -p")).not.toContain("Made-up");
  expect(home.sh("cat a")).toBe("DB_PASSWORD=Shared-value-1");
});

test("a folder that has become a link is committed and merged", async () => {
  const home = await checkout("mkdir d; echo a > d/f; git add .; git commit -qm Second");
  await home.apply(await home.run([shell("mv d e; ln -s e d")]));
  expect(home.sh("git status --short; readlink d; cat e/f")).toBe("e\na");
});
