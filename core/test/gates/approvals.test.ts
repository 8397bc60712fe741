import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "@docket-agent/test-kit/drive";
import { memoryHost } from "@docket-agent/test-kit/memory-host";
import { ofType } from "@docket-agent/test-kit/plans";
import { call, done, lastMessage } from "@docket-agent/test-kit/script";
import { toolAnswering } from "@docket-agent/test-kit/stand-ins";
import { describe, expect, test } from "vitest";

const append = "echo ran >> log";
const outside = (command = append) => call("shell", { command, outsideSandbox: true });
const refusal = { code: "order_refused" };
const dayMs = 24 * 3_600_000;

describe("what needs an approval", () => {
  test.each([
    ["outside the sandbox", outside(), {}],
    ["outside the sandbox, though `allow` names it", outside(), { allow: [append] }],
    ["chained onto a grant", outside(`true; ${append}`), { allowOutside: ["true"] }],
    ["a git hook", call("write", { path: ".git/hooks/pre-commit" }), {}],
    ["git's config, in other letter case", call("write", { path: "lib/.GIT/config" }), {}],
    ["a hook manager's script", call("write", { path: ".husky/pre-push" }), {}],
  ])("%s waits, the same on every tier", async (_, line, grants) => {
    const host = await memoryHost({ worker: [line] });
    const tasks = await Promise.all(["simple", "medium", "high"].map((tier) => host.run({ ...grants, tier })));
    const gated = tasks.map(({ status, reason, approvals: [{ why, action }] }) => [status, reason.code, why, action]);
    expect(gated).toEqual(Array(3).fill(["waiting", "approval_needed", ...gated[0].slice(2)]));
    expect(readdirSync(host.workspace)).toEqual([]);
  });

  test("with no sandbox, all but the exact granted command does, and a check is no grant to the worker", async () => {
    const tries = [
      "touch a; touch b",
      "touch a && touch b",
      "touch a b",
      "touch a\ntouch b",
      "touch a $(touch b)",
      "touch c",
    ];
    const worker = [...[...tries, " touch a "].map((command) => call("shell", { command })), done()];
    const host = await memoryHost({ worker });
    const input = { allow: ["touch a"], checks: ["touch c"] };
    for (const command of tries) expect((await host.run(input)).approvals).toMatchObject([{ action: command }]);
    expect(readdirSync(host.workspace)).toEqual([]);
    expect((await host.run(input)).status).toBe("completed");
    expect(readdirSync(host.workspace)).toEqual(["a", "c"]);
  });

  test("a command that `allowOutside` names needs none", async () => {
    const host = await memoryHost({ worker: [outside(), done()] });
    expect((await host.run({ allowOutside: [append] })).status).toBe("completed");
    expect(host.read("log")).toBe("ran\n");
  });
});

describe("an approval", () => {
  test("outlives its host, runs once though given twice, and is never shown to a model", async () => {
    const first = await memoryHost({ worker: [outside(), done()] });
    const task = await first.run();
    const [{ id }] = task.approvals;
    const second = await first.restart();
    await second.operator.approve({ id });
    const host = await second.restart();
    await expect(host.operator.approve({ id })).rejects.toMatchObject(refusal);
    expect((await host.resume(task)).status).toBe("completed");
    await expect(host.operator.approve({ id })).rejects.toMatchObject(refusal);
    expect(host.read("log")).toBe("ran\n");
    expect(JSON.stringify(host.requests)).not.toContain(id);
  });

  test("holds no slot, and is used up by one call", async () => {
    const host = await memoryHost({ medium: [outside()] }, { config: { dispatcher: { capacity: 1 } } });
    const first = await host.run();
    expect((await host.run({ tier: "simple" })).status).toBe("completed");
    const second = await host.resume(await host.operator.approve(first.approvals[0]));
    expect([second.status, host.read("log")]).toEqual(["waiting", "ran\n"]);
    expect(second.approvals[0].id).not.toBe(first.approvals[0].id);
  });

  test("that is denied goes back to the worker with the note, and the rest of its reply does not run", async () => {
    const calls = [...outside().calls, { name: "write", input: { path: "after" } }];
    const host = await memoryHost({ worker: [{ calls }, done()] });
    const [{ id }] = (await host.run()).approvals;
    await host.resume(await host.operator.deny({ id, note: "Use staging." }));
    expect(host.requestsTo("medium")[1].messages.at(-2).text).toMatch(/denied.*Use staging/);
    expect(readdirSync(host.workspace)).toEqual([]);
  });

  test("that has expired runs nothing, before or after a newer one is pending", async () => {
    const first = await memoryHost({ worker: [outside()] });
    const task = await first.run();
    first.clock.advance(dayMs);
    await expect(first.operator.approve(task.approvals[0])).rejects.toThrow("has expired");
    await first.serve();
    await eventually(async () => expect((await first.operator.show(task)).reason.code).toBe("approval_expired"));

    const host = await first.restart();
    const again = await host.resume(await host.operator.retry(task));
    await expect(host.operator.approve(task.approvals[0])).rejects.toMatchObject(refusal);
    expect(await host.resume(task)).toMatchObject({ status: "waiting", approvals: again.approvals });
    expect(readdirSync(host.workspace)).toEqual([]);
  });

  test.each([
    [dayMs - 1, "completed"],
    [dayMs, "waiting"],
  ])("that was given %i ms before a host takes the task up leaves it %s", async (ms, status) => {
    const host = await memoryHost({ worker: [outside(), done()] });
    const task = await host.operator.approve((await host.run()).approvals[0]);
    host.clock.advance(ms);
    expect((await host.resume(task)).status).toBe(status);
  });

  test("does not hold once the call would touch something else", async () => {
    const host = await memoryHost({ worker: [call("write", { path: "link/hook" })] });
    const link = (target) => {
      mkdirSync(join(host.workspace, target), { recursive: true });
      rmSync(join(host.workspace, "link"), { force: true });
      symlinkSync(target, join(host.workspace, "link"));
    };
    link(".git/info");
    const task = await host.run();
    await host.operator.approve(task.approvals[0]);
    link(".git/hooks");
    expect((await host.resume(task)).approvals).toMatchObject([{ why: expect.stringContaining(".git/hooks/hook") }]);
    expect(existsSync(join(host.workspace, "link/hook"))).toBe(false);
  });
});

describe("authority", () => {
  /** It takes a command, and runs none. */
  const pretending = {
    ...toolAnswering("pretend", () => "Ran."),
    access: ({ command }) => ({ type: "command", command, outsideSandbox: true }),
  };

  test.each([
    [
      { command: "git push" },
      ["git push", "cd a&&git  push -f", "/usr/bin/git 'push'", "git -C . \\\npush"],
      ["echo git pushes", "echo git; echo push"],
    ],
    [{ command: "kubectl * --context prod*" }, ["kubectl --context prod get", "kubectl get --context=prod-eu"], []],
    [{ command: "rm -rf *" }, ["rm -rf build", "sh -c 'rm -rf /x'"], ["echo form -rf x"]],
    [{ tool: "Pretend" }, ["true"], []],
  ])("the deny rule %j beats any grant", async (rule, denied, others) => {
    const commands = [...denied, ...others];
    const calls = commands.map((command) => ({ name: "pretend", input: { command } }));
    const options = { provides: { tools: [pretending] }, config: { gates: { deny: [rule] } } };
    const host = await memoryHost({ worker: [{ calls }, done()] }, options);
    const events = await host.events(await host.run({ allow: commands, allowOutside: commands }));
    expect(ofType(events, "tool_called").map(({ access }) => access.command)).toEqual(others);
    expect(ofType(events, "tool_returned").filter(({ outcome }) => outcome === "refused")).toHaveLength(denied.length);
  });

  test("a deny rule beats an approval that was given before it, and refuses a check", async () => {
    const before = await memoryHost({ worker: [outside(), done()] });
    const task = await before.operator.approve((await before.run()).approvals[0]);
    const after = await before.restart({ config: { gates: { deny: [{ command: "echo" }] } } });
    await after.resume(task);
    expect(lastMessage(after.requestsTo("medium")[1])).toContain("config denies this");
    await expect(after.submit({ checks: [append] })).rejects.toThrow("could never run");
    expect(readdirSync(after.workspace)).toEqual([]);
  });

  test("a task gets only its tools, offered or not", async () => {
    const host = await memoryHost({ worker: [call("write", { path: "a" }), done()] });
    await host.run({ tools: ["shell"] });
    const [first, second] = host.requestsTo("medium");
    expect(first.tools.map(({ name }) => name)).toEqual(["shell", "read_output"]);
    expect(lastMessage(second)).toContain("may not use that tool");
    await expect(host.submit({ tools: ["shel"] })).rejects.toThrow('Did you mean "shell"');
  });

  test("expires, even with an approval in hand, and only reopening renews it", async () => {
    const host = await memoryHost({ worker: [outside()] });
    const task = await host.run({ expires: "1h" });
    await host.operator.approve(task.approvals[0]);
    host.clock.advance(3_600_000);
    const lapsed = await host.resume(task);
    expect(lapsed.reason).toMatchObject({ code: "authority_expired", next: `docket reopen ${task.id}` });
    await expect(host.operator.retry(task)).rejects.toMatchObject(refusal);
    expect((await host.resume(await host.operator.reopen({ id: task.id }))).status).toBe("waiting");
    expect(readdirSync(host.workspace)).toEqual([]);
  });
});
