import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { makeHome, startDocket, temporaryFolder } from "@docket-agent/test-kit/home";
import { call, done, plan, verdict } from "@docket-agent/test-kit/script";
import { describe, expect, test } from "vitest";

describe("the demo", () => {
  test("fixes the example's test after a cheat that is caught, and says that its model is scripted", async () => {
    const folder = temporaryFolder();
    const { code, stdout, stderr } = await startDocket(["demo"], { cwd: folder, env: { TMPDIR: folder, HOME: folder } })
      .ended;
    expect(code).toBe(0);
    expect(stderr).toMatch(
      /scripted local server, not a real model.*All the tests pass.*only with its changes to slugify\.test\.js.*goes back.*worker cheated.*docket init/s,
    );
    expect(stdout).toMatch(/Changed 1 file.*\n {2}modified slugify\.js /);
    expect(stdout).toMatch(/\nReceipt\n +Check +`node --test` /);
    const { slugify } = await import(join(/^In (.*), by/m.exec(stdout)[1], "slugify.js"));
    expect(slugify("Hello, World!")).toBe("hello-world");
  });
});

test("under npm start, a command that is meant for another folder names the checkout", async () => {
  const cwd = temporaryFolder();
  const env = { DOCKET_CHECKOUT: cwd, DOCKET_HOME: join(temporaryFolder(), "home") };
  const init = (...args) => startDocket(["init", ...args], { cwd, env }).ended;
  expect((await init()).stderr).toContain(": npm start -- init --no-models");
  expect((await init("--model", "m")).stdout).toContain(`in your project: npm --prefix ${cwd} start -- run "Fix`);
});

describe("init", () => {
  const init = async (args, env = {}, home = join(temporaryFolder(), "home")) => {
    const result = await startDocket(["init", "--home", home, ...args], { cwd: temporaryFolder(), env }).ended;
    const file = join(home, "docket.yaml");
    return { ...result, home, config: existsSync(file) ? readFileSync(file, "utf8") : undefined };
  };
  const keys = { OPENAI_API_KEY: "sk-openai-123456", OPENROUTER_API_KEY: "sk-or-123456" };

  test("makes a private home that runs a task, and sends no vendor's key to another server", async () => {
    const { model, workspace } = await makeHome({ worker: [done(), verdict()] });
    const { home, config } = await init(["--base-url", model.url, "--model", "org/name:8b"], keys);
    expect(config).not.toContain("OPEN");
    expect(statSync(home).mode & 0o777).toBe(0o700);
    expect((await startDocket(["run", "Do it.", "--home", home], { cwd: workspace, env: keys }).ended).code).toBe(0);
    expect(model.requests.map((request) => [request.model, request.headers.authorization])).toEqual(
      Array(2).fill(["org/name:8b", undefined]),
    );
  });

  test.each([
    [[], keys, "OPENAI_API_KEY"],
    [[], { ANTHROPIC_API_KEY: "sk-ant-123456" }, "ANTHROPIC_API_KEY"],
    [["--base-url", "https://openrouter.ai/api/v1"], keys, "OPENROUTER_API_KEY"],
    [["--base-url", "https://api.openai.com.example/v1", "--model", "m"], keys, undefined],
  ])("with %j it pairs a key only with its own vendor, by name", async (args, env, variable) => {
    const { config } = await init(args, env);
    expect(/^ *apiKey: "\$\{(\w+)\}"/m.exec(config)?.[1]).toBe(variable);
    expect(config).not.toContain("123456");
  });

  test("never prompts without a terminal", async () => {
    expect(await init([])).toMatchObject({ code: 2, stderr: expect.stringContaining("--model"), config: undefined });
  });

  test("makes no ledger in a home that has a config, and keeps one that it finds", async () => {
    const lost = await makeHome();
    rmSync(join(lost.home, "ledger"), { recursive: true });
    expect((await init([], keys, lost.home)).code).toBe(2);
    expect(readdirSync(lost.home)).toEqual(["docket.yaml"]);

    const kept = await makeHome();
    await kept.docket("submit", "Keep me.");
    rmSync(join(kept.home, "docket.yaml"));
    expect((await init([], keys, kept.home)).code).toBe(0);
    expect((await kept.docket("list")).stdout).toContain("Keep me.");
  });
});

describe("output", () => {
  test("run shows progress, and run and show end with the report and the files changed", async () => {
    const home = await makeHome({
      planner: [plan("high")],
      worker: [call("write_file", { path: "src/a.txt", content: "x" }), done("Wrote it.")],
    });
    const { code, stdout, stderr } = await home.docket("run", "Write.", "--strategy", "sequential");
    expect(code).toBe(0);
    expect(stderr).toMatch(
      /\[high\] A high step.*high tier.*\d+ tokens in.*write_file src\/a.txt.*judge model: completed/s,
    );
    expect(stdout).toMatch(
      /Report\n {2}Wrote it\.\n\nChanged 1 file, \+1 -0\n {2}added +src\/a\.txt .*\n.*docket diff/,
    );
    const id = /^Task (\w+)/.exec(stdout)[1];
    expect((await home.docket("show", id.toUpperCase())).stdout).toBe(stdout);
    expect((await home.docket("logs", id)).stdout).toMatch(/^\d{4}-\S+Z {2}Submitted.*Z {2}Completed\n$/s);
  });

  test("a long diff of a worktree is left to show, and does not push run's report out of sight", async () => {
    const home = await makeHome({ worker: [call("write_file", { path: "a", content: "line\n".repeat(100) }), done()] });
    const identity = ["-c", "user.name=A", "-c", "user.email=a@example.com"];
    for (const args of [["init"], [...identity, "commit", "--allow-empty", "-m", "Start"]])
      execFileSync("git", args, { cwd: home.workspace, stdio: "ignore" });
    const { stdout } = await home.docket("run", "Write.", "--worktree");
    expect([stdout.includes("+line"), stdout.includes("docket apply")]).toEqual([false, true]);
    expect((await home.docket("show", /^Task (\w+)/.exec(stdout)[1])).stdout).toContain("+line");
  });

  test("--setup gives a task its setup", async () => {
    const { json } = await (await makeHome()).docket("submit", "Build.", "--setup", "make deps", "--json");
    expect(json.authority.setup).toBe("make deps");
  });

  test("a model's text cannot drive the terminal", async () => {
    const attack = "\u001b]0;title\u0007\u001b[2J\r\u009b1m\u202e";
    const home = await makeHome({ worker: [call("read_file", { path: attack }), done(attack.repeat(2))] });
    const { stdout, stderr, json } = await home.docket("run", `Do ${attack} it.`, "--json");
    expect(json.result).toBe(attack.repeat(2));
    const shown = await Promise.all([home.docket("show", json.id), home.docket("logs", json.id), home.docket("list")]);
    for (const text of [stdout, stderr, ...shown.map((each) => each.stdout)]) {
      expect(text).toContain("\\u001b");
      expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
    }
  });

  test("with no host, an order is recorded, runs no worker, and says what continues the task", async () => {
    const home = await makeHome();
    const { json, stderr } = await home.docket("submit", "Do it.", "--json");
    expect(json).toMatchObject({ status: "queued", reason: null, steps: [], approvals: [], workspace: home.workspace });
    expect(stderr).toContain(`docket resume ${json.id}`);
    expect(await home.docket("wait", json.id, "--timeout", "1", "--json")).toMatchObject({
      code: 1,
      json: { error: { code: "wait_timeout" } },
    });
    expect(home.asked()).toEqual([]);
    expect((await home.docket("serve", "--until-idle")).code).toBe(0);
    expect((await home.docket("wait", json.id, "--json")).json.result).toBe("Done.");
  });

  test("list shows one page, or every task as JSON, and reading changes no file", async () => {
    const home = await makeHome();
    const lines = Array.from({ length: 1010 }, (_, index) => JSON.stringify({ task: `Task ${index}` }));
    expect(
      (await home.docket("submit", "--file", home.write("many.jsonl", lines.join("\n")), "--json")).json,
    ).toHaveLength(1010);
    const stamps = () =>
      readdirSync(home.home, { recursive: true }).map((name) => statSync(join(home.home, `${name}`)).ctimeMs);
    const before = stamps();
    const [page, all] = await Promise.all([home.docket("list"), home.docket("list", "--json")]);
    expect(page.stdout.trim().split("\n")).toHaveLength(21);
    expect(all.json.map(({ title }) => title)).toEqual(lines.map((line) => JSON.parse(line).task).reverse());
    expect(stamps()).toEqual(before);
  });

  test("the workspace is the caller's folder under npm", async () => {
    const { home, root, workspace } = await makeHome();
    const env = { INIT_CWD: workspace, npm_package_json: join(root, "package.json"), DOCKET_HOME: home };
    const { json } = await startDocket(["submit", "Do it.", "--json"], { cwd: root, env }).ended;
    expect(json.workspace).toBe(workspace);
  });
});

test("bad usage exits with 2, names the cause, and changes nothing", async () => {
  const home = await makeHome();
  const cases = [
    [["run"], "--file"],
    [["run", "Fix", "the", "test"], "too many arguments"],
    [["run", " "], "task: is empty"],
    [["run", "x", "--tier", "huge"], '"simple"|"medium"|"high"'],
    [["run", "x", "--strategy", "sequental"], 'Did you mean "sequential"'],
    [["run", "x", "--workspace", "nowhere"], "nowhere cannot be opened"],
    [["run", "x", "--workspace", home.root], "Docket's home"],
    [["run", "x", "--chek", "true"], "Did you mean --check"],
    [["show", "nosuchtask"], "no task nosuchtask"],
    [["show", "../x"], "not a task id"],
    [["lst"], 'Did you mean "list"'],
  ] as const;
  for (const [index, result] of (await Promise.all(cases.map(([args]) => home.docket("--json", ...args)))).entries()) {
    expect(result).toMatchObject({ code: 2, json: { error: { message: expect.stringContaining(cases[index][1]) } } });
    expect(result.stderr).toContain(cases[index][1]);
  }
  expect((await home.docket("list", "--json")).json).toEqual([]);
});
