import { connect } from "@docket-agent/test-kit/command";
import { eventually, makeHome, writePlugin } from "@docket-agent/test-kit/home";
import { call, done, silence } from "@docket-agent/test-kit/script";
import { describe, expect, test } from "vitest";

const idIn = ({ stderr }) => /^Task (\w+)$/m.exec(stderr)[1];

describe("Ctrl-C", () => {
  test("leaves the task resumable, and says how", async () => {
    const home = await makeHome({ worker: [silence, done()] });
    const running = home.start("run", "Do it.", "--json");
    await eventually(() => expect(home.asked()).toEqual(["mid"]));
    running.child.kill("SIGINT");
    const { code, json, stderr } = await running.ended;
    expect([code, json.status]).toEqual([130, "queued"]);
    expect(stderr).toContain(`docket resume ${json.id}`);
    expect((await home.docket("resume", json.id)).code).toBe(0);
  });

  test("lets a running command finish, and saves its result", async () => {
    const command = "echo started > log; until [ -e go ]; do sleep 0.02; done; echo finished >> log";
    const home = await makeHome({ worker: [call("shell", { command }), done()] });
    const running = home.start("run", "Do it.", "--allow", command);
    await eventually(() => home.read("log"));
    running.child.kill("SIGINT");
    await eventually(() => expect(running.output.stderr).toContain("Stopping"));
    home.write("go", "");
    const { code } = await home.docket("resume", idIn(await running.ended));
    expect([code, home.read("log")]).toEqual([0, "started\nfinished\n"]);
    expect(home.asked()).toEqual(["mid", "mid", "reviewer"]);
  });
});

describe("one running host", () => {
  test("every command works from a second terminal while it serves", async () => {
    const home = await makeHome({ worker: ["Why?\nSTEP-STATUS: blocked", done(), silence] });
    const serving = home.start("serve");
    await eventually(() => expect(serving.output.stderr).toContain("Serving"));

    const { code, json } = await home.docket("run", "Do it.", "--json");
    expect([code, json.reason.code]).toEqual([3, "worker_blocked"]);
    expect((await home.docket("retry", json.id)).stderr).toBe("");
    expect((await home.docket("wait", json.id)).code).toBe(0);

    const { json: hung } = await home.docket("submit", "Hang.", "--json");
    await eventually(() => expect(home.requestsTo("mid")).toHaveLength(3));
    const waiting = home.start("wait", hung.id);
    await home.docket("cancel", hung.id);
    expect((await waiting.ended).code).toBe(1);

    serving.child.kill("SIGTERM");
    expect((await serving.ended).code).toBe(0);
  });

  test("it logs a task's end once, whatever is done with the task afterwards", async () => {
    const home = await makeHome({ worker: [call("write_file", { path: "a", content: "1" }), done()] });
    const serving = home.start("serve");
    await eventually(() => expect(serving.output.stderr).toContain("Serving"));
    const { json } = await home.docket("run", "Do it.", "--json");
    expect((await home.docket("undo", json.id)).stdout).toContain("The undo changed 1 file");
    serving.child.kill("SIGTERM");
    expect((await serving.ended).stderr.match(/task completed/g)).toHaveLength(1);
  });

  test.each(["SIGTERM", "SIGKILL"] as const)("a command that follows a task takes over after %s", async (signal) => {
    const home = await makeHome({ worker: [silence, done()] });
    const serving = home.start("serve");
    await eventually(() => expect(serving.output.stderr).toContain("Serving"));
    const following = home.start("run", "Do it.", "--json");
    await eventually(() => expect(home.asked()).toEqual(["mid"]));
    serving.child.kill(signal);
    expect(await following.ended).toMatchObject({ code: 0, json: { status: "completed" } });
    expect((await home.docket("list", "--json")).json).toHaveLength(1);
  });

  test("a host that starts while another holds the ledger finishes its task once that one exits", async () => {
    const home = await makeHome({ worker: [silence, done()] });
    await home.docket("submit", "Do it.");
    const first = home.start("serve");
    await eventually(() => expect(home.asked()).toEqual(["mid"]));
    const second = home.start("serve", "--until-idle");
    await eventually(() => expect(second.output.stderr).toContain("takes over"));
    first.child.kill("SIGTERM");
    expect((await second.ended).code).toBe(0);
    expect(home.asked()).toEqual(["mid", "mid", "reviewer"]);
  });

  test("SIGTERM ends a command that outlasts the drain, and its effect is then in doubt", async () => {
    const command = "echo started > log; sleep 60";
    const worker = [call("shell", { command, outsideSandbox: true })];
    const home = await makeHome({ worker }, { config: { dispatcher: { drainTimeout: "50ms" } } });
    const { json } = await home.docket("submit", "Do it.", "--allow-outside", command, "--json");
    const serving = home.start("serve");
    await eventually(() => home.read("log"));
    serving.child.kill("SIGTERM");
    expect((await serving.ended).code).toBe(0);
    expect((await home.docket("show", json.id, "--json")).json.reason.code).toBe("effect_in_doubt");
  });

  test("a follower goes on when another leaves", async () => {
    const home = await makeHome({ worker: [silence, done()] });
    const running = home.start("run", "Do it.");
    await eventually(() => expect(home.asked()).toEqual(["mid"]));
    const { operator } = await connect(home.home);
    await operator.attend({ id: (await operator.list({})).tasks[0].id, waiting: false });
    expect((await running.ended).code).toBe(0);
  });

  test("a host that waits only for another follower's call still stops on a signal", async () => {
    let finish: () => void;
    const home = await makeHome({
      mid: () => new Promise((resolve) => (finish = () => resolve(done()))),
      small: [silence],
    });
    const running = home.start("run", "Do it.");
    await eventually(() => expect(home.asked()).toEqual(["mid"]));
    const { operator } = await connect(home.home);
    const [{ id }] = await operator.submit({ tasks: [{ task: "Slow.", tier: "simple", workspace: home.workspace }] });
    await operator.attend({ id, waiting: true });
    await eventually(() => expect(home.asked()).toContain("small"));
    finish();
    await eventually(() => expect(running.output.stdout).toContain("is completed"));
    running.child.kill("SIGINT");
    expect((await running.ended).code).toBe(0);
  });

  test("runs that start together all finish, each once, and say that they share a workspace", async () => {
    const waiting = [];
    const worker = () =>
      new Promise((resolve) => {
        if (waiting.push(resolve) >= 3) for (const each of waiting) each(done());
      });
    const home = await makeHome({ worker });
    const ended = await Promise.all([1, 2, 3].map((number) => home.docket("run", `Task ${number}.`)));
    expect(ended.map(({ code }) => code)).toEqual([0, 0, 0]);
    expect(home.asked()).toHaveLength(6);
    expect(ended.map(({ stderr }) => stderr).join()).toContain(`share the workspace ${home.workspace}`);
  });
});

test("--plugin loads a folder, and is refused when another host would run the task", async () => {
  const decide = `({ steps: [step] }) =>
    !step ? [{ type: "plan", steps: [{ task: "All.", tier: "simple", reason: "", evidence: "Done." }] }]
    : step.status === "pending" ? [{ type: "start", step: 1, tier: "simple" }]
    : step.status === "completed" ? [{ type: "finish" }] : []`;
  const setup = `host.hooks.strategies.tap("solo", (add) => add({ id: "solo", version: 1, decide: ${decide} }));`;
  const solo = () => writePlugin("solo", { strategies: ["solo"] }, setup);
  const home = await makeHome();
  const run = () => home.docket("run", "Go.", "--strategy", "solo", "--plugin", solo(), "--json");
  expect((await run()).json).toMatchObject({ status: "completed", strategy: "solo@1" });
  const host = await home.open(solo());
  await host.listen();
  expect(await run()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--plugin cannot load a plugin into it"),
  });
  expect((await host.operator.list({})).tasks).toHaveLength(1);
});

test("--secret grants a variable, and a task that a key names is found again in a compacted ledger", async () => {
  const home = await makeHome({}, { env: { DEPLOY_TOKEN: "deploy-0123456789" } });
  const { json } = await home.docket("submit", "Do it.", "--secret", "DEPLOY_TOKEN", "--key", "nightly", "--json");
  const first = await home.open();
  expect(await first.resume(json)).toMatchObject({ status: "completed", authority: { secrets: ["DEPLOY_TOKEN"] } });
  await first.operator.compact();
  await first.close();
  const again = await (await home.open()).run({ key: "nightly", secrets: ["DEPLOY_TOKEN"] });
  expect([again.id, home.asked()]).toEqual([json.id, ["mid", "reviewer"]]);
});
