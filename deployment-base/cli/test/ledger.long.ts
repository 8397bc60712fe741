import fs from "node:fs";
import { join } from "node:path";
import { eventually, makeHome, write } from "@docket-agent/test-kit/home";
import { expect, test } from "vitest";

/** Every file and directory of the home's ledger. */
function pathsIn({ home }, folder = "") {
  const root = join(home, "ledger", folder);
  return [root, ...fs.readdirSync(root, { recursive: true }).map((name) => join(root, name))];
}

const stateOf = (home) =>
  pathsIn(home).map((path) => {
    const stats = fs.statSync(path);
    return [path, stats.mode.toString(8), stats.ctimeMs, stats.isFile() && fs.readFileSync(path, "base64")];
  });

function submitMany(home, count) {
  const tasks = Array.from({ length: count }, (_, index) => JSON.stringify({ task: `Task number ${index}.` }));
  return home.docket("submit", "--file", write(join(home.root, "tasks.jsonl"), tasks.join("\n")), "--json");
}

test("a mount's group bits lose nothing; lost task-book pages refuse every command and nothing is written", async () => {
  const home = await makeHome();
  const { json: task } = await home.docket("submit", "Rotate the key.", "--outcome", "The old key fails.", "--json");
  expect(await home.docket("ledger", "compact")).toMatchObject({ code: 0 });
  for (const path of pathsIn(home)) {
    fs.chownSync(path, process.geteuid(), process.getegid());
    fs.chmodSync(path, fs.statSync(path).isDirectory() ? 0o2770 : 0o660);
  }
  const mounted = stateOf(home);
  expect((await home.docket("show", task.id, "--json")).json).toEqual({ ...task, outcomes: ["The old key fails."] });
  expect(stateOf(home)).toEqual(mounted);

  const [page] = pathsIn(home, "book").slice(1);
  fs.rmSync(page);
  const harmed = stateOf(home);
  for (const command of [["list"], ["submit", "One more."], ["serve", "--until-idle"], ["ledger", "verify"]]) {
    const { code, stdout, stderr } = await home.docket(...command);
    expect([code, stdout + stderr]).toEqual([4, expect.stringContaining(`${page} is missing`)]);
  }
  expect(await home.docket("ledger", "create")).toMatchObject({ code: 2 });
  expect(stateOf(home)).toEqual(harmed);
});

test("a backup made while serving brings a lost ledger back, and its tasks go on", async () => {
  let open = () => {};
  const gate = new Promise((resolve) => (open = resolve));
  let replies = 0;
  const home = await makeHome({
    worker: async () => (++replies > 10 && (await gate)) || "Done.\nSTEP-STATUS: complete",
  });
  const { json: tasks } = await submitMany(home, 30);
  const serving = home.start("serve");
  await eventually(() => expect(replies).toBe(14));
  const folder = join(home.root, "backup");
  // The day's usage is a stream beside the tasks', which is saved up to a second after the first reply.
  await eventually(async () => expect((await home.docket("usage")).stdout).toMatch(/\d{4}-\d\d-\d\d/));
  const audit = { streams: 31, faults: [] };
  expect((await home.docket("ledger", "backup", folder, "--json")).json).toMatchObject(audit);
  const { json: before } = await home.docket("list", "--json");
  expect(before.filter(({ status }) => status === "completed").length).toBeGreaterThan(0);
  expect(await home.docket("ledger", "restore", folder)).toMatchObject({ code: 1 });
  serving.child.kill("SIGKILL");
  await serving.ended;

  fs.rmSync(join(home.home, "ledger"), { recursive: true });
  const stderr = expect.stringMatching(/volume mounted.*ledger restore.*ledger create/s);
  expect(await home.docket("submit", "One more.")).toMatchObject({ code: 4, stderr });
  expect(fs.existsSync(join(home.home, "ledger"))).toBe(false);
  expect(await home.docket("ledger", "restore", folder)).toMatchObject({ code: 0 });
  expect((await home.docket("list", "--json")).json).toEqual(before);

  open();
  expect(await home.docket("serve", "--until-idle")).toMatchObject({ code: 0 });
  const { json: after } = await home.docket("list", "--json");
  expect(after).toMatchObject(tasks.toReversed().map(({ id }) => ({ id, status: "completed" })));
});

test("one record of 100 is damaged: the error names it, and a repair blocks that task and no other", async () => {
  const home = await makeHome();
  const { json: tasks } = await submitMany(home, 100);
  const { id } = tasks[41];
  const [log] = pathsIn(home, "log").slice(1);
  const bytes = fs.readFileSync(log);
  bytes[bytes.lastIndexOf("Task number 41.")] ^= 1;
  fs.writeFileSync(log, bytes);
  expect(await home.docket("list")).toMatchObject({ code: 4, stderr: expect.stringContaining(id) });

  const { json: repair } = await home.docket("ledger", "repair", "--json");
  expect(repair).toMatchObject({ affected: [{ stream: `task/${id}` }], notes: [] });
  expect(repair.setAside.map((path) => fs.readFileSync(path).equals(bytes))).toEqual([true]);
  expect(await home.docket("serve", "--until-idle")).toMatchObject({ code: 0 });
  const { json: listed } = await home.docket("list", "--json");
  expect(listed.filter(({ status }) => status !== "completed")).toMatchObject([
    { id, status: "blocked", reason: { code: "record_damaged" } },
  ]);
  expect([listed.length, home.requestsTo("mid").length]).toEqual([100, 99]);

  expect(await home.docket("cancel", id, "--json")).toMatchObject({ json: { status: "cancelled" } });
  expect(await home.docket("ledger", "verify", "--json")).toMatchObject({ code: 0, json: { faults: [] } });
});
