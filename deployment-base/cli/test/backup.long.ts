import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { bin, eventually, makeHome, temporaryFolder, write, writePlugin } from "@docket-agent/test-kit/home";
import { oneServer, serverTest } from "@docket-agent/test-kit/postgres";
import { call, done, stuck } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";

const server = oneServer();
const writing = [call("write_file", { path: "new.txt", content: "Work.\n" }), done()];
const lose = (path) => fs.rmSync(path, { recursive: true });
const text = (...path) => fs.readFileSync(join(...path), "utf8");
const filesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => fs.lstatSync(path).isFile());

async function backedUp(home, ...flags) {
  const folder = join(fs.mkdtempSync(join(home.root, "b-")), "backup");
  expect(await home.docket("backup", folder, ...flags)).toMatchObject({ code: 0 });
  return folder;
}

test("one command brings back a home that was saved while it served: tasks, config, pins, skills and snapshots", async () => {
  const home = await makeHome({ worker: writing }, { config: { plugins: { "gateway-http": { port: 0 } } } });
  const hello = 'host.hooks.commands.tap("p", (add) => add({ id: "hello", run: async (_, c) => c.say("Hello.") }));';
  expect(await home.docket("plugin", "add", writePlugin("greeter", { commands: ["hello"] }, hello))).toMatchObject({
    code: 0,
  });
  fs.chmodSync(write(join(home.home, "skills/drill/run.sh"), "true"), 0o750);
  fs.symlinkSync("run.sh", join(home.home, "skills/drill/link"));
  const { json: task } = await home.docket("run", "Write it.", "--json");
  const serving = home.start("serve");
  await eventually(() => expect(serving.output.stderr).toContain("API:"));
  const [config, token] = [text(home.home, "docket.yaml"), text(...filesIn(join(home.home, "secrets"))).trim()];
  const [folder, withSecrets] = [await backedUp(home), await backedUp(home, "--secrets")];
  serving.child.kill("SIGKILL");
  await serving.ended;
  expect(filesIn(folder).filter((file) => text(file).includes(token) || fs.statSync(file).mode & 0o077)).toEqual([]);

  lose(home.home);
  // As a copy through object storage leaves it.
  for (const file of filesIn(folder)) fs.chmodSync(file, 0o644);
  expect(await home.docket("restore", folder)).toMatchObject({ code: 0, stdout: expect.stringContaining("no logins") });
  expect([text(home.home, "docket.yaml"), fs.statSync(home.home).mode & 0o777]).toEqual([config, 0o700]);
  expect([
    fs.statSync(join(home.home, "skills/drill/link")).mode & 0o777,
    fs.readlinkSync(join(home.home, "skills/drill/link")),
  ]).toEqual([0o750, "run.sh"]);
  expect((await home.docket("hello")).stderr).toBe("Hello.\n");
  expect((await home.docket("diff", task.id)).stdout).toContain("+Work.");
  expect([(await home.docket("undo", task.id)).code, fs.existsSync(join(home.workspace, "new.txt"))]).toEqual([
    0,
    false,
  ]);

  // A later restore adds what is missing, and takes nothing back.
  lose(join(home.home, "skills/drill/link"));
  expect((await home.docket("restore", withSecrets, "--json")).json.restored).toEqual(["secrets"]);
  expect(fs.readdirSync(join(home.home, "skills/drill"))).toEqual(["run.sh"]);
  expect((await home.docket("show", task.id, "--json")).json.undone).toEqual(["all"]);
});

test("a worktree's uncommitted work comes back, and its task goes on to be applied", async () => {
  const home = await makeHome({ worker: [writing[0], stuck(), done()] });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args], { cwd: home.workspace });
  write(join(home.workspace, "a.txt"), "A");
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    ["commit", "-qm", "First"],
  ])
    git(...args);
  const { json: task } = await home.docket("run", "Write it.", "--worktree", "--json");
  // As it stands while a command runs.
  const pointer = join(task.workspace, ".git");
  write(pointer, `${text(pointer).trim()}/docket-stand-in/worktrees/gone\n`);
  const folder = await backedUp(home);
  lose(home.home);
  expect(await home.docket("ledger", "restore", folder)).toMatchObject({ code: 0 });
  expect(execFileSync("git", ["status", "--short"], { cwd: task.workspace }).toString()).toBe("?? new.txt\n");
  expect(await home.docket("continue", task.id, "Go on.")).toMatchObject({ code: 0 });
  expect([(await home.docket("apply", task.id)).code, text(home.workspace, "new.txt")]).toEqual([0, "Work.\n"]);

  lose(home.home);
  expect((await home.docket("restore", folder)).stdout).toContain(`No repository knows ${task.workspace}`);
});

test("the unused home that init made gives way, and one with tasks of its own does not", async () => {
  const home = await makeHome();
  const { json: task } = await home.docket("submit", "Keep me.", "--json");
  const [config, folder] = [text(home.home, "docket.yaml"), await backedUp(home)];
  lose(home.home);
  await home.docket("init", "--no-models");
  const made = text(home.home, "docket.yaml");
  expect(await home.docket("restore", folder)).toMatchObject({ code: 0 });
  expect([text(home.home, "docket.yaml"), text(home.home, "docket.yaml.before-restore")]).toEqual([config, made]);
  expect((await home.docket("list", "--json")).json).toMatchObject([{ id: task.id }]);

  const other = await makeHome();
  await other.docket("submit", "Mine.");
  const before = filesIn(other.home).map((file) => [file, text(file)]);
  expect(await other.docket("restore", folder)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("a different ledger"),
  });
  expect(filesIn(other.home).map((file) => [file, text(file)])).toEqual(before);
});

test("a backup of the ledger alone restores into a lost home, before init or after it", async () => {
  const home = await makeHome();
  const { json: task } = await home.docket("submit", "Keep me.", "--json");
  const folder = join(home.root, "ledger-only");
  await home.docket("ledger", "backup", folder);
  const [init, restore] = [
    ["init", "--no-models"],
    ["ledger", "restore", folder],
  ];
  for (const commands of [
    [restore, init],
    [init, restore],
  ]) {
    lose(home.home);
    for (const command of commands) expect(await home.docket(...command)).toMatchObject({ code: 0 });
    expect((await home.docket("list", "--json")).json).toMatchObject([{ id: task.id }]);
  }
});

test("a bad place or a damaged backup changes nothing, and a restore that was cut off is finished", async () => {
  const home = await makeHome();
  write(join(home.home, "skills/a/SKILL.md"), "Whole.");
  const folder = await backedUp(home);
  for (const place of [folder, join(home.home, "inside"), join(folder, "backup.json")])
    expect(await home.docket("backup", place)).toMatchObject({ code: 2 });
  lose(home.home);
  const saved = join(folder, "home/skills/a/SKILL.md");
  write(saved, "Whale.");
  expect(await home.docket("restore", folder)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("skills/a/SKILL.md"),
  });
  expect(await home.docket("restore", join(home.root, "nowhere"))).toMatchObject({ code: 2 });
  expect(fs.existsSync(home.home) ? fs.readdirSync(home.home) : []).toEqual([]);

  write(saved, "Whole.");
  write(join(home.home, "skills/.restoring"), "");
  write(join(home.home, "skills/a/SKILL.md"), "Wh");
  expect(await home.docket("restore", folder)).toMatchObject({ code: 0 });
  expect(filesIn(join(home.home, "skills")).map((file) => text(file))).toEqual(["Whole."]);
});

serverTest(
  "on PostgreSQL the backup says that it lacks the tasks, and the restored home finds them again",
  async () => {
    const config = { ledger: { store: "postgres", url: (await server()).url } };
    const home = await makeHome({ worker: writing }, { config });
    await home.docket("ledger", "create");
    const { json: task } = await home.docket("run", "Write it.", "--json");
    const folder = join(home.root, "backup");
    expect((await home.docket("backup", folder, "--json")).json).toMatchObject({
      ledger: null,
      notes: [expect.stringContaining("postgres")],
    });
    lose(home.home);
    expect(await home.docket("restore", folder)).toMatchObject({ code: 0 });
    expect((await home.docket("diff", task.id)).stdout).toContain("+Work.");
    expect((await home.docket("list", "--search", "write", "--json")).json).toMatchObject([{ id: task.id }]);
  },
);

const commands = ["backup", "ledger backup"];

test.each(commands)("a folder that holds a %s is no workspace, until that has been moved", async (command) => {
  const home = await makeHome();
  const host = await home.open();
  const folder = join(home.workspace, "copies/today");
  expect(await home.docket(...command.split(" "), folder)).toMatchObject({ code: 0 });
  await expect(host.submit()).rejects.toThrow(`(${folder}) within a worker's reach`);
  fs.renameSync(folder, join(home.root, "moved"));
  expect(await host.run()).toMatchObject({ status: "completed" });
});

test("no backup is made where a task can read it: in a project, or in a folder where one has worked", async () => {
  const home = await makeHome();
  const shop = dirname(write(join(home.root, "shop/a.txt"), "A"));
  home.configure({ projects: { shop: { path: shop } } });
  await home.docket("submit", "Look around.");
  fs.symlinkSync(shop, join(home.root, "link"));
  for (const place of ["backups/today", join(home.root, "link/backups")])
    for (const command of commands)
      expect(await home.docket(...command.split(" "), place)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("tasks work"),
      });
  expect([home.workspace, shop].filter((folder) => fs.existsSync(join(folder, "backups")))).toEqual([]);
});

test("a backup is hidden from tasks, even on a host that was already running and with a grant to read it", async () => {
  const around = temporaryFolder();
  const [file, other] = [join(around, "backup/home/docket.yaml"), write(join(around, "other"), "In plain sight")];
  const home = await makeHome({
    worker: [call("shell", { command: `cat ${other} ${file}` }), call("read_file", { path: file }), done()],
  });
  const host = await home.open();
  expect(await home.docket("backup", join(around, "backup"))).toMatchObject({ code: 0 });
  expect(text(file)).toContain("baseUrl");
  await host.run({ task: "Look around.", read: [around] });
  const sent = JSON.stringify(home.model.requests);
  expect(sent).toContain("In plain sight");
  expect(sent).toContain("hidden from every tool");
  expect(sent).not.toContain("baseUrl");
});

test("a second restore does not overwrite the config that the first set aside", async () => {
  const home = await makeHome();
  const folder = await backedUp(home);
  home.configure({ dispatcher: { capacity: 7 } });
  const mine = text(home.home, "docket.yaml");
  for (const _ of [1, 2]) expect(await home.docket("restore", folder)).toMatchObject({ code: 0 });
  expect(text(home.home, "docket.yaml.before-restore")).toBe(mine);
});

test("a restore says that it brings back what was erased, with the ledger or without", async () => {
  const home = await makeHome({ worker: writing });
  const { json: task } = await home.docket("run", "Write it.", "--json");
  const folder = await backedUp(home);
  await home.docket("erase", task.id, "--yes");
  lose(join(home.home, "worktrees"));
  expect((await home.docket("restore", folder)).stdout).toMatch(/snapshots and worktrees .* erased .* are back/);
  lose(home.home);
  expect((await home.docket("restore", folder)).stdout).toMatch(/task that was pruned or erased .* is back/);
});

test("a backup that an erase overlaps starts again, and gives up if that keeps happening", async () => {
  // Each try ends by calling `sync`, so a script of that name runs while the backup is under way.
  const programs = temporaryFolder();
  const duringEachTry = (script) => fs.chmodSync(write(join(programs, "sync"), `#!/bin/sh\n${script}\n`), 0o755);
  const home = await makeHome({ worker: writing }, { env: { PATH: `${programs}:${process.env.PATH}` } });
  const { json: task } = await home.docket("run", "Write it.", "--json");
  const { json: other } = await home.docket("submit", "Keep me.", "--json");
  duringEachTry(`mkdir "${programs}/once" || exit 0; "${process.execPath}" "${bin}" erase ${task.id} --yes`);
  const folder = await backedUp(home);
  expect(filesIn(folder).filter((file) => text(file).includes("Write it."))).toEqual([]);

  duringEachTry(`echo again >> "${home.home}/worktrees/last-forgotten"`);
  const never = join(home.root, "never");
  expect(await home.docket("backup", never)).toMatchObject({ code: 2, stderr: expect.stringContaining("three tries") });
  expect(fs.readdirSync(never)).toEqual([]);

  duringEachTry("true");
  lose(home.home);
  await home.docket("restore", folder);
  expect((await home.docket("list", "--json")).json).toMatchObject([{ id: other.id }]);
});

test("the search index goes with the ledger that it was made from, even if the restore then fails", async () => {
  const home = await makeHome();
  await home.docket("submit", "Look around.");
  const folder = await backedUp(home);
  const index = write(join(home.home, "search/of-the-later-ledger"), "");
  for (const name of ["ledger", "docket.yaml"]) lose(join(home.home, name));
  const obstacle = join(home.home, "docket.yaml.restoring");
  fs.mkdirSync(obstacle);
  expect((await home.docket("restore", folder)).stderr).toContain("did not finish");
  lose(obstacle);
  expect((await home.docket("restore", folder, "--json")).json.restored).toEqual(["docket.yaml"]);
  expect(fs.existsSync(index)).toBe(false);
});
