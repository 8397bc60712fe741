import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { assigned, memoryHost, ownPackage } from "@docket-agent/test-kit/memory-host";
import { call, done, judged, stuck } from "@docket-agent/test-kit/script";
import { judgeAsking } from "@docket-agent/test-kit/stand-ins";
import fc from "fast-check";
import { expect, test } from "vitest";

const plugins = [ownPackage(import.meta.url)];
const write = (path, content) => call("write", { path, content });
const passed = { verdict: "completed", reason: "Seen." };

/** `look` is the judge that runs the checks, and what it returns ends up in `seen`. */
async function hostWith(worker, look) {
  const seen = [];
  const judge = async (_brief, _evidence, context) => seen.push(await look(context)) && passed;
  const host = await memoryHost({ worker }, { plugins, checks: { id: "look", callsModel: false, judge } });
  return { ...host, seen };
}

test("a judge is told every path that changed, however little room it has", async () => {
  const names = fc.uniqueArray(fc.stringMatching(/^[a-z][a-z .é]{0,20}[a-z]$/), { minLength: 1, maxLength: 40 });
  const holds = async (paths, maxInputBytes) => {
    const command = paths.map((path) => `seq 300 > '${path}'`).join("; ");
    const judges = [judgeAsking("reviewer", "small", { maxInputBytes })];
    const options = { plugins, provides: { judges }, config: { judges: ["small"] } };
    const host = await memoryHost({ worker: [call("shell", { command }), done()] }, options);
    const task = await host.run({ allow: [command] });
    const [request] = host.requestsTo("reviewer");
    if (!request) return expect(task.reason.code).toBe("input_too_large");
    expect(
      judged(request)
        .evidence.change.files.map(({ path }) => path)
        .sort(),
    ).toEqual(paths.toSorted());
  };
  await fc.assert(fc.asyncProperty(names, fc.integer({ min: 3000, max: 30_000 }), holds), { seed: 11, numRuns: 5 });
});

test("a judge is told what changed while the checks ran, since they run the worker's code", async () => {
  const check = "sh code";
  const code = "echo theirs > settings; for n in $(seq 60); do touch a$n; done";
  const host = await hostWith([write("code", code), done()], ({ run }) => run(check, 30_000));
  host.write("settings", "mine");
  const task = await host.run({ checks: [check] });
  const { files, notes } = judged(host.requestsTo("reviewer")[0]).evidence.change;
  expect(files.map(({ path }) => path)).toEqual(["code"]);
  expect(notes).toEqual([expect.stringMatching(/modified "settings", added "a1", .*, added "a60", .*\.$/)]);
  expect([task.status, task.filesChanged.length]).toEqual(["completed", 62]);
});

test("a diff that is too large for a judge that must read it whole goes to one that can", async () => {
  const read = [];
  const reader = {
    id: "reader",
    callsModel: true,
    readsChange: true,
    judge: async (_, __, { change }) => read.push(await change()) && passed,
  };
  const judges = [judgeAsking("reviewer", "whole", { maxInputBytes: 10_000, needsWholeDiff: true }), reader];
  const worker = [write("a", "line\n".repeat(5000)), done()];
  const host = await memoryHost({ worker }, { plugins, provides: { judges }, config: { judges: ["whole"] } });
  const task = await host.run();
  expect(task).toMatchObject({ status: "completed", steps: [{ verdicts: [{ judge: "reader", insteadOf: "whole" }] }] });
  expect([host.requestsTo("reviewer"), read[0].diff.match(/^\+line$/gm).length]).toEqual([[], 5000]);
});

test("before is after the setup and has what the user did meanwhile, and a fork changes nothing", async () => {
  const check = "cat *; touch ran";
  const worker = [write("code", "new "), write("test", "weak "), stuck(), done()];
  const host = await hostWith(worker, async ({ fork, change }) => {
    const outputOf = async (options) => (await (await fork(options)).run(check, 30_000)).output;
    const files = (await change()).files.map(({ path }) => path);
    return [files, await outputOf({ at: "before" }), await outputOf({ at: "after", swapped: ["test"] })];
  });
  host.write("code", "old ");
  host.write("test", "strict ");
  const { id } = await host.run({ setup: "printf 'made ' > setup", checks: [check] });
  host.write("user", "mine");
  await host.resume(await host.operator.retry({ id }));
  expect(host.seen).toEqual([[["code", "test"], "old made strict mine", "new made strict mine"]]);
  expect(existsSync(join(host.workspace, "ran"))).toBe(false);
  expect(readdirSync(join(host.home, "worktrees/forks"))).toEqual([]);
});

test("the diff only names what the first setup wrote, shows what a later one wrote elsewhere, and an undo takes both back", async () => {
  const host = await hostWith([write("code", "new\n"), done(), write("more", "x\n"), done()], () => {});
  host.write("lock", "old\n");
  const made = ".venv/bin/pip .venv/pyvenv.cfg src/a.egg-info/A src/a.egg-info/B";
  const setup = `mkdir -p .venv/bin src/a.egg-info; touch ${made}; echo new > lock; if [ -e code ]; then touch late .venv/bin/new; echo 2 > .venv/bin/pip; fi`;
  const { id } = await host.run({ setup, checks: ["true"] });
  const first = await host.operator.diff({ id });
  expect(first.files.map(({ path }) => path)).toEqual(["code"]);
  expect(first.patch).not.toContain(".venv");
  expect(first.notes).toEqual(["The diff leaves out what the first setup wrote: .venv/, lock, src/a.egg-info/"]);
  await host.resume(await host.operator.continue({ id, text: "One more." }));
  const second = await host.operator.diff({ id });
  expect(second.files.map(({ path }) => path)).toEqual(["code", "late", "more"]);
  expect(second.notes).toEqual([...first.notes, "The diff leaves out what a later setup wrote in: .venv/"]);
  expect((await host.operator.diff({ id, all: true })).patch).toContain(".venv/bin/new");
  await host.operator.undo({ id });
  expect(readdirSync(host.workspace)).toEqual(["lock"]);
});

test("a judge can list the files, and give one a new text in a fork, but not through a link", async () => {
  const command = "echo new > b; ln -s a link";
  const host = await hostWith([call("shell", { command }), done()], async ({ list, fork }) => {
    const rewritten = new Map(["b", "link", "absent"].map((path) => [path, "mine"]));
    const { output } = await (await fork({ at: "after", rewritten })).run("cat *", 30_000);
    return [await list("before"), await list("after"), output];
  });
  host.write("a", "old ");
  await host.run({ allow: [command], checks: ["cat *"] });
  expect(host.seen).toEqual([[["a"], ["a", "b", "link"], "old mineold "]]);
});

test("a follow-up is judged on its own change, unless the earlier work never passed", async () => {
  const worker = [write("a", "1"), stuck(), write("b", "2"), done(), write("c", "3"), done()];
  const host = await hostWith(worker, async ({ change }) => (await change()).files.map(({ path }) => path));
  const { id } = await host.run();
  await host.operator.cancel({ id });
  for (const text of ["Go on.", "One more."]) await host.resume(await host.operator.continue({ id, text }));
  expect(host.seen).toEqual([["a", "b"], ["c"]]);
});

test("a follow-up after an undo can be judged again", async () => {
  const host = await hostWith([write("a", "1"), done(), write("b", "2"), done()], () => true);
  const { id } = await host.run();
  expect((await host.operator.undo({ id })).task.undone).toEqual(["all"]);
  expect((await host.resume(await host.operator.continue({ id, text: "Try b." }))).undone).toBeUndefined();
  expect((await host.resume(await host.operator.recheck({ id }))).status).toBe("completed");
});

test("a hidden check runs only in a fork, and neither the worker nor the reviewer hears what it is", async () => {
  const hidden = "grep -c hush a";
  const host = await hostWith([write("a", "x"), done()], async ({ hiddenChecks, run, fork }) => [
    await run(hiddenChecks[0], 30_000).catch(({ message }) => message),
    (await (await fork({ at: "after" })).run(hiddenChecks[0], 30_000)).output,
  ]);
  await host.run({ hiddenChecks: [hidden] });
  expect(host.seen).toEqual([["That command is not one of the task's checks.", "0\n"]]);
  expect(assigned(host.requestsTo("medium")[0]).checks).toEqual([]);
  expect(JSON.stringify(host.requests)).not.toContain("hush");
});
