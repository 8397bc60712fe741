import { randomUUID } from "node:crypto";
import plugin from "@docket-agent/conversation";
import { eventually } from "@docket-agent/test-kit/home";
import { call, done, held, lastMessage } from "@docket-agent/test-kit/script";
import { handClock, openService, openWithContext } from "@docket-agent/test-kit/services";
import fc from "fast-check";
import { expect, test } from "vitest";
import { partsOf } from "../dist/channel/posts.js";
import { assistant, makeChatHome, needsConsent } from "./support/chat.js";

const channel = "test";

/** The public calls, as an adapter makes them. Each `node` is one more conversation service on the same ledger. */
async function makeRoom(parts = {}) {
  const home = await makeChatHome({ worker: needsConsent, ...parts });
  const host = await openWithContext(home);
  const clock = handClock(Date.now());
  const settings = {
    people: ["member"],
    approvers: ["approver"],
    hear: "mentions",
    task: { workspace: home.workspace },
  };
  async function node(name = "a", context = {}) {
    const options = { home: `/${name}`, clock, config: { role: "high" } };
    const service = await openService(plugin, { ...host.context, ...context }, options);
    const receive = (sender, text, more = {}) => {
      const message = { room: "r", id: randomUUID(), sender, text, sentAt: clock.now(), addressed: true, ...more };
      return service.call("receive", { channel, message, settings });
    };
    const take = (waitMs = 0) => service.call("take", { channel, maxLength: 3000, waitMs });
    const settle = ({ id }, outcome = "posted", retryInMs = 0) => service.call("settle", { id, outcome, retryInMs });
    /** Posts until one fits, and gives that. */
    async function next(pattern = /./) {
      for (;;) {
        const post = await take(60_000);
        await settle(post);
        if (pattern.test(post.text)) return post;
      }
    }
    const ask = async (...message) => (await receive(...message)) && (await next()).text;
    return { ...service, receive, take, settle, next, ask };
  }
  const tasks = async () => (await host.operator.list({})).tasks;
  /** Delegates a task, and runs it until it waits. */
  async function delegate(on, more = {}) {
    await on.receive("member", "do: Publish.", more);
    await on.next(/On it/);
    return host.resume((await tasks())[0]);
  }
  return { home, host, clock, node, tasks, delegate };
}

test("only a listed approver approves, in the task's own conversation, what was shown there first", async () => {
  const { home, host, node, delegate } = await makeRoom();
  const a = await node();
  const thread = { thread: "t" };
  const task = await delegate(a, thread);
  const { id } = task.approvals[0];
  await a.receive("approver", `!approve ${id}`, thread);
  const posts = [await a.next(), await a.next()];
  expect(posts).toMatchObject([thread, thread]);
  const texts = posts.map(({ text }) => text).join("\n");
  expect(texts).toContain(`${id} had not been shown`);
  expect(texts).toContain("\n  | echo ran >> effects\n");
  expect(await a.receive("stranger", `!approve ${id}`, thread)).toBe("ignored");
  for (const order of ["approve", "deny"])
    expect(await a.ask("member", `!${order} ${id}`, thread)).toContain("not an approver");
  expect(await a.ask("approver", `!approve ${id}`)).toContain("Nothing in this conversation");
  expect(await a.ask("approver", "!approve", thread)).toBe(`Name the approval: ${id}`);
  expect(await a.ask("approver", `say: !approve ${id}`, thread)).toBe(`Assistant:\n  !approve ${id}`);
  expect((await host.operator.show(task)).status).toBe("waiting");
  expect(await a.ask("approver", `!Approve ${id}\r\n`, thread)).toBe(`Approved ${id}.`);
  await host.resume(task);
  expect(await a.next()).toMatchObject({ ...thread, text: expect.stringContaining("It is over.") });
  expect(home.read("effects")).toBe("ran\n");
});

test("an action that is too long to post cannot be approved from the room", async () => {
  const worker = ({ turn }) =>
    turn ? done() : call("shell", { command: `: ${"x".repeat(12_000)}`, outsideSandbox: true });
  const { node, delegate } = await makeRoom({ worker });
  const a = await node();
  const { id } = (await delegate(a)).approvals[0];
  expect((await a.next()).text).toContain("too long to show here");
  expect(await a.ask("approver", `!approve ${id}`)).toContain(`docket approve ${id}`);
});

test("chatter, other bots' commands, and late or long messages reach no model", async () => {
  const { home, clock, node } = await makeRoom();
  const a = await node();
  const aside = { addressed: false };
  for (const text of ["do: This.", "!weather"]) expect(await a.receive("member", text, aside)).toBe("ignored");
  expect(await a.ask("member", "do: This.", { sentAt: clock.now() - 3_700_000 })).toContain("over an hour late");
  expect(await a.ask("member", "x".repeat(20_001))).toContain("up to 20000 characters");
  expect(await a.ask("member", "!weather")).toBe("There is no command !weather, and nothing was sent. See !help.");
  expect(await a.ask("member", "!status", aside)).toContain("no unfinished task");
  expect(home.asked()).toEqual([]);
  await a.ask("member", "Hello.");
  expect(lastMessage(home.model.requests[0])).toBe("member says:\nHello.");
});

test("a message acts once, whichever write the host stops at and however often it comes", async () => {
  const { host, node, tasks } = await makeRoom();
  const { records } = host.context;
  for (let allowed = 0, isStopped = true; isStopped; allowed++) {
    let writes = 0;
    const over = {};
    const stopped = new Promise((resolve) => (over.resolve = resolve));
    const append = async (change) => {
      isStopped = writes++ >= allowed;
      if (isStopped || (change.stream.startsWith("conversation/") && change.events[0].json.includes('"answered"')))
        over.resolve();
      if (isStopped) throw new Error("stopped");
      return records.append(change);
    };
    const message = ["member", `do: Job ${allowed}.`, { id: `m${allowed}`, thread: `t${allowed}` }];
    const first = await node("a", { records: { ...records, append } });
    await first.receive(...message).catch(String);
    await stopped;
    await first.close();
    const second = await node("a");
    await second.receive(...message);
    expect([(await second.next()).text, (await second.next()).text]).toEqual([
      expect.stringContaining(`delegated: Job ${allowed}.`),
      "Assistant:\n  On it.",
    ]);
    expect([await second.receive(...message), await second.take()]).toEqual(["duplicate", null]);
    await second.close();
    expect(await tasks()).toHaveLength(allowed + 1);
  }
  expect((await tasks()).length).toBeGreaterThan(10);
});

test("a node takes over from one that hangs, and the first does nothing when it goes on", async () => {
  const late = held(call("delegate", { task: "Twice." }));
  let asked = 0;
  const { clock, node, tasks } = await makeRoom({ large: (request) => (asked++ ? assistant(request) : late.later) });
  const [a, b] = [await node("a"), await node("b")];
  const message = ["member", "do: Once.", { id: "m" }];
  await a.receive(...message);
  await eventually(() => expect(asked).toBe(1));
  expect([await b.receive(...message), await b.take(), asked]).toEqual(["duplicate", null, 1]);
  await clock.set(clock.now() + 61_000);
  await b.next(/On it/);
  late.release();
  expect(await a.ask("member", "say: Next.")).toContain("Next.");
  expect(await tasks()).toMatchObject([{ title: "Once." }]);
});

test("a command that was cut off is not given again", async () => {
  const { host, node, delegate } = await makeRoom();
  const task = await delegate(await node());
  const given = [];
  const dies = async (input) =>
    Promise.reject(new Error(`stopped after ${given.push(await host.operator.continue(input))}`));
  const first = await node("a", { operator: { ...host.operator, continue: dies } });
  await first.receive("member", `!continue ${task.id} And more.`);
  await eventually(() => expect(given).toHaveLength(1));
  await first.close();
  await (await node("a")).next(/!continue from member was cut off/);
  expect((await host.operator.show(task)).clarifications).toEqual(["And more."]);
});

test("a post goes to one node, waits after a failure, and is given up only after ten refusals", async () => {
  const { clock, node } = await makeRoom();
  const [a, b] = [await node("a"), await node("b")];
  const pass = (ms) => clock.set(clock.now() + ms);
  await a.receive("member", "!status");
  const post = await a.take(60_000);
  expect(await b.take()).toBeNull();
  await pass(61_000);
  expect(await b.take()).toEqual(post);
  await b.settle(post, "failed", 5000);
  expect(await b.take()).toBeNull();
  for (let refusals = 0; refusals < 10; refusals++) {
    await pass(3_600_000);
    expect(await b.take()).toEqual(post);
    await b.settle(post, "refused");
  }
  await pass(3_600_000);
  expect(await b.take()).toBeNull();
});

test("cutting a text into posts drops nothing, and puts none of an indented line at the margin", () => {
  const line = fc.string({
    unit: fc.constantFrom("a", " ", "!ban ", "😀", "x".repeat(60)),
    maxLength: 40,
    size: "max",
  });
  const property = fc.property(fc.array(line, { maxLength: 8 }), (lines) => {
    const text = ["Assistant:", ...lines.map((each) => `  ${each}`)].join("\n");
    const parts = partsOf(text, 500);
    expect(parts.every((part) => part.length <= 500 && part.isWellFormed())).toBe(true);
    expect(parts.join("\n")).not.toMatch(/^(?!Assistant:$|\(continued\)$| {2})/m);
    expect(parts.join("\n").replaceAll("\n(continued)", "").replaceAll("\n  ↳ ", "")).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});
