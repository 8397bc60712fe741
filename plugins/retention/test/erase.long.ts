import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { newLedger } from "@docket-agent/test-kit/cluster";
import { eventually, makeHome, temporaryFolder, write } from "@docket-agent/test-kit/home";
import { oneServer, serverTest } from "@docket-agent/test-kit/postgres";
import { call, done, held, lastMessage } from "@docket-agent/test-kit/script";
import { openTerminal } from "@docket-agent/test-kit/terminal";
import { expect, test } from "vitest";
import { ask, filesWith, git, makeRepository } from "./support.js";

const server = oneServer();
const marker = "zebracrossing71";

/** Runs what follows "Run: " in its task, and leaves a note of its output. */
function worker({ messages, turn }) {
  const command = /Run: (.*)/.exec(messages[1].content)[1];
  return turn === 0
    ? call("shell", { command })
    : done(`PROJECT-NOTE: ${/Run: echo (\S+)/.exec(messages[1].content)?.[1]}`);
}
const assistant = (request) =>
  request.messages.at(-1).role === "tool"
    ? `On ${marker}.`
    : call("delegate", { task: /Run: .*/.exec(lastMessage(request))[0] });

async function leakAndErase(ledger, rowsWith = async () => []) {
  const plugins = { memory: { enabled: true }, conversation: { role: "high" } };
  const home = await makeHome({ worker, large: assistant }, { config: { plugins, ...(ledger && { ledger }) } });
  const { docket, workspace } = home;
  if (ledger) await docket("ledger", "create");
  makeRepository(workspace);
  const host = await home.open();
  const earlier = await host.run({ task: "Run: echo earlier > b.txt", checks: ["true"] });
  const leak = `Run: echo ${marker} | tee leak.txt node_modules/left-pad/key; yes ${marker} | head -2000`;
  const inPlace = await host.run({ task: leak, key: "leak", checks: ["true"] });
  const inWorktree = await host.run({ task: leak, worktree: true });
  const bestOf = await host.run({ task: `${leak} > more.txt`, strategy: "best-of", checks: ["true"] });
  const chat = (name, input) =>
    host.operator.callService({ id: "conversation", name, input: { conversation: "main", ...input } });
  await chat("say", { id: randomUUID(), text: leak, grants: { workspace } });
  const delegated = await host.resume((await host.operator.list({})).tasks[0]);
  await chat("news", { after: 0, attend: [], waitMs: 0 });
  const leaks = [inPlace, inWorktree, bestOf, delegated];
  expect(leaks.map(({ status }) => status)).toEqual(leaks.map(() => "completed"));
  const spent = await host.operator.usage({});
  expect((await host.operator.list({ search: marker })).tasks).toHaveLength(4);
  await host.operator.compact();
  await host.end();
  const places = [...filesWith(home.home, marker), ...(await rowsWith(marker))].join(" ");
  const stored = ledger ? ["streams", "commits", "large_values"] : ["ledger/archive", "ledger/book", "ledger/values"];
  for (const place of [...stored, "worktrees/snapshots", `worktrees/${inWorktree.id}`]) expect(places).toContain(place);

  expect(await docket("erase", inPlace.id)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Would remove 1 task.*add --yes/s),
  });
  expect(await docket("erase", inWorktree.id, "--yes")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--unmerged"),
  });
  for (const { id } of leaks)
    expect(await docket("erase", id, "--yes", "--unmerged")).toMatchObject({ code: 0, stderr: "" });
  expect([...filesWith(home.home, marker), ...(await rowsWith(marker))]).toEqual([]);
  expect(git(workspace, "branch", "--list", "docket*") + git(workspace, "worktree", "list")).not.toContain(
    inWorktree.id,
  );
  expect((await docket("ledger", "verify")).code).toBe(0);
  expect(await docket("show", inPlace.id)).toMatchObject({ code: 2, stderr: expect.stringContaining("was erased on") });

  const next = await home.open();
  expect(await next.operator.usage({})).toEqual(spent);
  await expect(next.submit({ task: leak, key: "leak", checks: ["true"] })).rejects.toMatchObject({
    code: "key_conflict",
  });
  const { result: memory } = await next.operator.callService({ id: "memory", name: "list" });
  expect(memory.notes).toMatchObject([{ text: "earlier" }]);
  const input = { conversation: "main", id: randomUUID(), text: "Run: true", grants: { workspace } };
  await next.operator.callService({ id: "conversation", name: "say", input });
  await next.operator.undo({ id: earlier.id });
  expect(existsSync(join(workspace, "b.txt"))).toBe(false);
  expect((await next.run({ task: "Run: echo later > c.txt", checks: ["true"] })).filesChanged).toEqual(["c.txt"]);
  await next.end();
  return { ...home, erased: inPlace.id };
}

test("an erased marker is in no file of the home, and the tasks beside it are whole", () => leakAndErase(), 240_000);

serverTest(
  "it is in no row either, and a migration takes the tombstones along",
  async () => {
    const { url, query } = await server();
    const rowsWith = async (text) => {
      const tables = await query("SELECT tablename AS name FROM pg_tables WHERE schemaname = 'docket'");
      const has = async ({ name }) =>
        (await query(`SELECT FROM docket.${name} t WHERE t::text LIKE $1`, [`%${text}%`])).length > 0 ? name : [];
      return (await Promise.all(tables.map(has))).flat();
    };
    const { docket, configure, erased } = await leakAndErase({ store: "postgres", url }, rowsWith);
    configure({ ledger: { store: "file", path: "moved" } });
    expect(await docket("ledger", "migrate", "--from", JSON.stringify({ store: "postgres", url }))).toMatchObject({
      code: 0,
    });
    expect((await docket("show", erased)).stderr).toContain("was erased on");
  },
  240_000,
);

test("a prune takes merged worktrees, spares the others until told, and then leaves no file", async () => {
  const home = await makeHome({ worker });
  const { docket, workspace } = home;
  makeRepository(workspace);
  const host = await home.open();
  const tasks = [];
  for (const name of ["merged", "squashed", "edited", "closed"])
    tasks.push(await host.run({ task: `Run: echo 1 > ${name}`, worktree: true }));
  const [merged, squashed, edited, closed] = tasks;
  await host.operator.close({ id: closed.id, note: "Not wanted." });
  await host.end();
  for (const task of [merged, edited]) git(workspace, "merge", "-q", "--no-edit", task.authority.worktree.branch);
  git(workspace, "merge", "-q", "--squash", squashed.authority.worktree.branch);
  git(workspace, "commit", "-qm", "Squashed");
  write(join(edited.workspace, "by-hand.txt"), "Mine.");

  const { json } = await docket("prune", "--older-than", "0s", "--yes", "--json");
  expect(json).toMatchObject({
    removed: [merged.id, squashed.id],
    spared: [{ id: edited.id }, { id: closed.id }],
    left: [],
  });
  expect((await docket("diff", closed.id)).stdout).toContain("+++ b/closed");
  expect((await docket("prune", "--older-than=0s", "--unmerged", "-y")).stdout).toBe("Pruned 2 tasks.\n");
  expect(readdirSync(join(home.home, "worktrees"), { recursive: true })).toEqual(["last-forgotten", "snapshots"]);
  expect(git(workspace, "branch", "--list", "docket*")).toBe("");
}, 120_000);

test("an erase beside a task that is at work says what is left, harms nothing, and is finished by the next", async () => {
  const report = held(done());
  const isSlow = ({ messages, turn }) => turn > 0 && messages[1].content.includes("slow");
  const home = await makeHome({ worker: (request) => (isSlow(request) ? report.later : worker(request)) });
  const host = await home.open();
  const { id } = await host.run({ task: `Run: echo ${marker} > leak.txt` });
  rmSync(join(home.workspace, "leak.txt"));
  const slow = await host.attend(await host.submit({ task: "Run: echo 1 > slow.txt" }));
  await eventually(() => expect(home.model.requests.some(isSlow)).toBe(true));
  expect((await ask(host, "erase", { id })).left).toEqual([expect.stringContaining("Another task is at work there")]);
  report.release();
  expect((await host.settled(slow)).filesChanged).toEqual(["slow.txt"]);
  await host.idle();
  expect(await ask(host, "erase", { id })).toMatchObject({ removed: [], spared: [], left: [] });
  expect(filesWith(home.home, marker)).toEqual([]);
  expect((await host.operator.diff({ id: slow.id })).patch).toContain("+1");
}, 120_000);

test("an erase that is stopped at any git command is finished by the same order", async () => {
  const shims = temporaryFolder();
  const real = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  write(
    join(shims, "git"),
    `#!/bin/sh\nfor word; do [ -e "${shims}/stop-$word" ] && kill -9 $$; done\nexec ${real} "$@"\n`,
  );
  chmodSync(join(shims, "git"), 0o755);
  const home = await makeHome({ worker }, { env: { PATH: `${shims}:${process.env.PATH}` } });
  const host = await home.open();
  const kept = await host.run({ task: "Run: echo kept > kept.txt" });
  await host.end();
  for (const command of ["for-each-ref", "update-ref", "repack", "prune"]) {
    const { json: task } = await home.docket("run", `Run: echo ${marker} > leak.txt`, "--json");
    rmSync(join(home.workspace, "leak.txt"));
    write(join(shims, `stop-${command}`), "");
    expect(await home.docket("erase", task.id, "--yes")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("still there"),
    });
    rmSync(join(shims, `stop-${command}`));
    expect((await home.docket("erase", task.id, "--yes")).code).toBe(0);
    expect(filesWith(home.home, marker)).toEqual([]);
  }
  expect((await home.docket("diff", kept.id)).stdout).toContain("+kept");
}, 240_000);

test("tasks that run while others of their folder are pruned keep whole snapshots", async () => {
  const home = await makeHome({ worker });
  makeRepository(home.workspace);
  const host = await home.open();
  // The same content each time, so that a new snapshot relies on objects that are about to go.
  const run = async (worktree) => {
    const task = await host.run({ task: "Run: seq 500 > made.txt", worktree });
    expect((await host.operator.diff({ id: task.id })).patch).toContain("+500");
    return task;
  };
  let earlier = [await run(true)];
  for (let round = 0; round < 3; round++) {
    await host.idle();
    const pruning = ask(host, "prune", { before: Date.now(), unmerged: true });
    const [{ removed, left }, ...tasks] = await Promise.all([pruning, run(true), run(true)]);
    expect({ removed: removed.length, left }).toEqual({ removed: earlier.length, left: [] });
    earlier = tasks;
  }
  const snapshots = join(home.home, "worktrees/snapshots");
  git(join(snapshots, readdirSync(snapshots)[0]), "--git-dir=.", "fsck", "--no-dangling");
}, 120_000);

test("at a terminal it lists the tasks and asks, and only a yes removes them", async (context) => {
  const home = await makeHome();
  const { json: task } = await home.docket("run", "Look around.", "--json");
  const prune = '"$NODE" "$DOCKET" prune --older-than 0s; echo "exit $?"';
  const { shows, press } = openTerminal(context, home, "sh", "-c", `${prune}; ${prune}; cat`);
  await shows(new RegExp(`${task.id} .* Look around.\\nRemove\\? \\[y/N\\]`));
  press("Enter");
  await shows(/Nothing was removed.*exit 2.*Remove\?/s);
  press("Y", "Enter");
  await shows(/Pruned 1 task.\nexit 0/);
}, 120_000);

serverTest("an erase names the copies and the other tasks that it does not reach", async () => {
  const home = await makeHome();
  const { docket, workspace, root } = home;
  write(join(workspace, "app/a"), "");
  const host = await home.open();
  const [earlier, inside, leak] = [
    await host.run({ task: marker }),
    await host.run({ workspace: join(workspace, "app") }),
    await host.run(),
  ];
  await host.run({ workspace: temporaryFolder() });
  await host.end();
  const [backup, gone, evaluation] = [join(root, "backup"), join(root, "gone"), join(home.home, "eval/default")];
  for (const folder of [backup, gone]) await docket("backup", folder);
  rmSync(gone, { recursive: true });
  write(join(evaluation, "results"), "");
  const ledger = newLedger(await server());
  home.configure({ ledger });
  await docket("ledger", "migrate");

  const tasks = [inside.id, earlier.id];
  const elsewhere = { backups: [backup, gone], ledgers: [join(home.home, "ledger")], evaluations: [evaluation], tasks };
  expect((await docket("erase", leak.id, "--dry-run", "--json")).json.elsewhere).toEqual(elsewhere);
  const { stdout } = await docket("erase", leak.id, "--yes");
  for (const name of Object.values(elsewhere).flat()) expect(stdout).toContain(`\n  ${name}`);
  expect([stdout.includes(marker), existsSync(backup), existsSync(evaluation)]).toEqual([false, true, true]);

  home.configure({ ledger: { store: "file", path: join(root, "new") } });
  await docket("ledger", "migrate");
  const { ledgers } = (await docket("erase", leak.id, "--dry-run", "--json")).json.elsewhere;
  expect(ledgers).toEqual([join(home.home, "ledger"), expect.stringContaining(ledger.schema)]);
});
