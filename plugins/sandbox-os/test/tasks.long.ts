import { execSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { eventually, makeHome, write } from "@docket-agent/test-kit/home";
import { hasNetworkPrograms, hasSandbox, need } from "@docket-agent/test-kit/need";
import { call, done, step, stuck } from "@docket-agent/test-kit/script";
import { beforeEach, expect, onTestFinished, test } from "vitest";

beforeEach((context) =>
  need(context, hasSandbox && hasNetworkPrograms && process.platform === "linux", "bubblewrap, socat and curl"),
);

const shell = (command, more = {}) => call("shell", { command, ...more });
const results = (home) =>
  home
    .requestsTo("mid")
    .at(-1)
    .messages.filter(({ role }) => role === "tool")
    .map(({ content }) => content);
const kept = (home) => (existsSync(join(home.home, "sandbox")) ? readdirSync(join(home.home, "sandbox")) : []);
const get = (port) => `curl -fsS http://localhost:${port}/`;

/** A server that counts its requests, and can be found among the machine's processes. */
function server(port) {
  const word = `served-${randomInt(1e12)}`;
  const script = `let n = 0; require("http").createServer((q, r) => { if (q.url === "/die") process.exit(1); console.log("hit", ++n); r.end("n" + n); }).listen(${port})`;
  const isRunning = () =>
    readdirSync("/proc").some((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(word);
      } catch {
        return false;
      }
    });
  return { command: `${process.execPath} -e '${script}' ${word}`, port, isRunning };
}

test("services serve the worker and the checks, come back after a crash or a wait, and end with the task", async () => {
  const [{ isRunning, ...web }, own] = [server(3000), server(3001)];
  const home = await makeHome({
    worker: [
      shell(own.command, { service: "own", port: 3001 }),
      shell(`${get(3000)}; ${get(3000)}; ${get(3001)}; echo kept > /tmp/note`),
      call("shell", { service: "web" }),
      shell("true", { service: "web" }),
      shell(`${get(3000)}die; while (: </dev/tcp/127.0.0.1/3000) 2>/dev/null; do sleep 0.01; done`),
      shell(get(3000)),
      shell("true", { outsideSandbox: true }),
      done(),
    ],
  });
  const host = await home.open();
  const waiting = await host.run({
    services: { web },
    checks: [`${get(3000)} && ${get(3001)} && grep kept /tmp/note`],
  });
  expect(waiting.status).toBe("waiting");
  await eventually(() => expect([isRunning(), own.isRunning()]).toEqual([false, false]));
  const passing = await host.resume(await host.operator.approve(waiting.approvals[0]));
  // The check needs what the worker left, so its pass is the operator's to give.
  expect(passing.steps[0].verdicts[0].checks).toMatchObject([{ now: "passed" }]);
  expect(passing.approvals).toMatchObject([{ subject: "tests", action: expect.stringContaining("a service") }]);
  expect((await host.resume(await host.operator.approve(passing.approvals[0]))).status).toBe("completed");
  const [started, used, output, replaced, , again] = results(home);
  expect([started, used, output, again]).toEqual([
    "[no output]\n[service own is running on localhost:3001]",
    "n1n2n1\n[exit code 0]",
    "hit 1\nhit 2\n[service web is running on localhost:3000]",
    "n1\n[exit code 0]",
  ]);
  expect(replaced).toContain("Refused");
  await eventually(() => expect([isRunning(), own.isRunning(), kept(home)]).toEqual([false, false, []]));
});

test("a service that fails to start says so with its output, and no check passes without it", async () => {
  const home = await makeHome({ worker: [shell("echo ran"), done(), stuck()] });
  const task = await (await home.open()).run({
    services: { db: { command: "echo no disk; exit 3", port: 5000 } },
    checks: ["true"],
  });
  expect(results(home)[0]).toBe(
    "[The service db failed to start: exit code 3. Its output:\nno disk\n]\nran\n[exit code 0]",
  );
  expect(task.status).toBe("blocked");
  expect(JSON.stringify(home.requestsTo("mid").at(-1))).toContain("not run, since the service db failed to start");
});

test("services end with a host that is killed, and the next host collects what a cancelled task kept", async () => {
  const web = server(3000);
  const home = await makeHome({
    worker: [shell(web.command, { service: "web", port: 3000 }), shell("touch up; sleep 60")],
  });
  const running = home.start("run", "Do it.");
  await eventually(() => expect(existsSync(join(home.workspace, "up"))).toBe(true));
  expect(web.isRunning()).toBe(true);
  running.child.kill("SIGKILL");
  await running.ended;
  await eventually(() => expect(web.isRunning()).toBe(false));
  expect(kept(home)).toHaveLength(1);
  await home.docket("cancel", (await home.docket("list", "--json")).json[0].id);
  await home.open();
  await eventually(() => expect(kept(home)).toEqual([]));
});

test("a denied host is granted by an approval, to the later commands and checks too", async () => {
  const service = createServer((_, response) => response.end("hello"));
  await once(service.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void service.close());
  const { port } = service.address();
  const home = await makeHome({
    worker: [shell(get(port)), shell(get(port), { network: [`localhost:${port}`] }), shell(get(port)), done()],
  });
  const host = await home.open();
  const { approvals } = await host.run({ checks: [get(port)] });
  expect(approvals[0].why).toContain(`localhost:${port}`);
  expect((await host.resume(await host.operator.approve({ id: approvals[0].id }))).status).toBe("completed");
  expect(results(home)).toEqual([
    expect.stringContaining(`network: ["localhost:${port}"]`),
    "hello\n[exit code 0]",
    "hello\n[exit code 0]",
  ]);
});

test("a parallel step's test runner can make its cache", async () => {
  const steps = [{ ...step("medium"), after: [], writes: ["src"] }];
  const command = "mv $(mktemp -d cache-XXXX) .pytest_cache && touch .pytest_cache/lastfailed";
  const home = await makeHome({
    planner: [JSON.stringify({ steps })],
    worker: [shell(command), shell("touch stray"), done()],
  });
  write(join(home.workspace, "src/a.py"), "");
  await home.docket("run", "Test it.", "--strategy", "parallel");
  expect(results(home)).toEqual(["[no output]\n[exit code 0]", expect.stringMatching(/Not saved.*\[exit code 1\]/s)]);
  expect(readdirSync(home.workspace).sort()).toEqual([".pytest_cache", "src"]);
});

test("a check that --allow-outside names runs outside", async () => {
  const home = await makeHome();
  const check = "touch ../outside";
  expect((await (await home.open()).run({ checks: [check], allowOutside: [check] })).status).toBe("completed");
  expect(existsSync(join(home.root, "outside"))).toBe(true);
});

test.for(["os", "none"])(
  "with sandbox %s, commands get bash and give plain text, and services run",
  async (sandbox) => {
    const command = `source env.sh && [[ $A == 1 ]] && printf '\\033[1;32mok\\033[0m'`;
    const home = await makeHome({ worker: [shell(command), done()] }, { config: { gates: { sandbox } } });
    write(join(home.workspace, "env.sh"), "A=1");
    const services = { watch: { command: "touch up; sleep 60" } };
    await (await home.open()).run({ allow: [command], services, checks: ["until test -e up; do sleep 0.01; done"] });
    expect(results(home)[0]).toMatch(/^ok\n/);
    expect(existsSync(join(home.workspace, "up"))).toBe(true);
  },
);

test("a command is told of a link that leads to a closed folder, and of a stash that was left half done", async () => {
  const stash = "git -c user.name=A -c user.email=a@example.invalid stash -q; true";
  const home = await makeHome({ worker: [shell("cat data/a"), shell(stash), done()] });
  write(join(home.root, "elsewhere/a"), "a");
  const commit =
    "git init -q; touch .envrc; git add .; git -c user.name=A -c user.email=a@example.invalid commit -qm A";
  execSync(`ln -s ../elsewhere data; ${commit}; echo a > .envrc`, { cwd: home.workspace });
  await (await home.open()).run();
  expect(results(home)).toEqual([
    expect.stringContaining(`--read ${home.root}/elsewhere/a`),
    expect.stringContaining(".envrc read-only, since it can later run outside"),
  ]);
});

test("an install is told to set up no git hooks, and a commit still runs them", async () => {
  const home = await makeHome({
    worker: [shell("echo $HUSKY"), shell("git --version >/dev/null; echo on$HUSKY"), done()],
  });
  await (await home.open()).run();
  expect(results(home)).toEqual(["0\n[exit code 0]", expect.stringContaining("on\n[exit code 0]")]);
});
