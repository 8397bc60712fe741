import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@docket-agent/core/client";
import { expect } from "vitest";
import { eventually, writePlugin } from "../../../deployment-base/test/support/home.ts";
import { call, done, held, silence } from "../../../deployment-base/test/support/script.ts";
import { makeCluster } from "./support/cluster.ts";
import { oneServer, serverTest as test } from "./support/server.ts";

const server = oneServer();
const short = { lease: "500ms" };
const thenDone = (reply) => (request) => (request.turn ? done() : reply);

const solo = (version) =>
  writePlugin(
    "solo",
    { strategies: ["solo"] },
    `host.hooks.strategies.tap("solo", (register) => register({ id: "solo", version: ${version}, decide: ({ steps: [step], task }) =>
      !step ? [{ type: "plan", steps: [{ task, tier: "simple", reason: "One step.", evidence: "It is done." }] }]
      : step.status === "pending" ? [{ type: "start", step: 1, tier: "simple" }]
      : step.status === "completed" ? [{ type: "finish" }] : [] }));`,
  );

test("an approval, a wait, the events and a service's onChange all work through a node that runs nothing", async () => {
  const cluster = await makeCluster(await server(), { worker: thenDone(call("shell", { command: "echo x >> ran" })) });
  await cluster.serving();
  const listener = writePlugin(
    "listener",
    { services: ["listener"] },
    `host.hooks.services.tap("listener", (register) => register({ id: "listener", open({ onChange }) {
      const heard = [];
      onChange(({ events, revision, summary }) => heard.push({ events, revision, status: summary().status }));
      return { call: async () => heard };
    } }));`,
  );
  const desk = await cluster.open(listener);
  const heard = async () => (await desk.operator.callService({ id: "listener", name: "heard" })).result;
  await heard();

  const task = await desk.submit();
  const { approvals, revision } = await desk.settled(task);
  const approve = () => desk.operator.approve({ id: approvals[0].id });
  const results = await Promise.allSettled([
    approve(),
    (await cluster.open()).operator.approve({ id: approvals[0].id }),
  ]);
  expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  const { events } = await desk.operator.events({ id: task.id, from: revision + 1, waitMs: 30_000 });
  expect(events[0].type).toBe("tool_called");
  expect([(await desk.settled(task)).status, cluster.read("ran")]).toEqual(["completed", "x\n"]);

  const all = await desk.events(task);
  await eventually(async () => {
    const changes = (await heard()).toSorted((a, b) => a.revision - b.revision);
    expect(changes.flatMap((change) => change.events)).toEqual(all);
    expect(changes.map(({ status }) => status)).toEqual(expect.arrayContaining(["running", "waiting", "completed"]));
  });
});

test("a cancel through one node ends the call that another is making", async () => {
  let hungUp = false;
  const cluster = await makeCluster(await server(), {
    worker: [(response) => response.on("close", () => (hungUp = true))],
  });
  const [worker, desk] = [await cluster.serving(), await cluster.open()];
  const { id } = await desk.submit();
  await eventually(() => expect(cluster.asked()).toHaveLength(1));
  await desk.operator.cancel({ id });
  expect((await worker.operator.show({ id })).status).toBe("cancelled");
  await eventually(() => expect(hungUp).toBe(true));
});

test("a model call that lasts three leases still has one worker", async () => {
  const cluster = await makeCluster(await server(), { worker: () => sleep(2400, done()) }, { lease: "800ms" });
  const [one] = [await cluster.serving(), await cluster.serving()];
  expect((await one.settled(await one.submit())).status).toBe("completed");
  expect(cluster.asked()).toEqual(["mid", "reviewer"]);
});

test("a full node leaves its tasks to another, and neither runs more than it has slots for", async () => {
  const reply = held(done());
  const cluster = await makeCluster(
    await server(),
    { worker: () => reply.later },
    { config: { dispatcher: { capacity: 2 } } },
  );
  const [one] = [await cluster.serving(), await cluster.serving()];
  const tasks = await one.operator.submit({ tasks: Array(6).fill({ task: "Do it.", workspace: cluster.workspace }) });
  await eventually(() => expect(cluster.asked()).toHaveLength(4));
  reply.release();
  for (const task of tasks) expect((await one.settled(task)).status).toBe("completed");
  expect(cluster.requestsTo("mid")).toHaveLength(6);
});

test("B starts in A's home while A drains, then finishes A's task and takes over its socket", async () => {
  const command = "touch started; until [ -e go ]; do sleep 0.01; done; echo x >> ran";
  const cluster = await makeCluster(await server(), { worker: thenDone(call("shell", { command })) });
  const a = await cluster.serving();
  await a.listen();
  const task = await a.submit({ allow: [command] });
  await eventually(() => expect(existsSync(join(cluster.workspace, "started"))).toBe(true));
  const drained = a.stop("drain");
  const b = await cluster.serving();
  await b.listen();
  const idle = b.idle();
  cluster.write("go", "");
  await drained.then(a.close);
  await idle;
  expect([(await b.operator.show(task)).status, cluster.read("ran")]).toEqual(["completed", "x\n"]);
  await eventually(async () => expect((await connect(cluster.home))?.serving).toBe(true));
});

test("a node without the strategy's version leaves the task alone while another has it, and says so once none does", async () => {
  const cluster = await makeCluster(await server(), {}, short);
  await cluster.serving(solo(2));
  const desk = await cluster.open(solo(1));
  const stranded = await desk.submit({ strategy: "solo" });
  expect((await desk.settled(stranded)).reason).toMatchObject({
    code: "strategy_missing",
    message: expect.stringContaining("No serving node has both strategy solo@1"),
  });
  expect(cluster.asked()).toEqual([]);

  await cluster.serving(solo(1));
  await eventually(async () => expect((await desk.operator.show(stranded)).status).toBe("completed"));
  const lacking = await cluster.open(solo(2));
  const task = await lacking.resume(await desk.submit({ strategy: "solo" }));
  expect(task.status).toBe("completed");
  expect((await desk.events(task)).filter(({ type }) => type === "blocked")).toEqual([]);
});

test("a task whose workspace no node has is blocked, and goes on by itself when the folder is back", async () => {
  const cluster = await makeCluster(await server(), {}, short);
  const desk = await cluster.open();
  const task = await desk.submit();
  renameSync(cluster.workspace, `${cluster.workspace}-away`);
  await cluster.serving();
  expect([(await desk.settled(task)).reason.code, cluster.asked()]).toEqual(["workspace_missing", []]);
  renameSync(`${cluster.workspace}-away`, cluster.workspace);
  await eventually(async () => expect((await desk.operator.show(task)).status).toBe("completed"));
});

test("the day's budget and a blocked request hold across nodes", async () => {
  const cluster = await makeCluster(await server(), {}, { config: { budgets: { day: { tokens: 1 } } } });
  const [one, two] = [await cluster.open(), await cluster.open()];
  await two.submit({ task: "Something else.", key: "other" });
  const blocked = await one.run({ key: "first" });
  expect(blocked.reason.code).toBe("budget_exhausted");
  await one.operator.usage({});
  await eventually(async () => expect((await two.submit({ key: `${Math.random()}` })).id).toBe(blocked.id));
  expect([(await two.run({ task: "A third." })).reason.code, cluster.asked()]).toEqual(["budget_exhausted", ["mid"]]);
});

test("after SIGSTOP, B takes over within the lease and two seconds, and A's next tool call and write are refused", async () => {
  // A stops itself with the call's intent saved and the tool not yet run, the last moment that there is.
  const pause = writePlugin(
    "pause",
    { hooks: ["beforeToolCall"] },
    'host.hooks.beforeToolCall.tap("pause", () => void process.kill(process.pid, "SIGSTOP"));',
  );
  const cluster = await makeCluster(await server(), {
    worker: thenDone(call("write_file", { path: "by-a", content: "x" })),
  });
  const a = await cluster.serve("--plugin", pause);
  const b = await cluster.open();
  const task = await b.submit();
  await eventually(async () => expect((await b.events(task)).at(-1).type).toBe("tool_called"));
  await b.serve();
  expect((await b.settled(task)).status).toBe("completed");
  const events = await b.events(task);
  const at = (type) => events.find((event) => event.type === type).at;
  expect(at("interrupted") - at("tool_called")).toBeLessThan(1000 + 2000);

  a.child.kill("SIGCONT");
  a.child.kill("SIGTERM");
  expect((await a.ended).code).toBe(0);
  expect([existsSync(join(cluster.workspace, "by-a")), await b.events(task)]).toEqual([false, events]);
});

test("a foreground run takes its task back when the node that had it dies", async () => {
  const cluster = await makeCluster(await server(), { worker: [silence, done()] }, short);
  const [node, desk] = [await cluster.serve(), await cluster.open()];
  const task = await desk.submit();
  await eventually(() => expect(cluster.asked()).toHaveLength(1));
  await desk.attend(task);
  node.child.kill("SIGKILL");
  expect((await desk.settled(task)).status).toBe("completed");
});

test("a node that cannot renew its lease ends its command, which then shows as in doubt", async () => {
  const command = "echo $$ > pid; exec sleep 60";
  const cluster = await makeCluster(await server(), { worker: thenDone(call("shell", { command })) }, short);
  const node = await cluster.serving();
  const task = await node.submit({ allow: [command] });
  await eventually(() => expect(cluster.read("pid")).toMatch(/\n$/));
  // Signal 0 only asks whether the process is there.
  const ended = () => eventually(() => expect(() => process.kill(Number(cluster.read("pid")), 0)).toThrow("ESRCH"));
  await (await server()).crash(ended);
  expect((await node.settled(task)).reason.code).toBe("effect_in_doubt");
});
