import { join } from "node:path";
import { hasSandbox, need, works } from "@docket-agent/test-kit/need";
import { done } from "@docket-agent/test-kit/script";
import { beforeEach, expect, test } from "vitest";
import { commitAll, git, overlapping, shell, started, task } from "./support/homes.js";

beforeEach((context) => need(context, hasSandbox, "a sandbox"));

const ladder = (check) => ({ strategy: "ladder", checks: [check] });
const working = (command, options) => started({ small: [shell(command), done()] }, options);

test.for([
  ["a commit", `echo right > answer; ${git} commit -qam Fix`, "git show HEAD:answer | grep -qx right"],
  ["the index", "touch new; git add new", "git ls-files --error-unmatch new"],
])("a check that rests on %s, which is not adopted, fails on the merged files", async ([, command, check]) => {
  const { host, sh } = await working(command);
  sh(commitAll);
  expect((await host.run(ladder(check))).reason).toMatchObject({
    code: "step_incomplete",
    message: expect.stringMatching(/^Attempt 1.* passed in its fork, is now merged into the workspace, and fails on/),
  });
});

test("an attempt that only reads the repository is judged once", async () => {
  const { host, sh, requestsTo } = await working("git status; echo right > answer");
  sh(commitAll);
  expect([(await host.run(task)).status, requestsTo("reviewer").length]).toEqual(["completed", 1]);
});

test("an edit beside the workspace, meanwhile, outdates the verdict", async () => {
  const { ended } = await overlapping({
    before: `mkdir app lib; echo one > lib/note; ${commitAll}`,
    attempt: "cp ../lib/note copy",
    meanwhile: "echo two > lib/note",
    input: ({ workspace }) => ({ workspace: join(workspace, "app"), checks: ["cmp copy ../lib/note"] }),
  });
  expect(ended.reason.message).toContain("fails on the merged files");
});

test("a removed folder goes with its caches and packages", async () => {
  const { host, write, sh } = await working("rm -r legacy");
  for (const path of ["a.py", "__pycache__/a.pyc", "node_modules/a/i.js"]) write(`legacy/${path}`, "1");
  expect([(await host.run(ladder("test ! -e legacy"))).reason, sh("ls")]).toEqual([null, "answer\n"]);
});

test("output in a build folder comes along", async () => {
  const { host, write, read } = await working("echo right > answer; mkdir target; echo 1 > target/app.jar");
  write("pom.xml", "<project/>");
  expect([(await host.run(ladder("test -f target/app.jar"))).reason, read("target/app.jar")]).toEqual([null, "1\n"]);
});

test("links that lead out are no conflict, and no reason to judge again", async () => {
  const { host, sh, requestsTo } = await working("rm shared; echo right > answer");
  sh("ln -s ../shared shared; ln -s ../other other");
  expect([(await host.run(task)).reason, requestsTo("reviewer").length]).toEqual([null, 1]);
  expect(sh("ls; readlink other")).toBe("answer\nother\n../other\n");
});

test("a check that is added after an accept is run", async () => {
  const { host, write } = await started({ large: [shell("echo wrong > answer"), done(), done(), done()] });
  const { id } = await host.run({ ...task, tier: "high" });
  write("answer", "mine\n");
  expect((await host.resume(await host.operator.accept({ id, note: "Fine." }))).reason.code).toBe("adoption_conflict");
  write("answer", "none\n");
  const ended = await host.resume(await host.operator.amend({ id, checks: ["test -f other"] }));
  expect(ended.reason.code).toBe("step_incomplete");
});

const withPackage = "mkdir -p node_modules/a; echo old > node_modules/a/i.js";

test("a package that both have changed is a conflict, until the user's is out of the way", async () => {
  const { ended, host, read, sh } = await overlapping({
    before: withPackage,
    attempt: "echo right > answer; echo theirs > node_modules/a/i.js",
    meanwhile: "echo mine > node_modules/a/i.js",
  });
  const files = () => [read("answer"), read("node_modules/a/i.js")];
  expect([ended.reason.code, ...files()]).toEqual(["adoption_conflict", "none\n", "mine\n"]);
  sh("rm node_modules/a/i.js");
  expect((await host.resume(await host.operator.retry(ended))).reason).toBe(null);
  expect(files()).toEqual(["right\n", "theirs\n"]);
});

test("two installs that clash only in their records are merged", async () => {
  const install = (name) =>
    `mkdir node_modules/${name}; touch node_modules/${name}/i.js; echo ${name} > node_modules/.modules.yaml`;
  const { ended, host, sh } = await overlapping({
    before: withPackage,
    attempt: install("b"),
    meanwhile: install("c"),
  });
  expect([ended.reason, sh("ls node_modules; cat node_modules/.modules.yaml")]).toEqual([null, "a\nb\nc\nc\n"]);
  expect((await host.operator.diff({ id: ended.id })).notes).toContainEqual(expect.stringContaining("Install again"));
});

test("a database that the user has written to clashes on a retry too, until it is moved away", async (context) => {
  need(context, works("sqlite3", "-version"), "sqlite3");
  const { ended, host, sh } = await overlapping({
    before: "sqlite3 app.db 'pragma journal_mode=wal; create table t(x)'",
    attempt: "sqlite3 app.db 'create table n(z)'",
    meanwhile: "sqlite3 app.db '.dbconfig no_ckpt_on_close on' 'insert into t values(1)'",
  });
  const retried = async () => (await host.resume(await host.operator.retry(ended))).reason?.code;
  expect([ended.reason.code, await retried()]).toEqual(["adoption_conflict", "adoption_conflict"]);
  sh("mv app.db* ..");
  expect([await retried(), sh("sqlite3 app.db 'select name from sqlite_master'")]).toEqual([undefined, "t\nn\n"]);
});

test("a package that the user removes meanwhile stays removed", async () => {
  const attempt = "mkdir node_modules/new; touch node_modules/new/i.js";
  const { ended, sh } = await overlapping({ before: withPackage, attempt, meanwhile: "rm -r node_modules/a" });
  expect([ended.reason, sh("ls node_modules")]).toEqual([null, "new\n"]);
});

test("a package that the attempt moves over another takes its place", async () => {
  const { host, sh } = await working("cd node_modules; rm -r a; mv b a");
  sh(`${withPackage}; mkdir node_modules/b; echo newer | tee node_modules/b/i.js node_modules/b/more.js`);
  expect((await host.run({ strategy: "ladder" })).reason).toBe(null);
  expect(sh("ls node_modules; cat node_modules/a/*")).toBe("a\nnewer\nnewer\n");
});

test("work in a skipped folder is merged, and replaces nothing there", async () => {
  const config = { plugins: { "workspace-git": { skip: ["data"] } } };
  const { host, write, read, sh } = await working("mkdir data; echo 1 | tee data/new data/old answer", { config });
  write("data/old", "mine");
  const blocked = await host.run({ strategy: "ladder" });
  expect([blocked.reason.code, read("answer"), sh("ls data")]).toEqual(["adoption_conflict", "none\n", "old\n"]);
  expect(blocked.reason.message).toContain("data/old (it is not saved");
  sh("mv data/old data/mine");
  expect((await host.resume(await host.operator.retry(blocked))).reason).toBe(null);
  expect(sh("cat data/*")).toBe("mine1\n1\n");
});

test("with no sandbox, what an attempt installs names the workspace and not its fork", async () => {
  const install =
    'printf "#!$PWD/.venv/bin/python\\n" | tee .venv/bin/tool node_modules/.bin/tool; ln -s $PWD/answer link';
  const { host, sh, workspace } = await working(install, { config: { gates: { sandbox: "none" } } });
  sh("mkdir -p .venv/bin node_modules/.bin; touch .venv/bin/python .venv/pyvenv.cfg");
  expect((await host.run({ strategy: "ladder", allow: [install] })).reason).toBe(null);
  const line = `#!${workspace}/.venv/bin/python\n`;
  expect(sh("cat .venv/bin/tool node_modules/.bin/tool; readlink link")).toBe(`${line}${line}${workspace}/answer\n`);
});
