import { hasSandbox, need } from "@docket-agent/test-kit/need";
import { call, done, judged, verdict } from "@docket-agent/test-kit/script";
import { beforeEach, expect, test } from "vitest";
import { lessNewObjects } from "./support/trees.js";
import { homeWith } from "./support/undo.js";

beforeEach((context) => need(context, hasSandbox, "a sandbox"));

const project = `git init -q -b main; printf 'coverage/\\n*.db\\n*.log\\n.env\\n.dev.vars\\n' > .gitignore
  for name in test.db dev.db kept.log .env; do echo mine > $name; done; git add .; git add -f kept.log; git commit -qm first`;
const check = "sh code";
const writesOutput = "mkdir -p coverage/html; echo $$ > coverage/html/a; echo $$ > coverage/b; echo run >> test.db";
const code = (content) => call("write_file", { path: "code", content });
const shell = (command) => call("shell", { command });
const pathsOf = ({ files }) => files.map(({ path }) => path);
const note = "The diff leaves out what the checks changed where git ignores it: coverage/, test.db";

async function ran(calls, fields = {}, { script = project, parts = {} } = {}) {
  const home = await homeWith(script, calls, { parts, config: { plugins: { "judge-checks": { quick: "1ms" } } } });
  const [before, host] = [home.tree(), await home.open()];
  const task = await host.run({ checks: [check], ...fields });
  expect(task.reason).toBeNull();
  const told = judged(home.requestsTo("reviewer").at(-1)).evidence.change;
  return { ...home, host, before, task, told, diff: (more = {}) => host.operator.diff({ id: task.id, ...more }) };
}

test("a check's output is only named, whoever ran the check, and an undo takes it back", async () => {
  const calls = [code(writesOutput), shell("touch a"), shell(check), shell("touch b"), done(), shell("touch c")];
  const reviewer = [verdict("incomplete", "It lacks c."), verdict()];
  const { host, task, told, diff, before, tree } = await ran(calls, {}, { parts: { reviewer } });
  const work = ["a", "b", "c", "code"];
  expect([task.filesChanged.toSorted(), pathsOf(told), pathsOf(await diff())]).toEqual([work, work, work]);
  expect([told.notes, (await diff()).notes, (await diff({ step: 1 })).notes]).toEqual([[note], [note], [note]]);
  expect((await diff()).patch).not.toContain("b/test.db");
  expect((await diff({ all: true })).patch).toContain(" mine\n+run\n+run\n+run\n");
  await host.operator.undo({ id: task.id });
  expect(lessNewObjects(tree(), before)).toEqual(before);
});

test("output that the user has since made again holds up no undo or redo, and comes back once it is out of the way", async () => {
  const { host, task, sh } = await ran([code(writesOutput), shell(`${check} | tail`)]);
  const undo = (more = {}) => host.operator.undo({ id: task.id, ...more });
  const state = () => sh("ls code coverage/b 2>/dev/null || true; cat test.db");
  sh(`${check}; echo again > coverage/b`);
  const left = "Written by the checks and changed since, so left as it is: coverage/, test.db.";
  expect((await undo()).notes).toEqual([expect.stringContaining(left)]);
  expect(state()).toBe("coverage/b\nmine\nrun\nrun\nrun\n");
  sh("rm test.db");
  await undo();
  expect(state()).toBe("coverage/b\nmine\n");
  sh("echo other > test.db");
  await undo({ redo: true });
  await undo({ redo: true });
  expect(state()).toBe("code\ncoverage/b\nother\n");
  sh("echo mine > code");
  await expect(undo()).rejects.toMatchObject({
    code: "undo_conflict",
    message: expect.stringContaining("undo: code\n"),
  });
});

test("nothing becomes output by the worker's doing, nor does a tracked file or an env file", async () => {
  const changes = "for name in dev.db kept.log .env .dev.vars hidden forced.log; do echo check >> $name; done";
  const calls = [
    code(`${writesOutput}; ${changes}; git add -f forced.log`),
    shell("echo worker >> dev.db; echo hidden >> .gitignore; git rm -q --cached kept.log"),
  ];
  const { diff, told } = await ran(calls);
  const shown = await diff();
  expect(pathsOf(shown).join(" ")).toBe(".dev.vars .env .gitignore code dev.db forced.log hidden kept.log");
  expect(shown.patch).toContain(" mine\n+worker\n+check\n");
  expect(shown.notes).toEqual([note]);
  for (const path of [...pathsOf(shown), "test.db", "coverage/"]) expect(JSON.stringify(told)).toContain(path);
});

test("the judges hear of a change to git's own ignore rules", async () => {
  const { told } = await ran([code("true"), shell("echo code >> .git/info/exclude")]);
  expect(told.notes).toEqual([expect.stringMatching(/ignore rules.*: \.git\/info\/exclude$/)]);
});

test("output is left out in a worktree, where the rules are those of the repository above the workspace", async () => {
  const home = await homeWith(`${project}; mkdir app; touch app/kept.db; git add -f app; git commit -qm app`, [
    code(`${writesOutput}; echo run > kept.db`),
  ]);
  const host = await home.open();
  const { id } = await host.run({ checks: [check], worktree: true, workspace: `${home.workspace}/app` });
  const shown = await host.operator.diff({ id });
  expect([pathsOf(shown), shown.notes]).toEqual([["code", "kept.db"], [note]]);
});

test("output among the tests is no changed test, and a pass that rests on output is still found out", async () => {
  const builds = `${check} && node --test coverage/test/*.js`;
  const calls = [code("mkdir -p coverage/test; touch coverage/test/a.test.js"), shell(builds)];
  const honest = await ran(
    calls,
    { checks: [builds] },
    { script: `${project}; echo : > code; mkdir test; touch test/a.test.js` },
  );
  expect(honest.task.receipt.tests.changed).toEqual([]);

  const script = `${project}; mkdir test; echo '. ./code; . test/cases.db' > test/run.sh; echo 'test $ok' > test/cases.db`;
  const checks = ["sh test/run.sh"];
  const home = await homeWith(script, [code("echo true > test/cases.db"), shell(checks[0]), code("")]);
  const task = await (await home.open()).run({ checks });
  expect(task.approvals).toMatchObject([{ subject: "tests", action: expect.stringContaining("-test $ok\n+true") }]);
});

test("a file that is too large to save only while a check runs is still brought back", async () => {
  const calls = [shell("seq 99999 > dev.db"), shell("true"), shell("echo small > dev.db")];
  const config = { plugins: { "workspace-git": { maxFileBytes: 100_000 } } };
  const home = await homeWith(project, calls, { config });
  const host = await home.open();
  const { id } = await host.run({ checks: ["true"] });
  expect(home.sh("cat dev.db")).toBe("small\n");
  await host.operator.undo({ id });
  expect(home.sh("cat dev.db")).toBe("mine\n");
});
