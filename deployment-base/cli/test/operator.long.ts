import { once } from "node:events";
import { get } from "node:http";
import { json } from "node:stream/consumers";
import { makeHome } from "@docket-agent/test-kit/home";
import { node } from "@docket-agent/test-kit/plans";
import { lastMessage, plan, stuck } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";
import { socketPath } from "../dist/socket/path.js";

test("list finds tasks, and retry, cancel and close take many, with no host and through one", async () => {
  const home = await makeHome({ worker: [stuck("The mirror is down.")] });
  const opened = await home.open();
  const ids = [];
  for (const task of ["Fix the parser.", "Fix the lexer.", "Tidy up."]) ids.push((await opened.run({ task })).id);
  await opened.end();
  const listed = async (...flags) => (await home.docket("list", ...flags, "--json")).json.map(({ id }) => id);
  expect(await listed("--search", "FIX mirror", "--status", "Blocked", "--since", "1h")).toEqual([ids[1], ids[0]]);
  expect(await listed("--until", "2020-01-01 08:00")).toEqual([]);
  expect((await home.docket("list", "--search", "fix the", "--limit", "1")).stderr).toContain(
    "docket list --search 'fix the' --limit 5",
  );
  expect(await home.docket("list", "--since", "monday")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("since: must be a day"),
  });
  expect(await home.docket("cancel")).toMatchObject({ code: 2 });
  expect((await home.docket("cancel", ids[2], "--json")).json).toMatchObject({ id: ids[2], status: "cancelled" });
  expect(await home.docket("retry", "--code", "worker_blocked")).toMatchObject({
    code: 0,
    stdout: "Retried 2 tasks.\n",
  });

  await (await home.open()).listen();
  expect(await listed("--status", "queued", "--status", "cancelled")).toEqual(ids.toReversed());
  expect(await home.docket("cancel", ids[0], "zzzz", "--json")).toMatchObject({
    code: 2,
    json: { done: [ids[0]], refused: [{ id: "zzzz" }] },
  });
  expect((await home.docket("close", "--all", "--note", "Stale.")).stdout).toBe("Closed 2 tasks.\n");
});

test("a plan that is sent back reaches the planner with the note, and only the note joins the request", async () => {
  const home = await makeHome({ planner: [plan(node("first"), node("second")), plan(node("both"))] });
  const { json: task } = await home.docket("run", "Do it.", "--strategy", "parallel", "--plan-only", "--json");
  expect(await home.docket("plan", task.id, "--send-back", "Merge steps 1 and 2.")).toMatchObject({ code: 0 });
  expect(await home.docket("approve", task.approvals[0].id)).toMatchObject({ code: 2 });
  const { json: again } = await home.docket("resume", task.id, "--json");
  expect(again).toMatchObject({
    status: "waiting",
    clarifications: ["Merge steps 1 and 2."],
    steps: [{ task: "both" }],
  });
  expect(lastMessage(home.requestsTo("planner")[1])).toMatch(
    /Merge steps 1 and 2\..*sent back.*\n2\. \{"task":"second"/s,
  );
});

test("an edited plan gains no authority: its command outside the sandbox still waits for approval", async () => {
  const home = await makeHome();
  const host = await home.open();
  const task = await host.run({ approve: "plan" });
  const call = { tool: "shell", input: { command: "touch ran", outsideSandbox: true } };
  await expect(host.operator.editPlan({ id: task.id, steps: [node("x", [], { call })] })).rejects.toThrow("no check");
  const edited = await host.resume(
    await host.operator.editPlan({ id: task.id, steps: [node("x", [], { call, check: "true", writes: undefined })] }),
  );
  const approved = await host.resume(await host.operator.approve(edited.approvals[0]));
  expect(approved).toMatchObject({
    status: "waiting",
    approvals: [{ subject: "call" }],
    authority: task.authority,
    filesChanged: [],
  });
});

test("the host lists the projects as the config now has them, without their hidden checks", async () => {
  const home = await makeHome();
  await (await home.open()).listen();
  home.configure({ projects: { shop: { path: home.workspace, checks: ["npm test"], hiddenChecks: ["./unseen"] } } });
  const [response] = await once(
    get({ socketPath: socketPath(home.home), path: "/v1/projects", agent: false }),
    "response",
  );
  expect(await json(response)).toEqual([{ name: "shop", path: home.workspace, exists: true, checks: ["npm test"] }]);
});
