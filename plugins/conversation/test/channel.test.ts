import { eventually } from "@docket-agent/test-kit/home";
import { call, done, held, lastMessage } from "@docket-agent/test-kit/script";
import fc from "fast-check";
import { expect, test } from "vitest";
import { partsOf } from "../dist/channel/posts.js";
import { assistant } from "./support/chat.js";
import { makeRoom } from "./support/room.js";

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

test("only an approver's words count as the operator's, or take up a cancelled task", async () => {
  const { host, node, delegate } = await makeRoom();
  const a = await node();
  const { id, origin } = await delegate(a);
  await a.receive("member", `!clarify ${id} One.`);
  await a.receive("member", `!continue ${id} Two.`);
  await a.receive("member", `!cancel ${id}`);
  await a.receive("member", `!continue ${id} Three.`);
  await a.receive("approver", `!continue ${id} Four.`);
  await a.next(/only the operator/);
  await a.next(/Added to task/);
  const added = (await host.operator.events({ id })).events.filter(({ type }) => type === "clarified");
  expect(added.map((event) => [event.text, event.origin])).toEqual([
    ["One.", origin],
    ["Two.", origin],
    ["Four.", undefined],
  ]);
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
  // This comes while the first node still hangs, and needs no later sweep.
  await a.receive("member", "say: Next.");
  await a.take();
  late.release();
  expect((await a.next()).text).toContain("Next.");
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

test("a message that keeps failing is given up, so that the commands behind it are heard", async () => {
  const { host, clock, node } = await makeRoom();
  let tries = 0;
  const submit = async () => Promise.reject(new Error(`Fault ${++tries}.`));
  const a = await node("a", { operator: { ...host.operator, submit } });
  await a.receive("member", "do: Publish.");
  await eventually(() => expect(tries).toBe(1));
  await clock.set(clock.now() + 301_000);
  await a.receive("member", "!status");
  await eventually(async () => {
    await clock.set(clock.now() + 30_000);
    const post = await a.take();
    await a.settle(post);
    expect(post.text).toMatch(/^A message from member could not be answered.*Fault/s);
  });
  expect((await a.next()).text).toContain("no unfinished task");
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
