import { existsSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "@docket-agent/test-kit/home";
import { assigned, memoryHost, ownPackage } from "@docket-agent/test-kit/memory-host";
import { node, ofType } from "@docket-agent/test-kit/plans";
import { call, done } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";
import { sh } from "./support/trees.js";

const passed = { verdict: "completed", reason: "Seen." };
const shell = (command) => call("shell", { command });
const pathsOf = (change) => change?.files.map(({ path }) => path);
/** A command stays here until the test lets it go on. */
const pause = "touch ../paused; until [ -e ../go ]; do sleep 0.02; done";

/** Runs each step as soon as it may. `calls` has each one's only call by its task, and `judge` passes every step. */
async function ran(steps, calls, judge = (..._) => {}) {
  const graph = {
    id: "graph",
    version: 1,
    decide(task) {
      const hasPassed = (number) => task.steps[number - 1].status === "completed";
      if (task.steps.length === 0) return [{ type: "plan", steps }];
      if (task.steps.every(({ number }) => hasPassed(number))) return [{ type: "finish" }];
      const ready = task.steps.filter(({ status, after }) => status === "pending" && after.every(hasPassed));
      return ready.map(({ number, tier }) => ({ type: "start", step: number, tier }));
    },
  };
  const seen = {};
  const look = async (brief, { change }, context) => {
    seen[brief.step.task] = { change, found: await judge(brief.step.task, context, host) };
    return passed;
  };
  // The step named `quick` begins once the other has paused.
  const worker = async (request) => {
    const { task } = assigned(request).step;
    if (task === "quick") await eventually(() => expect(existsSync(join(host.root, "paused"))).toBe(true));
    return request.turn === 0 ? calls[task] : done();
  };
  const options = {
    plugins: [ownPackage(import.meta.url)],
    provides: { strategies: [graph] },
    checks: { id: "look", callsModel: false, judge: look },
  };
  const host = await memoryHost({ worker }, options);
  sh(host.workspace, "mkdir quick slow; echo old > slow/file");
  const checks = steps.flatMap(({ check }) => check ?? []);
  const commands = Object.values(calls).flatMap((reply) => reply.calls?.[0].input.command ?? []);
  const task = await host.run({ strategy: "graph", checks, allow: [...commands, ...checks] });
  expect(task.reason).toBeNull();
  const { id } = task;
  const [diff, undo] = ["diff", "undo"].map((name) => (step) => host.operator[name]({ id, step }));
  return { task, seen, diff, undo, files: () => sh(host.workspace, "grep -r '' . | sort") };
}

const goOn = (task, _, host) => task === "quick" && sh(host.root, "touch go");
const both = [node("quick"), node("slow")];
const writeQuick = call("write", { path: "quick/file", content: "quick\n" });

test("a step is judged at once, and not on what another step's command has half written", async () => {
  const slow = shell(`echo half > slow/file; touch slow/draft; ${pause}; rm slow/draft; echo whole > slow/file`);
  const { task, seen, diff } = await ran(both, { quick: writeQuick, slow }, async (task, context, host) => {
    const found = [pathsOf(await context.change()), `${await context.read("after", ["slow/file"])}`];
    goOn(task, context, host);
    return found;
  });
  expect(seen.quick.found).toEqual([["quick/file"], "old\n"]);
  expect(task.filesChanged).toEqual(["quick/file", "slow/file"]);
  expect((await diff(2)).patch).toMatch(/^-old\n\+whole$/m);
});

test("a change outside the declared paths is that of the only step that ran a command", async () => {
  const slow = shell(`echo early > early; echo half > built; ${pause}; echo whole > built`);
  const { seen, diff, undo, files } = await ran(both, { quick: writeQuick, slow }, goOn);
  expect(seen.quick.change).toMatchObject({ files: [{ path: "quick/file" }], notes: [] });
  expect(pathsOf(await diff(2))).toEqual(["built", "early"]);
  await undo(2);
  expect(files()).toBe("./quick/file:quick\n./slow/file:old\n");
});

test("where two steps ran commands, such a change is named for both, and only the task's undo takes it back", async () => {
  const slow = shell(`echo half > built; ${pause}; echo whole > built; echo new > slow/file`);
  const { seen, diff, undo, files } = await ran(both, { quick: shell("echo quick > stray"), slow }, goOn);
  const named = [expect.stringMatching(/side by side.*: built, stray$/)];
  expect(seen.quick.change).toMatchObject({ files: [], notes: named });
  expect(await diff(2)).toMatchObject({ files: [{ path: "slow/file" }], notes: named });
  expect(await diff(undefined)).toMatchObject({ files: { length: 3 }, notes: [] });
  expect((await undo(2)).notes).toEqual(named);
  expect(files()).toBe("./built:whole\n./slow/file:old\n./stray:quick\n");
  await undo(undefined);
  expect(files()).toBe("./slow/file:old\n");
});

test("the last verdict is told what another step's check wrote after the last step had reported", async () => {
  const check = `echo half > slow/file; ${pause}; echo whole > slow/file; touch late`;
  const steps = [node("quick"), node("slow", [], { check })];
  const { seen } = await ran(steps, { quick: writeQuick, slow: done() }, async (task, { run, taskId }, host) => {
    if (task === "quick") return;
    const running = run(check, 30_000);
    await eventually(async () => expect(ofType(await host.events({ id: taskId }), "snapshot_taken")).toHaveLength(1));
    sh(host.root, "touch go");
    await running;
  });
  expect(pathsOf(seen.quick.change)).toEqual(["late", "quick/file", "slow/file"]);
  expect(seen.quick.change.diff).toContain("+whole");
});

test("a call that follows another step's check at once is no part of that step", async () => {
  const literal = (name, after) =>
    node(name, after, { writes: undefined, call: { tool: "write", input: { path: name } }, check: "true" });
  const { diff, undo, files } = await ran([literal("one", []), literal("two", [1])], {});
  expect([pathsOf(await diff(1)), pathsOf(await diff(2))]).toEqual([["one"], ["two"]]);
  await undo(1);
  expect(files()).toBe("./slow/file:old\n./two:x\n");
});
