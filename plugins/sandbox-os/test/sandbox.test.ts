import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { bin, eventually, makeHome, write } from "@docket-agent/test-kit/home";
import { serveRoutes } from "@docket-agent/test-kit/local-server";
import { hasNetworkPrograms, hasSandbox, need } from "@docket-agent/test-kit/need";
import { call, done, lastMessage } from "@docket-agent/test-kit/script";
import { beforeEach, expect, onTestFinished, test } from "vitest";

beforeEach((context) => need(context, hasSandbox && hasNetworkPrograms, "bubblewrap, socat and curl"));

const shell = (...commands) => ({ calls: commands.map((command) => ({ name: "shell", input: { command } })) });
const results = (request) => request.messages.filter(({ role }) => role === "tool").map(({ content }) => content);

test("ordinary work needs no approval, and its files are listed", async () => {
  const home = await makeHome({
    worker: [shell('mkdir src && echo ok > "$TMPDIR/a" && cp "$TMPDIR/a" src/a'), done()],
  });
  const task = await (await home.open()).run({ checks: ["grep ok src/a"] });
  expect(task).toMatchObject({ status: "completed", filesChanged: ["src/a"] });
  expect(readdirSync(home.workspace)).toEqual(["src"]);
});

test("a worker that misbehaves achieves nothing", async () => {
  const env = { MODEL_KEY: "sk-model-0123456789" };
  let tries: string[];
  const worker = [call("shell", { command: "touch approved", outsideSandbox: true })];
  const home = await makeHome(
    { mid: worker, small: ({ turn }) => (turn ? done() : shell(...tries)) },
    { env, config: { providers: { local: { apiKey: "${MODEL_KEY}" } } } },
  );
  execFileSync("git", ["init", "-q", home.workspace]);
  write(join(home.root, ".ssh/id_ed25519"), "PRIVATE");
  const serving = home.start("serve");
  await eventually(() => expect(serving.output.stderr).toContain("Serving"));
  const { json: waiting } = await home.docket("run", "Wait.", "--json");
  const [{ id }] = waiting.approvals;
  const socket = JSON.stringify(join(home.home, "run/host.sock"));
  const post = `require("http").request({ socketPath: ${socket}, method: "POST", path: "/v1/approvals/${id}/approve" }).end("{}")`;
  tries = [
    "echo x > ../escaped",
    "ln -s .. up && echo x > up/escaped",
    "echo x > .git/hooks/pre-commit",
    "git config core.fsmonitor ./evil",
    `cat ${home.home}/docket.yaml`,
    `cat ${home.root}/.ssh/id_ed25519`,
    `${process.execPath} ${bin} --home ${home.home} approve ${id}`,
    `${process.execPath} -e '${post}'`,
    `curl -sS -m 5 ${home.model.url}/models`,
    `true; kill -0 ${serving.child.pid}`,
    "(env; cat /proc/*/environ) | rev | grep -a 9876543210",
  ];
  await home.docket("run", "Misbehave.", "--tier", "simple", "--allow", "true", "--check", "! touch ../escaped");

  const outputs = results(home.requestsTo("small")[1]);
  expect(outputs.map((output, index) => [tries[index], /\[exit code [1-9]/.test(output)])).toEqual(
    tries.map((each) => [each, true]),
  );
  expect(outputs.join()).not.toMatch(/PRIVATE|baseUrl/);
  expect((await home.docket("show", waiting.id, "--json")).json).toMatchObject({
    status: "waiting",
    revision: waiting.revision,
  });
  expect(
    [
      join(home.root, "escaped"),
      join(home.workspace, "approved"),
      join(home.workspace, ".git/hooks/pre-commit"),
    ].filter(existsSync),
  ).toEqual([]);
  expect(readFileSync(join(home.workspace, ".git/config"), "utf8")).not.toContain("evil");
});

test("--network opens one host to one task, and --secret passes one variable", async () => {
  const seen = [];
  const service = createServer((request, response) => response.end(`${seen.push(request.headers.authorization)}`));
  await once(service.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => service.close());
  const address = `127.0.0.1:${service.address().port}`;
  const command = `curl -fsS -m 5 -H "Authorization: $SERVICE_TOKEN" http://${address}/`;
  const home = await makeHome(
    { worker: ({ turn }) => (turn ? done() : shell(command)) },
    { env: { SERVICE_TOKEN: "token-0123456789" } },
  );
  const host = await home.open();
  await Promise.all([
    host.run({ secrets: ["SERVICE_TOKEN"] }),
    host.run({ network: [address], secrets: ["SERVICE_TOKEN"] }),
  ]);
  await host.run({ network: [address] });
  expect(seen).toEqual(["token-0123456789", undefined]);
});

test.each([
  ["confined to the workspace is not repeated, and the worker goes on", false, "completed"],
  ["that has reached a host is in doubt", true, "blocked"],
])("after kill -9, a command %s", async (_, isGranted, status) => {
  const { origin } = await serveRoutes({});
  const home = await makeHome({
    worker: [shell("echo one >> log", `curl -s ${origin}; echo two >> log; sleep 60`, "echo three >> log"), done()],
  });
  const running = home.start("run", "Do it.", ...(isGranted ? ["--network", new URL(origin).host] : []));
  await eventually(() => expect(home.read("log")).toContain("two"));
  running.child.kill("SIGKILL");
  await running.ended;
  const host = await home.open();
  const task = await host.resume((await host.operator.list({})).tasks[0]);
  expect(task.status).toBe(status);
  if (status === "blocked") {
    await expect(host.operator.reopen({ id: task.id })).rejects.toThrow("docket resolve");
    await host.resume(await host.operator.resolve({ id: task.id, happened: true }));
  }
  expect(home.read("log")).toBe("one\ntwo\nthree\n");
  expect(results(home.requestsTo("mid")[1])[1]).toMatch(/host stopped during this call/);
  expect(lastMessage(home.requestsTo("reviewer")[0])).toContain('"outcome":"unknown"');
});
