import { readdirSync } from "node:fs";
import { makeHome } from "@docket-agent/test-kit/home";
import { hasSandbox, need } from "@docket-agent/test-kit/need";
import { call, done, held, lastMessage, stuck, verdict } from "@docket-agent/test-kit/script";
import { beforeEach, expect, test } from "vitest";

beforeEach((context) => need(context, hasSandbox, "a sandbox"));

const shell = (command, more = {}) => call("shell", { command, ...more });
const task = { strategy: "best-of", checks: ["grep -q right answer"] };
const writing = (text) => [shell(`echo ${text} > answer; touch by-${text}`), done(`It is ${text}.`)];
const statuses = ({ attempts }) => attempts.map(({ status }) => status);
const isRanking = (request) => "attempts" in JSON.parse(lastMessage(request));

async function started(parts, settings = {}) {
  const plugins = { "strategy-best-of": { tiers: ["simple", "medium", "high"], ...settings } };
  const home = await makeHome(parts, { config: { plugins } });
  return { ...home, host: await home.open(), files: () => readdirSync(home.workspace) };
}

test("the attempts run at once, the reviewer ranks those that pass, and the workspace gets only the winner", async () => {
  // No attempt gets its first reply until all three have asked.
  const { later, release } = held(undefined);
  let asking = 0;
  const together = (text) => async (request) => {
    if (request.turn === 0 && ++asking === 3) release();
    await later;
    return writing(text)[Math.min(request.turn, 1)];
  };
  const reviewer = (request) => (isRanking(request) ? '{"reason":"Clearer.","ranking":[2,3,1]}' : verdict());
  const parts = { small: together("right"), mid: together("wrong"), large: together("alright"), reviewer };
  const { host, files, requestsTo } = await started(parts);
  const ended = await host.run(task);
  expect(ended).toMatchObject({ status: "completed", result: "It is alright.", steps: [{ tier: "high" }] });
  expect([statuses(ended), files()]).toEqual([
    ["discarded", "discarded", "adopted"],
    ["answer", "by-alright"],
  ]);
  const { attempts } = JSON.parse(lastMessage(requestsTo("reviewer").find(isRanking)));
  expect(attempts).toMatchObject([{ number: 1, diff: expect.stringContaining("+right") }, { number: 3 }]);
  expect(ended.usage.modelCalls).toBe(1 + ended.attempts.reduce((sum, { usage }) => sum + usage.modelCalls, 0));
});

test("large files do not push a small one out of the ranking", async () => {
  const building = (text) => [shell(`seq 4000 > a-built; echo ${text} > answer; seq 4000 > z-built`), done()];
  const reviewer = (request) => (isRanking(request) ? '{"reason":"Clearer.","ranking":[1]}' : verdict());
  const parts = { small: building("right"), mid: building("alright"), reviewer };
  const { host, requestsTo } = await started(parts, { tiers: ["simple", "medium"] });
  await host.run(task);
  const { attempts } = JSON.parse(lastMessage(requestsTo("reviewer").find(isRanking)));
  expect(attempts.map(({ diff }) => /^\+\w*right$/m.exec(diff)?.[0])).toEqual(["+right", "+alright"]);
});

test("equal changes are not ranked", async () => {
  const worker = ({ turn }) => writing("right")[turn];
  const { host, requestsTo } = await started({ worker }, { tiers: undefined });
  const ended = await host.run(task);
  expect([ended.status, ended.attempts.map(({ tier }) => tier)]).toEqual(["completed", Array(3).fill("medium")]);
  expect(requestsTo("reviewer").filter(isRanking)).toEqual([]);
});

test("with pick: first, the first to pass ends the commands of the rest", async () => {
  const slow = [shell("touch begun; sleep 600")];
  const { host, files } = await started({ small: slow, mid: writing("right"), large: slow }, { pick: "first" });
  const ended = await host.run(task);
  expect([statuses(ended), files()]).toEqual([
    ["discarded", "adopted", "discarded"],
    ["answer", "by-right"],
  ]);
  await host.idle();
});

test("if none passes the workspace is untouched, each can be inspected, and one can be accepted", async () => {
  const { host, files } = await started({ small: writing("a"), mid: writing("b"), large: [stuck()] });
  const blocked = await host.run(task);
  expect([blocked.status, statuses(blocked), files()]).toEqual(["blocked", Array(3).fill("blocked"), []]);
  const { id } = blocked;
  expect((await host.operator.diff({ id, attempt: 2 })).files.map(({ path }) => path)).toEqual(["answer", "by-b"]);
  await expect(host.operator.diff({ id, attempt: 4 })).rejects.toThrow("has no attempt 4");
  await expect(host.operator.accept({ id, note: "Good enough." })).rejects.toThrow("Name one with --attempt");
  const ended = await host.resume(await host.operator.accept({ id, note: "Good enough.", attempt: 2 }));
  expect([ended.status, ended.receipt.overrides.length, files()]).toEqual(["completed", 1, ["answer", "by-b"]]);
});

test("one budget covers them all", async () => {
  let count = 0;
  const { host } = await started({ worker: () => shell(`echo ${count++}`) });
  const ended = await host.run({ ...task, budget: { modelCalls: 7 } });
  expect([ended.reason.code, count]).toEqual(["budget_exhausted", 7]);
});

test.for([
  [{ network: ["example.com"] }, "its commands may reach example.com"],
  [{ allowOutside: ["make deploy"] }, "it may run commands outside the sandbox"],
])("a task with the grant %j gets one attempt, and says why", async ([grant, why]) => {
  const { host } = await started({ small: writing("right") });
  const ended = await host.run({ ...task, ...grant });
  expect([ended.status, statuses(ended)]).toEqual(["completed", ["adopted"]]);
  expect(ended.oneAttemptOnly).toContain(why);
});

test("a grant of the public registries leaves it all its attempts", async () => {
  const { host } = await started({ small: writing("right") });
  const ended = await host.run({ ...task, network: ["pypi.org", "registry.npmjs.org:443"] });
  expect([ended.status, ended.oneAttemptOnly, ended.attempts.length]).toEqual(["completed", undefined, 3]);
});

test("a call that would reach outside is refused while there are several, and a later grant leaves one", async () => {
  const worker = ({ turn }) => (turn === 0 ? shell("true", { outsideSandbox: true }) : stuck());
  const { host, requestsTo } = await started({ worker });
  const blocked = await host.run(task);
  expect([blocked.reason.code, blocked.approvals]).toEqual(["worker_blocked", []]);
  expect(lastMessage(requestsTo("mid")[1])).toContain("Several attempts run at once");
  const again = await host.resume(await host.operator.amend({ id: blocked.id, network: ["example.com"] }));
  expect(statuses(again)).toEqual(["blocked", "discarded", "discarded"]);
});
