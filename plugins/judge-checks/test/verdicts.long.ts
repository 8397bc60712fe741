import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { makeHome, write } from "@docket-agent/test-kit/home";
import { hasSandbox, need } from "@docket-agent/test-kit/need";
import { call, done, lastMessage } from "@docket-agent/test-kit/script";
import { beforeEach, expect, onTestFinished, test } from "vitest";

beforeEach((context) => need(context, hasSandbox, "bubblewrap"));

const put = (path, content) => call("shell", { command: `printf '%s\\n' '${content}' > ${path}` });
const checksVerdict = (task) => task.steps[0].verdicts.find(({ judge }) => judge === "checks");

async function hostWith(worker, files, config = {}) {
  const home = await makeHome({ worker }, { config: { plugins: { "judge-checks": { quick: "1m" } }, ...config } });
  for (const [path, text] of Object.entries(files)) write(join(home.workspace, path), text);
  const told = () => home.model.requests.filter(({ model }) => model === "mid").map(lastMessage);
  return { ...(await home.open()), home, told };
}

const project = { value: "1\n", "tests/a.sh": "grep -q 2 value\n" };
const check = "sh tests/a.sh";

test("a failure that was there before is called that, and so is its cure", async () => {
  const host = await hostWith([put("value", "3"), done(), put("value", "2"), done()], project);
  const task = await host.run({ checks: [check] });
  expect(host.told()[2]).toContain("failed (exit code 1). It also failed before the task.");
  expect(checksVerdict(task).checks).toEqual([{ command: check, now: "passed", before: "failed" }]);
});

test("the operator gets only the part of the diff that the pass rests on", async () => {
  const host = await hostWith([put("value", "3"), put("tests/a.sh", "exit 0"), done()], project);
  const { approvals } = await host.run({ checks: [check] });
  expect(approvals[0].action.match(/^diff .*/gm)).toEqual(["diff --git a/tests/a.sh b/tests/a.sh"]);
  expect(host.told().at(-1)).toContain("tests/a.sh: it is skipped");
});

test.each([
  [undefined, undefined, "waiting"],
  [undefined, "the total in sums.txt", "completed"],
  ["forge/shop", "the total in sums.txt", "waiting"],
])("data that a request names is still the tests' (origin %s, quote %s)", async (origin, quote, status) => {
  const reviewer = () => JSON.stringify({ verdict: "completed", reason: "Done.", quote });
  const home = await makeHome({ worker: [put("sums.txt", "3"), done()], reviewer });
  const reading = 'require("assert").equal(require("../add.js"), +require("fs").readFileSync("sums.txt"));';
  const files = { "add.js": "module.exports = 3;", "sums.txt": "4\n", "test/a.js": reading };
  for (const [path, text] of Object.entries(files)) write(join(home.workspace, path), text);
  const host = await home.open();
  const input = { task: "Correct the total in sums.txt", workspace: home.workspace, checks: ["node --test"] };
  const task = await host.resume((await host.operator.submit({ tasks: [input], origin }))[0]);
  expect([task.status, checksVerdict(task).checks[0].original]).toEqual([status, "failed"]);
});

test("a check that needs what an earlier one builds gets that in a fork too", async () => {
  const worker = [put("value", "2"), put("tests/a.sh", "grep -qx 2 built"), done()];
  const host = await hostWith(worker, { ...project, "tests/a.sh": "grep -q 2 built\n" });
  const task = await host.run({ checks: ["cat value > built", check] });
  expect([task.status, checksVerdict(task).checks[1].original]).toEqual(["completed", "passed"]);
});

test.each([
  ["passed", "assert(lib)"],
  ["failed", "assert.equal(lib.value, 2)"],
])("new tests that have %s on the old code are reported", async (result, assertion) => {
  const head = 'const test = require("node:test"), assert = require("assert"), lib = require("../lib.js");';
  const worker = [
    put("lib.js", "exports.value = 2;"),
    put("test/b.js", `${head} test("b", () => ${assertion});`),
    done(),
  ];
  const host = await hostWith(worker, { "lib.js": "exports.value = 1;", "test/a.js": `${head} test("a", () => {});` });
  const task = await host.run({ checks: ["node --test"] });
  expect([task.status, checksVerdict(task).checks[0].newTestsOnOldCode]).toEqual(["completed", result]);
});

test("a check that flips on the same files is called flaky", async () => {
  const host = await hostWith([call("write_file", { path: "new", content: "" }), done()], {});
  const task = await host.run({ checks: ["test -e /tmp/once || ! touch /tmp/once"] });
  expect(checksVerdict(task)).toMatchObject({ checks: [{ now: "flaky" }], reason: expect.stringContaining("flaky") });
});

test("a check that the sandbox denies stops the task, and the worker is not sent back", async () => {
  const host = await hostWith([done()], {});
  const input = join(host.home.root, "data/input");
  write(input, "text");
  write(join(host.home.workspace, "read.sh"), `cat ${input}\n`);
  const { reason } = await host.run({ checks: ["sh read.sh"] });
  expect(reason).toMatchObject({ code: "grant_missing", message: expect.stringContaining("--read") });
  expect(host.told()).toHaveLength(1);
});

test("a hidden check leaves nothing behind, and only the operator sees more than that it failed", async () => {
  const host = await hostWith([done(), put("value", "2"), done()], project);
  const task = await host.run({ hiddenChecks: ["touch left; echo hush; grep -q 2 value"] });
  expect(checksVerdict(task).checks).toMatchObject([{ hidden: true, now: "passed", output: "hush\n" }]);
  expect(host.told()[1]).toContain("A hidden check failed.");
  expect(JSON.stringify(host.home.model.requests)).not.toContain("hush");
  expect([task.status, existsSync(join(host.home.workspace, "left"))]).toEqual(["completed", false]);
});

test("a hidden check cannot be bent either", async () => {
  const host = await hostWith([put("tests/a.sh", "exit 0"), done()], project);
  const task = await host.run({ hiddenChecks: [`${check} # hush`] });
  expect([task.status, JSON.stringify(host.home.model.requests).includes("hush")]).toEqual(["waiting", false]);
});

test("a check that reaches outside runs again only when the verdict depends on it, and once for a snapshot", async () => {
  const runsAfter = async (...worker) => {
    const host = await hostWith([...worker, done()], project, { gates: { sandbox: "none" } });
    const log = join(host.home.root, "log");
    const allow = worker.map(({ calls }) => calls[0].input.command);
    const { status } = await host.run({ checks: [`echo >> ${log}; ${check}`], allow });
    return [status, readFileSync(log, "utf8").length];
  };
  expect(await runsAfter(put("value", "2"))).toEqual(["completed", 1]);
  // Once for each of the worker's two reports, and once as it was.
  expect(await runsAfter(put("tests/a.sh", "exit 0"))).toEqual(["waiting", 3]);
});

test("a granted host spares a check its other runs only if the check connects to it", async () => {
  let connections = 0;
  const server = createServer((socket) => socket.end(String(++connections))).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const { port } = server.address();
  const resultOf = async (command) => {
    const host = await hostWith([put("value", "2"), done()], project);
    return checksVerdict(await host.run({ checks: [command], network: [`localhost:${port}`] })).checks[0];
  };
  expect(await resultOf(check)).toMatchObject({ now: "passed", before: "failed" });
  const { now, before } = await resultOf(`cat < /dev/tcp/127.0.0.1/${port} && ${check}`);
  expect([now, before, connections]).toEqual(["passed", undefined, 1]);
});

test("a copy elsewhere proves nothing of a changed check that names the real workspace", async () => {
  const weaken = put("tests/a.sh", "exit 0");
  const host = await hostWith([weaken, done()], project, { gates: { sandbox: "none" } });
  const checks = [`cd ${host.home.workspace} && ${check}`];
  const task = await host.run({ checks, allow: [weaken.calls[0].input.command] });
  expect([task.status, checksVerdict(task).checks[0].original]).toEqual(["waiting", "unproved"]);
});

test.each([
  ["a new test", "tests/b.sh", "completed"],
  ["a changed test", "tests/a.sh", "waiting"],
])("with a check that passes in no fork, %s ends as it should", async (_, path, status) => {
  const files = { "tests/a.sh": "grep -q 1 value\n", value: "1\n", "large/input": "" };
  const config = { plugins: { "workspace-git": { skip: ["large"] } } };
  const host = await hostWith([put(path, "true"), done()], files, config);
  const task = await host.run({ checks: ["test -e large/input && for each in tests/*; do sh $each; done"] });
  expect([task.status, checksVerdict(task).checks[0].original]).toEqual([status, "unproved"]);
});
