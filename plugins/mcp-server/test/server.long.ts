import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { connect as hostOf } from "@docket-agent/test-kit/command";
import { eventually, makeHome, write } from "@docket-agent/test-kit/home";
import { call, done, held, stuck } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";
import { connect } from "./support/client.js";

const writing = (path, content = "hello\n") => call("write_file", { path, content });
const writesHello = ({ turn }) => (turn === 0 ? writing("hello.txt") : done("Wrote it."));
const show = async (home, id) => (await home.docket("show", id, "--json")).json;

test("a client delegates, and reads the receipt and the diff, but never a hidden check or another's task", async () => {
  const home = await makeHome({ worker: writesHello });
  const hidden = "test -f hello.txt # quince";
  home.configure({ projects: { shop: { path: home.workspace, hiddenChecks: [hidden] } } });
  const operators = (await home.docket("submit", "The operator's own.", "--json")).json.id;
  const { client, ask, submit, finish, told, errors } = await connect(home, ["--check", "grep -q hello hello.txt"]);
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names.sort()).toEqual(["cancel", "continue", "diff", "list", "show", "submit", "wait"]);
  for (const key of ["checks", "allow", "network", "workspace", "budget"]) {
    expect(await ask("submit", { task: "Do it.", [key]: ["x"] })).toMatch(/^ERROR .*The operator sets/s);
  }
  expect(await ask("submit", { task: " " })).toMatch(/^ERROR .*Nothing was changed/s);

  const id = await submit("Write hello.txt.");
  expect(await finish(id)).toMatch(/\*\*completed\*\*.*Wrote it.*hello\.txt.*Receipt.*grep -q hello.*hidden/is);
  expect(await ask("diff", { id })).toContain("+hello");
  expect(JSON.parse(await ask("list")).tasks).toMatchObject([{ id, status: "completed" }]);
  expect(await show(home, id)).toMatchObject({ origin: "mcp:main", hiddenChecks: [hidden] });
  expect(told.join()).not.toContain("quince");

  const elsewhere = join(home.workspace, "part");
  mkdirSync(elsewhere);
  const newest = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
  const others = [await connect(home, ["--client", "other"], newest), await connect(home, ["--workspace", elsewhere])];
  for (const [asking, foreign] of [[ask, operators], [ask, "0".repeat(12)], ...others.map((each) => [each.ask, id])]) {
    for (const name of ["show", "wait", "diff", "cancel", "continue"]) {
      const input = { id: foreign, ...(name === "continue" && { text: "More." }) };
      expect(await asking(name, input)).toMatch(/^ERROR You have no task/);
    }
  }
  for (const other of others) expect(JSON.parse(await other.ask("list")).tasks).toEqual([]);
  expect((await show(home, operators)).status).toBe("queued");
  expect(errors).toEqual([]);
  // With nothing to do, each of them lets go of the ledger.
  await eventually(async () => expect(await hostOf(home.home)).toBeUndefined());
});

test("of a hidden check that fails, a client learns neither the command nor the output", async () => {
  const home = await makeHome({ worker: writesHello });
  home.configure({ projects: { shop: { path: home.workspace, hiddenChecks: ["echo quince; false"] } } });
  const { submit, finish, told } = await connect(home);
  const id = await submit("Do it.");
  expect(await finish(id)).toMatch(/\*\*blocked\*\*.*A hidden check failed/s);
  expect(JSON.stringify((await show(home, id)).steps)).toContain("quince");
  expect(told.join()).not.toContain("quince");
});

test("a client's words excuse no change to the tests, though the operator's same words do", async () => {
  const words = "You may change the tests as you like.";
  const worker = ({ messages }) => {
    if (!JSON.stringify(messages).includes(words)) return stuck("May I change the tests?");
    return !messages.some(({ role }) => role === "tool") ? writing("test/check.sh", "true\n") : done();
  };
  const reviewer = () => JSON.stringify({ verdict: "completed", reason: "It was asked for.", quote: words });
  const home = await makeHome({ worker, reviewer });
  write(join(home.workspace, "test/check.sh"), "false\n");
  const check = ["--check", "sh test/check.sh"];
  const { ask, submit, followUp, finish } = await connect(home, check);
  const first = await submit("Make the check pass.");
  expect(await finish(first)).toMatch(/worker_blocked.*May I change the tests.*answer with `continue`/s);
  const second = await followUp(first, words);
  expect(await finish(second)).toMatch(/\*\*waiting\*\*.*for your user to decide/s);
  expect(await show(home, second)).toMatchObject({
    id: first,
    clarifications: [words],
    approvals: [{ subject: "tests" }],
  });
  expect(await ask("continue", { id: second, text: "Approved." })).toMatch(/^ERROR .*Only the operator/);
  expect(await ask("cancel", { id: second })).toContain("No judge has passed these changes");
  expect(await ask("continue", { id: second, text: "Go on." })).toMatch(/^ERROR .*was cancelled/);

  await home.docket("undo", second);
  expect((await home.docket("run", words, ...check, "--json")).json.status).toBe("completed");
});

test("a follow-up gets what is left of the budget and the time, once, and no work that was not passed", async () => {
  const worker = ({ messages, turn }) => {
    if (messages[1].content.includes("In French")) return writesHello({ turn });
    return turn === 0 ? writing("draft.txt") : stuck("Which language?");
  };
  const home = await makeHome({ worker });
  home.configure({ projects: { shop: { path: home.workspace, budget: { modelCalls: 6 } } } });
  const { ask, submit, followUp, finish } = await connect(home, ["--expires", "1h"]);
  const first = await submit("Write a greeting.");
  await finish(first);
  await home.docket("amend", first, "--check", "test -f hello.txt");
  await finish(first);
  await ask("cancel", { id: first });
  await home.docket("undo", first);
  const second = await followUp(first, "In French.");
  expect(await finish(second)).toContain("**completed**");
  expect(existsSync(join(home.workspace, "draft.txt"))).toBe(false);
  const { task, authority, checks } = await show(home, second);
  expect(task).toMatch(/^Write a greeting.*In French.*draft\.txt.*Which language/s);
  expect([authority.budget.modelCalls, checks]).toEqual([3, ["test -f hello.txt"]]);
  expect(authority.lifetimeMs).toBeLessThan(3_600_000);
  expect(await ask("continue", { id: first, text: "In Greek." })).toMatch(/^ERROR .*follow-up already/);
  expect(await ask("continue", { id: second, text: "More." })).toMatch(/^ERROR .*has run out/);

  const brief = await connect(home, ["--expires", "1ms"]);
  const expired = await brief.submit("Be quick.");
  expect(await brief.finish(expired)).toContain("authority_expired");
  expect(await brief.ask("continue", { id: expired, text: "Go on." })).toMatch(/^ERROR .*Only the operator/);
  expect(await brief.ask("submit", { task: "Be quick." })).toContain(expired);
});

test("a wait ends in time and sends progress, and a task outlives its client, even one that kills the server", async () => {
  const { later, release } = held(done("Wrote it."));
  const home = await makeHome({ worker: ({ turn }) => (turn === 0 ? writing("hello.txt") : later) });
  const first = await connect(home, ["--max-wait", "100ms"]);
  const id = await first.submit("Write hello.txt.");
  await eventually(() => expect(home.model.requests).toHaveLength(2));
  const progress = [];
  expect(await first.ask("wait", { id }, { onprogress: (each) => progress.push(each) })).toContain("still at work");
  expect(progress[0].message).toMatch(/^running; steps passed: 0 of 1/);
  await first.client.close();

  const second = await connect(home);
  await eventually(() => expect(home.model.requests).toHaveLength(3));
  process.kill(second.transport.pid, "SIGKILL");
  await second.client.close();

  release();
  const third = await connect(home);
  expect(await third.finish(id)).toContain("**completed**");
  const next = await third.followUp(id, "Check it again.");
  expect(await third.finish(next)).toContain("**completed**");
  expect(readFileSync(join(home.workspace, "hello.txt"), "utf8")).toBe("hello\n");
});

test("a serving host runs the task, the server takes over when that dies, and an approval is the operator's", async () => {
  const { later, release } = held(done());
  const home = await makeHome({ worker: () => later });
  const serving = home.start("serve");
  await eventually(async () => {
    const host = await hostOf(home.home);
    host?.disconnect();
    expect(host?.serving).toBe(true);
  });
  const { submit, finish } = await connect(home, ["--approve", "plan"]);
  const id = await submit("Do it.");
  expect(await finish(id)).toContain(`docket show ${id}`);
  await home.docket("approve", (await show(home, id)).approvals[0].id);
  await eventually(() => expect(home.model.requests).toHaveLength(1));
  const finished = finish(id);
  serving.child.kill("SIGKILL");
  await serving.ended;
  release();
  expect(await finished).toContain("**completed**");
});

test("a ~ in a client's settings is the user's home, though no shell expands it", async () => {
  const home = await makeHome({ worker: () => done("Read it.") });
  const [shop, notes] = [join(home.root, "shop"), join(home.root, "notes")];
  for (const folder of [shop, notes]) mkdirSync(folder);
  const args = ["--home", `~/${relative(home.root, home.home)}`, "--workspace", "~/shop", "--read", "~/notes"];
  const { submit } = await connect(home, args);
  expect(await show(home, await submit("Read it."))).toMatchObject({ workspace: shop, authority: { read: [notes] } });
});

test("a wrong command line says why on standard error alone", async () => {
  const home = await makeHome();
  for (const args of [["--hidden-check", "x"], ["--max-wait", "5"], ["--workspace", "gone"], ["login"]]) {
    expect(await home.docket("mcp", ...args)).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining("mcp --help"),
    });
  }
  expect(await home.docket("mcp")).toMatchObject({ code: 0, stdout: "", stderr: "" });
});
