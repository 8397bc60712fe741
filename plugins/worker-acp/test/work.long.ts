import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "@docket-agent/test-kit/home";
import { serveRoutes } from "@docket-agent/test-kit/local-server";
import { call, done, judged, plan, step, stuck, verdict } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";
import { checks, fix, homeWith, playing } from "./support/home.ts";

const slow = [{ run: "echo half > half; sleep 600" }];
const untilSlow = ({ workspace }) => eventually(() => expect(existsSync(join(workspace, "half"))).toBe(true));
const ofType = (events, wanted) => events.filter(({ type }) => type === wanted);

test("an agent's work is judged on the host's diff, and its calls are claims", async () => {
  const home = await homeWith(playing([[{ say: "First I look." }, { cost: 0.25 }, ...fix]]));
  const ran = await home.docket("run", "Answer.", "--check", checks[0]);
  expect(ran.code, ran.stderr).toBe(0);
  expect(ran.stderr).toMatch(/agent says: First I look\.\n.*agent claims: execute echo right > answer/);
  const [request] = home.requestsTo("reviewer");
  const { change, calls } = judged(request).evidence;
  expect([change.diff, calls]).toMatchObject([
    expect.stringContaining("+right"),
    [
      { tool: "agent", mayChange: true },
      { tool: "execute", claimed: true },
    ],
  ]);
  expect(request.messages[0].content).toContain('marked "claimed"');
  const host = await home.open();
  const [replied] = ofType(await host.events((await host.operator.list({})).tasks[0]), "model_replied");
  expect(replied.usage).toMatchObject({ inputTokens: 100, outputTokens: 10, costUsd: 0.25 });
});

test("a false claim passes nothing, and feedback and a follow-up go to the same session", async () => {
  const home = await homeWith(
    playing([[{ claim: "echo right > answer" }, { say: "Done." }], fix, [{ run: "touch more" }, { say: "More." }]]),
  );
  const host = await home.open();
  const first = await host.run({ checks });
  const second = await host.resume(await host.operator.continue({ id: first.id, text: "Add more." }));
  expect([first.status, second.status]).toEqual(["completed", "completed"]);
  const prompts = home.prompts();
  expect(new Set(prompts.map(({ sessionId }) => sessionId)).size).toBe(1);
  expect(prompts.map(({ text }) => text)).toEqual([
    expect.stringContaining("# Task"),
    expect.stringMatching(/^An independent check found the step incomplete/),
    expect.stringContaining("Add more."),
  ]);
  expect(ofType(await host.events(second), "agent_claimed").map(({ title }) => title)).not.toContain("replayed");
});

test("a request that needs the operator is an ordinary approval, and a denied command is refused", async () => {
  const { origin, asked } = await serveRoutes({ "/page": {} });
  const fetches = { run: `curl -s ${origin}/page`, asks: { kind: "fetch", rawInput: { url: `${origin}/page` } } };
  const pushes = { run: "touch pushed", asks: { rawInput: { command: "git push" } } };
  const config = { gates: { deny: [{ command: "git push" }] } };
  const home = await homeWith(playing([[pushes], [fetches], [fetches, ...fix]]), { config });
  const host = await home.open();
  const waiting = await host.run({ checks });
  expect([waiting.status, waiting.approvals[0]?.action, asked.length]).toEqual(["waiting", `fetch ${origin}/page`, 0]);
  const ended = await host.resume(await host.operator.approve({ id: waiting.approvals[0].id }));
  expect([ended.status, ended.filesChanged, asked.length]).toEqual(["completed", ["answer"], 1]);
  expect(home.prompts()[1].text).toContain("The operator's config denies this");
});

test.each([
  ["calls", { modelCalls: 3 }, Array(40).fill({ run: "sleep 0.2" })],
  ["cost", { costUsd: 1 }, [{ cost: 2 }, ...Array(40).fill({ run: "sleep 0.2" })]],
  ["working time", { workingTime: "2s" }, slow],
])("a budget of %s ends the turn", async (_, task, turn) => {
  const home = await homeWith(playing([[...turn, ...fix]]), { config: { budgets: { task } } });
  const ended = await (await home.open()).run({ checks });
  expect([ended.reason?.code, home.read("answer")]).toEqual(["budget_exhausted", "none\n"]);
  expect(ended.usage.costUsd).toBe("costUsd" in task ? 2 : null);
});

test("a clarification reaches the agent in mid-turn", async () => {
  const home = await homeWith(playing([[{ run: "touch half" }, ...Array(300).fill({ run: "sleep 0.5" })], fix]));
  const host = await home.open();
  const running = await host.attend(await host.submit({ checks }));
  await untilSlow(home);
  await host.operator.clarify({ id: running.id, text: "Be quick." });
  expect((await host.settled(running)).status).toBe("completed");
  expect(home.prompts()[1].text).toContain("Be quick.");
});

test.each([
  ["is loaded", false, "direct", 1, true],
  ["is lost, so the attempt starts again from its snapshot", true, "ladder", 2, false],
  ["is lost, and nothing in the user's own folder is taken back", true, "direct", 2, true],
])("after kill -9 the session %s", async (_, forgets, strategy, sessions, hasHalf) => {
  const home = await homeWith(playing([[{ run: "echo half > half; touch ~/busy; sleep 600" }], fix], { forgets }));
  const running = home.start("run", "Answer.", "--check", checks[0], "--strategy", strategy, "--tier", "medium");
  await eventually(() => expect(existsSync(join(home.homes()[0], "busy"))).toBe(true));
  running.child.kill("SIGKILL");
  await running.ended;
  const host = await home.open();
  const { status } = await host.resume((await host.operator.list({})).tasks[0]);
  expect([status, new Set(home.prompts().map(({ sessionId }) => sessionId)).size]).toEqual(["completed", sessions]);
  expect(existsSync(join(home.workspace, "half"))).toBe(hasHalf);
});

test("an interrupted turn of a task with a network grant is in doubt", async () => {
  const home = await homeWith(playing([slow, fix]));
  const first = await home.open();
  const task = await first.attend(await first.submit({ checks, network: ["localhost:9"] }));
  await untilSlow(home);
  await first.end();
  const host = await home.open();
  expect([(await host.resume(task)).reason.code, home.prompts().length]).toEqual(["effect_in_doubt", 1]);
  const ended = await host.resume(await host.operator.resolve({ id: task.id, happened: true }));
  expect([ended.status, home.prompts()[1].text]).toEqual(["completed", expect.stringContaining("do not run it again")]);
});

test("a step that declares one file gets the agent's change to it, and no other", async () => {
  const parts = { planner: [plan({ ...step("medium"), after: [], writes: ["answer"] })] };
  const home = await homeWith(playing([[{ run: "touch other" }, ...fix]], { env: { STAYS: "1" } }), { parts });
  const ended = await (await home.open()).run({ checks, strategy: "parallel" });
  expect([ended.status, ended.filesChanged], ended.reason?.message).toEqual(["completed", ["answer"]]);
});

test("a reviewer that stops at a refusal is told to go on", async () => {
  const fetches = { claim: "fetch", asks: { kind: "fetch", rawInput: { url: "http://localhost:9/" } } };
  const agents = { one: playing([fix]), two: playing([[fetches], [{ say: verdict() }]]) };
  const roles = { medium: { agent: "one" }, reviewer: { agent: "two" } };
  const home = await homeWith(agents.one, { config: { roles, plugins: { "worker-acp": { agents } } } });
  expect((await (await home.open()).run({ checks })).status).toBe("completed");
});

test("a model cannot make an agent's request", async () => {
  const request = call("agent_request", { title: "x", access: { type: "none" } });
  const home = await homeWith(playing([fix]), { parts: { small: [request, done()] } });
  const host = await home.open();
  const [{ output }] = ofType(await host.events(await host.run({ tier: "simple" })), "tool_returned");
  expect(output).toContain("There is no such tool");
});

test("a ladder goes from a model to an agent, which works in a fork", async () => {
  const home = await homeWith(playing([fix]), { parts: { small: [{ text: "Too hard.\nSTEP-STATUS: inadequate" }] } });
  const ended = await (await home.open()).run({ strategy: "ladder", checks });
  expect([ended.attempts.map(({ status }) => status), home.read("answer")]).toEqual([
    ["discarded", "adopted"],
    "right\n",
  ]);
});

test("best-of races two agents", async () => {
  const agents = { one: playing([[{ run: "touch wrong" }, { say: stuck() }]]), two: playing([fix]) };
  const roles = { medium: { agent: "one" }, high: { agent: "two" } };
  const plugins = { "worker-acp": { agents }, "strategy-best-of": { tiers: ["medium", "high"] } };
  const home = await homeWith(agents.one, { config: { roles, plugins } });
  const ended = await (await home.open()).run({ strategy: "best-of", checks });
  expect([ended.status, ended.filesChanged]).toEqual(["completed", ["answer"]]);
});

test("an agent works in a worktree", async () => {
  const home = await homeWith(playing([fix]));
  execSync("git init -q; git add -A; git -c user.name=a -c user.email=a@b commit -qm First", { cwd: home.workspace });
  const ended = await (await home.open()).run({ checks, worktree: true });
  expect([ended.status, ended.filesChanged, home.read("answer")]).toEqual(["completed", ["answer"], "none\n"]);
});

test("an agent reviews in a fork, so no model is needed", async () => {
  const saysOutput = `printf '{"verdict":"completed","reason":"It holds %s, and I began with %s."}' $(cat answer) $STARTED_IN; rm answer`;
  const agents = { one: playing([fix]), two: playing([[{ saysOutput }]]) };
  const roles = { medium: { agent: "one" }, reviewer: { agent: "two" } };
  const home = await homeWith(agents.one, { config: { roles, plugins: { "worker-acp": { agents } } } });
  const host = await home.open();
  const ended = await host.run({ checks });
  expect([ended.status, home.read("answer"), home.asked(), home.homes().length]).toEqual([
    "completed",
    "right\n",
    [],
    1,
  ]);
  expect(ofType(await host.events(ended), "judge_answered").at(-1).reason).toBe(
    "It holds right, and I began with nothing.",
  );
});

test("a task that is held to some tools goes to no agent", async () => {
  const home = await homeWith(playing([fix]));
  const ended = await (await home.open()).run({ tools: ["read_file"] });
  expect([ended.reason.message, home.read("answer")]).toEqual([expect.stringContaining("only some tools"), "none\n"]);
});

test("an erase removes the agent's own record of that task alone, even once the agent is out of the config", async () => {
  const home = await homeWith(playing([fix]));
  const host = await home.open();
  const [erased, kept] = [await host.run({ checks }), await host.run({ checks })];
  await host.end();
  home.configure({});
  expect(await home.docket("erase", erased.id, "--yes")).toMatchObject({ code: 0, stderr: "" });
  expect(home.homes()).toEqual([expect.stringContaining(kept.id)]);
});
