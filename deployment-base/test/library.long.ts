import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { connect, mcpServer } from "@docket-agent/test-kit/command";
import { eventually, makeHome, write } from "@docket-agent/test-kit/home";
import { call, done, held } from "@docket-agent/test-kit/script";
import { expect, onTestFinished, test } from "vitest";

const library = new URL("../dist/bundle/library.cjs", import.meta.url).href;
const documented = /```ts\n(.*?)```/s.exec(readFileSync(new URL("../../docs/library.md", import.meta.url), "utf8"))[1];
const writesHello = call("write_file", { path: "hello.txt", content: "hello\n" });

/** Resolves once the program has ended by itself, which it does only if nothing is left open. */
function runProgram({ root, home, workspace }, text) {
  write(join(workspace, "package.json"), JSON.stringify({ scripts: { test: "grep -q hello hello.txt" } }));
  const file = write(join(root, "program.mjs"), text.replace('"docket"', JSON.stringify(library)));
  const env = { PATH: process.env.PATH, HOME: root, DOCKET_HOME: home };
  const running = promisify(execFile)(process.execPath, [file], { cwd: workspace, env });
  onTestFinished(() => void running.child.kill("SIGKILL"));
  return running;
}

async function serve(home) {
  const serving = home.start("serve");
  await eventually(async () => {
    const host = await connect(home.home);
    host?.disconnect();
    expect(host?.serving).toBe(true);
  });
  return serving;
}

test("the ten documented lines run a task, and the program then ends, with its tool server", async () => {
  const servers = { s: { command: process.execPath, args: [mcpServer, "notes"] } };
  const home = await makeHome({ worker: [writesHello, done()] }, { config: { plugins: { "tools-mcp": { servers } } } });
  expect(documented.trim().split("\n")).toHaveLength(10);
  expect(await runProgram(home, documented)).toEqual({
    stdout: expect.stringMatching(/^submitted\n.*\ntool_returned\n.*\ncompleted\n$/s),
    stderr: "",
  });
});

test("they run on a serving host, and take its place when it dies, with no event lost or repeated", async () => {
  const { later, release } = held(done());
  const home = await makeHome({ worker: ({ turn }) => (turn === 0 ? writesHello : later) });
  const serving = await serve(home);
  const running = runProgram(home, documented);
  await eventually(() => expect(home.model.requests).toHaveLength(2));
  serving.child.kill("SIGKILL");
  await serving.ended;
  release();
  const printed = (await running).stdout.trim().split("\n");
  expect(printed.pop()).toBe("completed");
  const host = await home.open();
  const [task] = (await host.operator.list({})).tasks;
  expect(printed).toEqual((await host.events(task)).map(({ type }) => type));
});

test.for([false, true])("errors have codes, and a task outlives close (serving: %s)", async (isServing) => {
  const home = await makeHome();
  if (isServing) await serve(home);
  const { stdout } = await runProgram(
    home,
    `import { openDocket } from "docket";
    const codeOf = (promise) => promise.then(() => "no error", ({ code }) => code);
    const first = await openDocket();
    const said = [await codeOf(openDocket({ home: "nowhere" })), await codeOf(first.run({ task: "Do it.", check: "x" }))];
    const run = await first.run({ task: "Do it.", approve: "plan" }, { origin: "web" });
    const { status, origin, approvals } = await run.result();
    await first.operator.approve({ id: approvals[0].id });
    await Promise.all([first.close(), first.close()]);
    said.push(status, origin, await codeOf(run.result()), process.listenerCount("SIGINT"));
    const second = await openDocket();
    said.push((await (await second.resume(run.id)).result()).status);
    await second.close();
    console.log(said.join());`,
  );
  expect(stdout).toBe("config_invalid,input_invalid,waiting,web,host_gone,0,completed\n");
});

test("a path that starts with ~ is in the user's home, as in a task file", async () => {
  const home = await makeHome();
  const [shop, notes] = ["shop/a.txt", "notes.txt"].map((name) => write(join(home.root, name), "A"));
  const program = `import { openDocket } from "docket";
    const docket = await openDocket();
    const run = await docket.run({ task: "Look.", workspace: "~/shop", read: ["~/notes.txt"] });
    console.log(JSON.stringify(await run.result()));
    await docket.close();`;
  const task = JSON.parse((await runProgram(home, program)).stdout);
  expect([task.workspace, task.authority.read]).toEqual([dirname(shop), [notes]]);
});
