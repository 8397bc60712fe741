import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { conformanceCases } from "@docket-agent/core/testing";
import { distribution } from "@docket-agent/test-kit/command";
import { makeHome, write, writePlugin } from "@docket-agent/test-kit/home";
import { expect, test } from "vitest";
import { docketTarball, smallCore, tarballOf } from "./support/tarballs.js";

const inCheckout = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

/** The slow kits run in these plugins' own tests. `npm run compat` runs them from the packages. */
const testedAtHome = ["ledger-file", "ledger-postgres", "strategy-parallel", "strategy-runbook"];
const others = distribution.plugins().filter((folder) => !testedAtHome.includes(basename(folder)));

test.for(others.map((folder) => [basename(folder), folder]))("%s passes its kits", async ([, folder]) => {
  const cases = await conformanceCases(folder);
  const faults = [];
  for (const { name, run } of cases) {
    // A bundled plugin must give each kit its hooks.
    const skip = (reason) => reason.includes("./conformance") && faults.push(`${name}: ${reason}`);
    await run({ skip }).catch(({ message }) => faults.push(`${name}: ${message}`));
  }
  expect(cases[0].name).toBe("loads and sets up as declared");
  expect(faults).toEqual([]);
});

/** Writes a package with `plugin new`, puts the examples of a page of the manual in it, and builds it. */
async function newPlugin(home, name, kind, page) {
  const { folder } = (await home.docket("plugin", "new", name, "--kind", kind, "--json")).json;
  const examples = page ? [...readFileSync(inCheckout(page), "utf8").matchAll(/```ts\n\/\/ (\S+)\n(.*?)```/gs)] : [];
  for (const [, file, source] of examples) write(join(folder, file), source);
  // In place of `npm install`, which needs a registry.
  const installed = {
    "@docket-agent/core": "core",
    "@types/node": "node_modules/@types/node",
    zod: "core/node_modules/zod",
  };
  for (const [name, from] of Object.entries(installed)) {
    const link = join(folder, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(inCheckout(from), link);
  }
  execFileSync(inCheckout("node_modules/.bin/tsc"), { cwd: folder, stdio: "inherit" });
  return { folder, examples: examples.map(([, file]) => file) };
}

const passedIn = ({ json }) => json.cases.flatMap(({ name, ok }) => (ok ? name : []));

test("the guide's strategy compiles in a new package, passes the kit, and runs a task", async () => {
  const home = await makeHome({ planner: ["High\n"] });
  const { folder, examples } = await newPlugin(home, "triage", "strategy", "docs/contributors/writing-plugins.md");
  expect(examples).toEqual(["src/index.ts", "src/conformance.ts"]);
  const { devDependencies } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const vendored = ["core", "compat"].map((name) => devDependencies[`@docket-agent/${name}`].replace("file:", ""));
  expect([...vendored, ".github/workflows/ci.yml"].filter((file) => !existsSync(join(folder, file)))).toEqual([]);

  const [tested, ran] = await Promise.all([
    home.docket("plugin", "test", "triage", "--json"),
    home.docket("run", "Go.", "--plugin", "triage", "--strategy", "triage", "--json"),
  ]);
  expect(tested).toMatchObject({ code: 0, json: { ok: true } });
  expect(passedIn(tested)).toContain("strategy triage: survives every crash when the answer is no tier");
  expect(ran.json).toMatchObject({ status: "completed", steps: [{ tier: "high", model: "local/large" }] });
});

test("the guide's worker compiles in a new package, and passes the kit", async () => {
  const home = await makeHome();
  const { examples } = await newPlugin(home, "formatter", "worker", "docs/contributors/writing-workers.md");
  expect(examples).toEqual(["src/index.ts"]);
  const tested = await home.docket("plugin", "test", "formatter", "--json");
  expect(tested).toMatchObject({ code: 0, json: { ok: true } });
  expect(passedIn(tested)).toContain(
    "worker formatter: survives every crash when it gives up, and the operator retries",
  );
});

test("a new worker, provider and tool each pass their kit, and run a task together", async () => {
  const whole = (message) => (response) =>
    response.end(JSON.stringify({ choices: [{ message, finish_reason: "stop" }] }));
  const call = { id: "1", function: { name: "add-line", arguments: '{"path":"log.txt","line":"Hello."}' } };
  const home = await makeHome({ mid: [whole({ tool_calls: [call] }), whole({ content: "Added." })] });
  const kinds = { "my-loop": "worker", "my-api": "provider", "add-line": "tool" };
  for (const [name, kind] of Object.entries(kinds)) {
    await newPlugin(home, name, kind);
    const tested = await home.docket("plugin", "test", name, "--json");
    expect(tested).toMatchObject({ code: 0, json: { ok: true } });
    expect(passedIn(tested).filter((each) => each.startsWith(`${kind} ${name}: `)).length).toBeGreaterThan(7);
  }

  home.configure({
    providers: { mine: { type: "my-api", baseUrl: home.model.url } },
    roles: { medium: { worker: "my-loop", model: "mine/mid" } },
  });
  const plugins = Object.keys(kinds).flatMap((name) => ["--plugin", name]);
  const ran = await home.docket("run", "Go.", "--tier", "medium", ...plugins, "--json");
  expect(ran.json).toMatchObject({ status: "completed", result: "Added.", filesChanged: ["log.txt"] });
  expect(ran.json.releases).toContain("my-loop@0.1.0");
  expect(home.read("log.txt")).toBe("Hello.\n");
});

test("plugin new refuses a name that a tool cannot have", async () => {
  const { code, stderr } = await (await makeHome()).docket("plugin", "new", "add.line", "--kind", "tool");
  expect([code, stderr]).toEqual([2, expect.stringContaining('Model servers refuse a tool named "add.line"')]);
});

test("a tool and a provider with no hooks still pass, and their cases read skipped wherever they run", async () => {
  const home = await makeHome();
  const tool = '{ name: "old", description: "", input: {}, parameters: {}, access() {}, run() {} }';
  const provider = '{ id: "old", options: { safeParse() {} }, create() {} }';
  const folder = writePlugin(
    "old",
    { tools: ["old"], providers: ["old"] },
    `host.hooks.tools.tap("old", (add) => add(${tool})); host.hooks.providers.tap("old", (add) => add(${provider}));`,
  );
  const [text, { code, json }] = await Promise.all([
    home.docket("plugin", "test", folder),
    home.docket("plugin", "test", folder, "--json"),
  ]);
  const [loads, ...rest] = json.cases;
  expect([code, json.ok, loads.ok, text.code]).toEqual([0, true, true, 0]);
  expect(rest).toMatchObject(
    rest.map(() => ({ ok: null, failure: null, skipped: expect.stringContaining("./conformance") })),
  );
  expect(text.stderr.match(/^ok /gm)).toHaveLength(1);
  expect(text.stderr).toMatch(/^skipped tool old: .*\n +The kit needs calls to try. Give tools.old.samples/m);
  expect(text.stdout).toContain(`1 of 1 case passed, and ${rest.length} skipped.`);

  const file = "test/conformance.test.js";
  write(join(folder, file), readFileSync(inCheckout(`deployment-base/cli/templates/common/${file}`), "utf8"));
  mkdirSync(join(folder, "node_modules/@docket-agent"), { recursive: true });
  symlinkSync(inCheckout("core"), join(folder, "node_modules/@docket-agent/core"));
  const tap = execFileSync(process.execPath, ["--test", "--test-reporter=tap", file], {
    cwd: folder,
    encoding: "utf8",
  });
  expect(tap).toMatch(new RegExp(`^# pass 1$.*^# skipped ${rest.length}$`, "ms"));
});

test("plugin test exits 1 on a failure, keeps its JSON clean, and prints a replay that fails the same way", async () => {
  const home = await makeHome();
  const folder = writePlugin(
    "forgetful",
    { strategies: ["forgetful"] },
    `console.log("Noise."); let planned = false;
    host.hooks.strategies.tap("forgetful", (add) => add({ id: "forgetful", version: 1, decide({ steps: [step] }) {
      if (planned) return step.status === "pending" ? [{ type: "start", step: 1, tier: "simple" }] : step.status === "completed" ? [{ type: "finish" }] : [];
      planned = true;
      return [{ type: "plan", steps: [{ task: "All.", tier: "simple", reason: "", evidence: "Done." }] }];
    } }));`,
  );
  const first = await home.docket("plugin", "test", folder, "--case", "ALL GOES WELL", "--json");
  expect(first).toMatchObject({ code: 1, json: { ok: false, cases: [{ ok: false }] } });
  const [, replay] = /Replay: docket (.*)/.exec(first.json.cases[0].failure);
  const words = replay.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ""));
  expect((await home.docket(...words, "--json")).json).toEqual(first.json);
});

test("a store that gives the kit no way to damage it does not pass", async () => {
  const driver = '{ id: "shy", options: { safeParse() {} }, create() {}, open() {} }';
  const cases = await conformanceCases(
    writePlugin("shy", { ledgerStores: ["shy"] }, `host.hooks.ledgerStores.tap("shy", (add) => add(${driver}));`),
  );
  await expect(cases[1].run()).rejects.toThrow("Give ledgerStores.shy in ./conformance");
});

test("plugin test --core runs each given core's own kit, from a tarball of core or of Docket", async () => {
  const home = await makeHome();
  const folder = writePlugin("mine", {}, "", { peerDependencies: { "@docket-agent/core": "^0.1.0" } });
  const current = tarballOf("core.tgz", smallCore("0.1.0", "async () => {}", 'async ({ skip }) => skip("No hooks.")'));
  const stricter = docketTarball("0.1.1", {
    core: smallCore("0.1.7", 'async () => { throw new Error("A new rule."); }'),
  });
  const future = tarballOf("future.tgz", smallCore("0.2.0"));
  const onCores = (...cores) =>
    home.docket("plugin", "test", folder, ...cores.flatMap((core) => ["--core", core]), "--json");
  const [all, none] = await Promise.all([onCores(current, stricter, future), onCores(future)]);
  expect(all.code).toBe(1);
  expect(all.json.cores).toMatchObject([
    { tarball: "core.tgz", outcome: "pass", detail: "1 case, 1 skipped, no types" },
    { tarball: "docket-0.1.1.tgz", outcome: "fail", stage: "kit", detail: expect.stringContaining("A new rule.") },
    { tarball: "future.tgz", outcome: "out of range" },
  ]);
  expect(none).toMatchObject({ code: 1, json: { ok: false, cores: [{ outcome: "out of range" }] } });
});
