import { join } from "node:path";
import { eventually } from "@docket-agent/test-kit/home";
import { serveRoutes } from "@docket-agent/test-kit/local-server";
import { hasNetworkPrograms, hasSandbox, need } from "@docket-agent/test-kit/need";
import { call, done, stuck } from "@docket-agent/test-kit/script";
import { beforeEach, expect, test } from "vitest";
import { commitAll, right, shell, started, statuses, task } from "./support/homes.js";

beforeEach((context) => need(context, hasSandbox, "a sandbox"));

test.for(["checks", "hiddenChecks"])(
  "one of its %s that reached a granted host stops the climb",
  async (key, context) => {
    need(context, hasNetworkPrograms, "curl and socat");
    const { origin, asked } = await serveRoutes({ "/send": {} });
    const small = [shell(`echo 'curl -s ${origin}/send; exit 1' > deploy.sh`), done(), done(), done()];
    const { host } = await started({ small, mid: [stuck()], large: [stuck()] });
    const ended = await host.run({ strategy: "ladder", [key]: ["sh deploy.sh"], network: [new URL(origin).host] });
    expect([statuses(ended), asked.length > 0]).toEqual([["simple blocked"], true]);
    expect(ended.reason.message).toContain("it may have had an effect outside the workspace");
  },
);

test("a service that reached a granted host between two commands stops the climb", async (context) => {
  need(context, hasNetworkPrograms, "curl and socat");
  const { origin, asked } = await serveRoutes({ "/send": {} });
  const command = `until test -e queued; do sleep 0.05; done; sleep 0.5; curl -s ${origin}/send; sleep 60`;
  async function small({ turn }) {
    if (turn === 1) await eventually(() => expect(asked).toHaveLength(1));
    return [shell("touch queued"), shell("true")][turn] ?? stuck();
  }
  const { host } = await started({ small, mid: [stuck()], large: [stuck()] });
  const ended = await host.run({
    strategy: "ladder",
    services: { jobs: { command } },
    network: [new URL(origin).host],
  });
  expect(statuses(ended)).toEqual(["simple blocked"]);
});

test("a check that ran outside the sandbox stops the climb", async () => {
  const { host } = await started({ small: [shell("echo wrong > answer"), done(), done(), done()] });
  expect(statuses(await host.run({ ...task, allowOutside: task.checks }))).toEqual(["simple blocked"]);
});

test("each attempt has the build folder as the setup made it, also in a spare fork", async () => {
  const small = [shell("echo spoilt > target/made; touch target/litter"), stuck()];
  const { host, write } = await started({ small, mid: [stuck()], large: right });
  write("pom.xml", "<project/>");
  write("node_modules/a/i.js", "1");
  const checks = ["grep -qx fine target/made && test ! -e target/litter"];
  const ended = await host.run({ strategy: "ladder", setup: "mkdir target; echo fine > target/made", checks });
  expect([ended.reason, statuses(ended).at(-1)]).toEqual([null, "high adopted"]);
});

test("a read grant holds beside a workspace in a checkout, and opens nothing else", async () => {
  const lines = () => [
    call("read_file", { path: "../lib/note" }),
    call("read_file", { path: join(home.workspace, "lib/note") }),
    call("read_file", { path: "link/note" }),
    call("read_file", { path: "../secret/check.sh" }),
    shell("cat ../lib/note ../secret/check.sh; echo right > answer"),
    done(),
  ];
  const home = await started({ small: ({ turn }) => lines()[turn] });
  home.write("lib/note", "NOTED\n");
  home.sh(`mkdir app; ln -s ../lib app/link; ${commitAll}`);
  home.write("secret/check.sh", "grep -qx right answer # SECRET\n");
  const [workspace, read] = [join(home.workspace, "app"), [join(home.workspace, "lib")]];
  const ended = await home.host.run({ strategy: "ladder", workspace, read, hiddenChecks: ["sh ../secret/check.sh"] });
  const { messages } = home.requestsTo("small").at(-1);
  const outputs = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  expect([ended.reason, ...outputs.map((each) => each.includes("NOTED"))]).toEqual([
    null,
    true,
    true,
    true,
    false,
    true,
  ]);
  expect(outputs.join()).not.toContain("SECRET");
});

test("a literal step runs", async () => {
  const { host, read } = await started({});
  const waiting = await host.run({ strategy: "ladder", approve: "plan" });
  const literal = { tool: "shell", input: { command: "echo right > answer" } };
  const steps = [{ task: "Write.", tier: "simple", reason: "r", evidence: "e", call: literal, check: task.checks[0] }];
  const { approvals } = await host.resume(await host.operator.editPlan({ id: waiting.id, steps }));
  const ended = await host.resume(await host.operator.approve({ id: approvals[0].id }));
  expect([ended.reason, read("answer")]).toEqual([null, "right\n"]);
});
