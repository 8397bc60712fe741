import { eventually, makeHome } from "@docket-agent/test-kit/home";
import { call, done, stuck } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";

const write = (path) => call("write_file", { path, content: `${path}\n` });

test.each([["no host"], ["a serving host"]])("continue answers a worker and follows up, with %s", async (host) => {
  const worker = [stuck("Which file?"), write("a.txt"), done("Wrote a."), write("b.txt"), done("Wrote b.")];
  const home = await makeHome({ worker }, { config: { plugins: { "gateway-http": { enabled: false } } } });
  if (host !== "no host") {
    const { output } = home.start("serve");
    await eventually(() => expect(output.stderr).toMatch(/serving/i));
  }
  const asked = await home.docket("run", "Write a file.");
  const id = /Task (\w+)/.exec(asked.stdout)[1];
  expect(asked.stdout).toContain(
    `To answer the worker: docket continue ${id} TEXT\nIf it lacks a grant: docket amend ${id} --add`,
  );

  const answered = await home.docket("continue", id.slice(0, 4), "a.txt", "--json");
  expect(answered).toMatchObject({ code: 0, json: { id, result: "Wrote a.", generation: 1 } });
  expect(answered.stderr).toContain("and the task goes on");
  expect(answered.stderr).not.toMatch(/Which file|Blocked|Submitted/);

  const followed = await home.docket("continue", id.slice(0, 4), "Now b.txt.");
  expect(followed.code).toBe(0);
  expect(followed.stderr).toMatch(new RegExp(`^This is a follow-up.*\\nTask ${id}\\n`));
  expect(followed.stderr).not.toContain("a.txt");
  expect(followed.stdout).toContain(
    "Clarifications\n  a.txt\n\nEarlier rounds\n  1. completed: Wrote a.\n     followed up with: Now b.txt.",
  );
  expect(followed.stdout).toContain("Report\n  Wrote b.");
});

test("continue says so when words do not move a task on, and amend does", async () => {
  const home = await makeHome({ worker: [write("a.txt"), done()] });
  home.write("task.yaml", "task: Write.\nbudget: { modelCalls: 1 }");
  const { id } = (await home.docket("run", "--file", "task.yaml", "--approve", "plan", "--json")).json;
  const waiting = await home.docket("continue", id, "Be brief.");
  expect([waiting.code, waiting.stderr]).toEqual([3, expect.stringContaining("still waits for approval")]);
  const approval = /docket approve (\S+)/.exec(waiting.stdout)[1];
  expect((await home.docket("approve", approval.slice(0, 3) + approval.slice(12))).stdout).toContain(id);
  await home.docket("resume", id.slice(0, 3));

  const blocked = await home.docket("continue", id, "Go on.");
  expect([blocked.code, blocked.stderr]).toEqual([3, expect.stringContaining("words alone do not move")]);
  expect(blocked.stdout).toContain(`docket amend ${id} --budget KEY=VALUE`);
  expect((await home.docket("amend", id, "--budget", "modelCalls=1")).stdout).toContain(
    "It is blocked (budget_exhausted)",
  );
  const amended = await home.docket("amend", id, "--budget", "modelcalls=9", "--budget", "workingTime=1h");
  expect(amended.stdout).toBe(`Task ${id} now has\n  budget: modelCalls=9, workingTime=3600s\nIt is queued again.\n`);
  expect(amended.stderr).toContain(`docket resume ${id}`);
  expect((await home.docket("resume", id)).code).toBe(0);
});

test("amend shows a project's check going, and --add keeps it", async () => {
  const home = await makeHome();
  home.configure({ projects: { shop: { path: home.workspace, checks: ["make test"] } } });
  const { id } = (await home.docket("submit", "Do it.", "--hidden-check", "make a", "--json")).json;
  expect((await home.docket("amend", id, "--add", "--hidden-check", "make b")).stdout).toContain(
    "hiddenChecks:\n    make a\n    make b",
  );
  expect((await home.docket("amend", id, "--add", "--check", "make lint", "--json")).json.checks).toEqual([
    "make test",
    "make lint",
  ]);
  expect((await home.docket("amend", id, "--check", "make lint")).stdout).toContain(
    "no longer in checks:\n    make test",
  );
});

test("amend replaces, adds to and empties lists, and says what each has lost", async () => {
  const home = await makeHome();
  const notes = home.write("../notes.txt", "");
  const file = {
    task: "Do it.",
    checks: ["true"],
    network: ["a.example"],
    services: { web: { command: "serve", port: 80 } },
  };
  home.write("task.json", JSON.stringify(file));
  const { id } = (await home.docket("submit", "--file", "task.json", "--json")).json;
  const amend = (...args) => home.docket("amend", id.slice(0, 3), ...args);

  expect((await amend("--check", "make", "--setup", "make deps")).stdout).toContain(
    "  checks:\n    make\n  no longer in checks:\n    true\n",
  );
  expect((await home.docket("show", id)).stdout).toContain("Setup\n  make deps\n\nServices\n  web (port 80): serve");
  const { json } = await amend(
    "--add",
    "--network",
    "B.example",
    "--read",
    "../notes.txt",
    "--clear",
    "checks",
    "--json",
  );
  expect(json).toMatchObject({ id, checks: [], authority: { network: ["a.example", "b.example"], read: [notes] } });

  for (const [args, message] of [
    [[], "Name what to replace"],
    [["--tier", "high"], "--tier cannot be amended"],
    [["Do more."], "docket continue"],
    [["--network", "https://a.example/x"], "must be a host"],
    [["--budget", "cost=5"], "costUsd"],
    [["--clear", "network", "--network", "c.example"], "both cleared and given"],
  ]) {
    expect(await amend(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  }
  expect((await home.docket("show", id, "--json")).json.revision).toBe(json.revision);
  for (const command of ["plan", "book"]) expect((await home.docket(command, id.slice(0, 3))).stdout).toContain(id);
  expect((await home.docket("logs", id.slice(0, 3))).stdout).toContain("replaced the task's checks");
});

test("amending a check is suggested when the worker gives up on one that failed, and not before it has run", async () => {
  const home = await makeHome({ worker: [stuck("Which file?"), done(), stuck("The check is wrong.")] });
  const asked = await home.docket("run", "Write a file.", "--check", "exit 2", "--allow", "exit 2");
  const id = /Task (\w+)/.exec(asked.stdout)[1];
  const advice = `If a check is wrong: docket amend ${id} --check COMMAND`;
  expect(asked.stdout).not.toContain(advice);
  expect((await home.docket("continue", id, "Any.")).stdout).toContain(advice);
});
