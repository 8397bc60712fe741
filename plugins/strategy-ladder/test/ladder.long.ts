import { execSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { eventually, makeHome } from "@docket-agent/test-kit/home";
import { serveRoutes } from "@docket-agent/test-kit/local-server";
import { hasNetworkPrograms, hasSandbox, need } from "@docket-agent/test-kit/need";
import { call, done, held, judged, silence, stuck } from "@docket-agent/test-kit/script";
import { beforeEach, expect, test } from "vitest";
import { right, shell, started, statuses, task } from "./support/homes.js";

beforeEach((context) => need(context, hasSandbox, "a sandbox"));

const wrong = [shell("echo wrong > answer; touch litter"), done()];
const forksIn = ({ home }) =>
  execSync("find . -maxdepth 3 -name 'for-*'", { cwd: join(home, "worktrees/attempts"), encoding: "utf8" }).match(
    /for-.*/g,
  ) ?? [];

test("work that passes on the lowest tier is adopted, and no other model is asked", async () => {
  const { host, read, asked } = await started({ small: right });
  const ended = await host.run(task);
  expect(ended).toMatchObject({ status: "completed", result: "It is right.", filesChanged: ["answer"] });
  expect(ended.receipt.checks).toMatchObject([{ now: "passed" }]);
  expect([read("answer"), asked()]).toEqual(["right\n", ["small", "small", "reviewer"]]);
});

test("rejected work is discarded, and the next tier starts clean with an account of it", async () => {
  const home = await makeHome({ small: wrong, mid: [shell("ls; cat answer"), ...right] });
  home.write("answer", "none\n");
  const ran = await home.docket("run", "Answer.", "--strategy", "ladder", "--check", task.checks[0]);
  expect(ran.stderr).toMatch(/Attempt 1 is discarded\nAttempt 2 starts on the medium tier/);
  expect(ran.stdout).toMatch(
    /1\. discarded \[simple, local\/small\] 2 files changed in its fork.*2\. adopted \[medium/s,
  );
  expect([ran.code, readdirSync(home.workspace), home.read("answer")]).toEqual([0, ["answer"], "right\n"]);

  const [first, second] = home.requestsTo("mid");
  expect(first.messages[1].content).toMatch(/Earlier attempts.*attempt 1 incomplete.*"changed":\["answer","litter"\]/s);
  expect(second.messages.at(-1).content).toMatch(/^answer\nnone\n/);
  const [id] = /\b[0-9a-z]{12}\b/.exec(ran.stdout);
  expect((await home.docket("diff", id, "--attempt", "1")).stdout).toContain("+wrong");
  expect((await home.docket("show", id, "--evidence", "--attempt", "1")).stdout).toMatch(/on attempt 1 at step 1/);
  expect(forksIn(home)).toEqual([]);
  await home.docket("undo", id);
  expect(home.read("answer")).toBe("none\n");
});

test("a worker that wanders, or that passes only by changing the test, gives way to the next tier", async () => {
  let count = 0;
  const small = () => shell(`echo ${count++}`);
  const mid = [shell("echo true > test/check.sh"), done()];
  const config = { plugins: { "strategy-ladder": { callsPerAttempt: 4 } } };
  const { host, write, read } = await started({ small, mid, large: right }, { config });
  write("test/check.sh", "grep -qx right answer\n");
  const ended = await host.run({ ...task, checks: ["sh test/check.sh"] });
  expect([ended.status, count]).toEqual(["completed", 4]);
  expect(statuses(ended)).toEqual(["simple discarded", "medium discarded", "high adopted"]);
  expect(read("test/check.sh")).toContain("grep");
});

test("a model whose replies cannot be used gives way to the next tier", async () => {
  const { host, read } = await started({ small: [""], mid: [{ text: "I", finish: "length" }], large: right });
  const ended = await host.run(task);
  expect([statuses(ended), read("answer")]).toEqual([
    ["simple discarded", "medium discarded", "high adopted"],
    "right\n",
  ]);
});

test("an outage never climbs, and a retry goes on in the same fork", async () => {
  const small = [right[0], { status: 401, body: "No." }, right[1]];
  const { host, read, asked } = await started({ small });
  const blocked = await host.run(task);
  expect([blocked.reason.code, statuses(blocked), read("answer")]).toEqual([
    "model_unavailable",
    ["simple blocked"],
    "none\n",
  ]);
  expect((await host.resume(await host.operator.retry(blocked))).status).toBe("completed");
  expect([read("answer"), asked().includes("mid")]).toEqual(["right\n", false]);
});

test("an attempt that the operator denied never climbs", async () => {
  const { host } = await started({ small: [shell("true", { outsideSandbox: true }), stuck()] });
  const [approval] = (await host.run(task)).approvals;
  expect(approval.attempt).toBe(1);
  const ended = await host.resume(await host.operator.deny({ id: approval.id }));
  expect(ended.reason.message).toContain("No other attempt follows, since the operator denied");
  expect(statuses(ended)).toEqual(["simple blocked"]);
});

test("with a granted host it climbs only for as long as no attempt has used it", async (context) => {
  need(context, hasNetworkPrograms, "curl and socat");
  const { origin, asked } = await serveRoutes({ "/send": {} });
  const { host } = await started({ small: wrong, mid: [shell(`curl -s ${origin}/send`), done()] });
  const ended = await host.run({ ...task, network: [new URL(origin).host] });
  expect([statuses(ended), asked.length]).toEqual([["simple discarded", "medium blocked"], 1]);
  expect(ended.reason.message).toContain("it may have had an effect outside the workspace");
});

test.for([
  ["climbs after a download", [], ["simple discarded", "medium adopted"]],
  ["stops after one that may have had a login", ["REGISTRY_TOKEN"], ["simple blocked"]],
])("with a host that only serves downloads it %s", async ([, secrets, expected], context) => {
  need(context, hasNetworkPrograms, "curl and socat");
  const { origin, asked } = await serveRoutes({ "/package": {} });
  const network = [new URL(origin).host];
  const small = [shell(`curl -s ${origin}/package`), stuck()];
  const options = { config: { gates: { downloadHosts: network } }, env: { REGISTRY_TOKEN: "made-up-value-1" } };
  const { host } = await started({ small, mid: right }, options);
  expect([
    statuses(await host.run({ ...task, network: [...network, "unused.invalid"], secrets })),
    asked.length,
  ]).toEqual([expected, 1]);
});

test("the top attempt stays for the operator to take further, and a cancel removes its fork", async () => {
  const home = await started({ large: [...wrong, done(), ...right, ...wrong] });
  const { host, read } = home;
  const blocked = await host.run({ ...task, tier: "high" });
  expect([blocked.status, read("answer"), blocked.filesChanged]).toEqual(["blocked", "none\n", []]);
  const ended = await host.resume(await host.operator.continue({ id: blocked.id, text: "Write right." }));
  expect([ended.status, read("answer"), read("litter")]).toEqual(["completed", "right\n", ""]);

  const other = await host.run({ ...task, tier: "high" });
  await eventually(() => expect(forksIn(home)).toEqual([`for-${other.id}-1-1`]));
  await host.operator.cancel(other);
  await eventually(() => expect(forksIn(home)).toEqual([]));
  expect((await host.operator.diff({ id: other.id, attempt: 1 })).patch).toContain("+wrong");
});

test("what the user edits meanwhile is kept, judged with the work, and left by an undo", async () => {
  const { later, release } = held(done());
  const small = ({ turn }) => (turn === 0 ? shell("sed -i.old 1s/1/one/ list; rm list.old") : later);
  const { host, read, write, requestsTo } = await started({ small });
  write("list", "1\n2\n3\n4\n5\n");
  const running = await host.attend(await host.submit({ strategy: "ladder" }));
  await eventually(() => expect(requestsTo("small")).toHaveLength(2));
  write("list", "1\n2\n3\n4\nfive\n");
  write("mine", "Mine.");
  release();
  const ended = await host.settled(running);
  expect([ended.status, ended.filesChanged, read("list")]).toEqual(["completed", ["list"], "one\n2\n3\n4\nfive\n"]);
  expect(requestsTo("reviewer").map((each) => judged(each).evidence.change.files.length)).toEqual([1, 1]);
  await host.operator.undo({ id: ended.id });
  expect([read("list"), read("mine")]).toEqual(["1\n2\n3\n4\nfive\n", "Mine."]);
});

test("a conflict stops the task and loses nothing", async () => {
  const { later, release } = held(done());
  const small = ({ turn }) => (turn === 0 ? shell("echo right > answer; touch more") : later);
  const { host, read, write, requestsTo, workspace } = await started({ small });
  const running = await host.attend(await host.submit(task));
  await eventually(() => expect(requestsTo("small")).toHaveLength(2));
  write("answer", "mine\n");
  release();
  const blocked = await host.settled(running);
  expect(blocked).toMatchObject({
    reason: { code: "adoption_conflict" },
    attempts: [{ status: "chosen" }],
    filesChanged: [],
  });
  expect([read("answer"), readdirSync(workspace)]).toEqual(["mine\n", ["answer"]]);
  write("answer", "none\n");
  expect((await host.resume(await host.operator.retry(blocked))).status).toBe("completed");
  expect([read("answer"), requestsTo("small").length]).toEqual(["right\n", 2]);
});

test("an attempt sees its fork at the workspace's path, and its packages come with its work", async () => {
  const home = await makeHome({ small: ({ turn }) => lines[turn] });
  const install = "mkdir node_modules/new; echo 1 > node_modules/new/index.js; rm -r node_modules/old";
  const lines = [
    shell(`pwd; ${install}; git add -A; git -c user.name=a -c user.email=a@b commit -qm Mine`),
    call("write_file", { path: join(home.workspace, "note"), content: "Noted." }),
    done(),
  ];
  for (const path of ["node_modules/old/index.js", "node_modules/kept/index.js"]) home.write(path, "1");
  home.write(".gitignore", "node_modules\n");
  const git = (command) =>
    execSync(`git -c user.name=a -c user.email=a@b ${command}`, { cwd: home.workspace, encoding: "utf8" });
  for (const command of ["init -q", "add -A", "commit -qm First"]) git(command);
  const host = await home.open();
  const ended = await host.run({ strategy: "ladder", checks: ["test -s node_modules/new/index.js"] });
  expect([ended.reason, home.read("note"), git("log --format=%s")]).toEqual([null, "Noted.", "First\n"]);
  expect(readdirSync(join(home.workspace, "node_modules"))).toEqual(["kept", "new"]);
  expect(home.requestsTo("small")[1].messages.at(-1).content).toContain(`${home.workspace}\n`);
});

test("an attempt in a worktree is adopted there, and committed on its branch", async () => {
  const { host, workspace, read } = await started({ small: right });
  execSync("git init -q; git add -A; git -c user.name=a -c user.email=a@b commit -qm First", { cwd: workspace });
  const ended = await host.run({ ...task, worktree: true });
  expect([ended.status, read("answer")]).toEqual(["completed", "none\n"]);
  await host.operator.apply(ended);
  expect(read("answer")).toBe("right\n");
});

test("after kill -9 an attempt goes on with the files that it had", async () => {
  const home = await makeHome({ small: [right[0], silence, right[1]] });
  const { child, ended } = home.start("run", "Answer.", "--strategy", "ladder", "--check", task.checks[0]);
  await eventually(() => expect(home.requestsTo("small")).toHaveLength(2));
  child.kill("SIGKILL");
  await ended;
  expect(existsSync(join(home.workspace, "answer"))).toBe(false);
  expect((await home.docket("serve", "--until-idle")).code).toBe(0);
  expect([home.read("answer"), forksIn(home)]).toEqual(["right\n", []]);
});

test("with snapshots off it blocks before any model is asked", async () => {
  const { host, asked } = await started({}, { config: { gates: { snapshots: "off" } } });
  expect([(await host.run(task)).reason.code, asked()]).toEqual(["fork_failed", []]);
});
