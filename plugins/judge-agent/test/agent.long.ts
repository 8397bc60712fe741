import { existsSync } from "node:fs";
import { join } from "node:path";
import { makeHome } from "@docket-agent/test-kit/home";
import { judgeAt, keyed, startService, systemOne } from "@docket-agent/test-kit/judges";
import { hasSandbox, need } from "@docket-agent/test-kit/need";
import { call, done, verdict } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";
import { given, judged, lines, small, toolsOf, write } from "./support/judged.js";

test.each([
  ["a fault in an early part", (number) => verdict(number === 2 ? "incomplete" : "completed"), {}, "no_progress"],
  ["a budget that ends before the diff does", () => verdict(), { budget: { modelCalls: 4 } }, "budget_exhausted"],
])("%s passes nothing", async (_, answer, input, code) => {
  const worker = [write("a.txt", lines(1500).join("\n")), done()];
  const { task } = await judged({ worker, reviewer: (request) => answer(given(request).part.number) }, small, input);
  expect(task.reason.code).toBe(code);
});

test("paths that are too many for the evidence are read in parts too", async () => {
  const paths = Array.from({ length: 90 }, (_, index) => `a-folder-with-a-long-name/file-${index}`);
  const command = `mkdir a-folder-with-a-long-name; touch ${paths.join(" ")}`;
  const worker = [call("shell", { command }), done()];
  const { task, requests } = await judged({ worker }, small, { allow: [command] });
  expect(task.status).toBe("completed");
  const seen = requests.map((request) => given(request).evidence.change.diff).join("");
  expect(paths.filter((path) => !seen.includes(`added "${path}"`))).toEqual([]);
});

test("with no sandbox it only reads, drops what it has read to fit, and must answer after its last turn", async () => {
  const reads = { calls: [{ name: "read_file", input: { path: "long.txt" } }, write("b", "x").calls[0]] };
  const reviewer = ({ body }) => (body.tools ? reads : verdict());
  const config = {
    ...small,
    judges: ["agent"],
    gates: { sandbox: "none" },
    plugins: { "judge-agent": { maxTurns: 3 } },
  };
  const home = await makeHome({ worker: [write("a.txt", "new"), done()], reviewer }, { config });
  home.write("long.txt", lines(3000).join("\n"));
  const task = await (await home.open()).run();

  const requests = home.requestsTo("reviewer");
  expect([task.status, existsSync(join(home.workspace, "b"))]).toEqual(["completed", false]);
  expect(requests.map(toolsOf)).toEqual([...Array(3).fill(["read_file", "search"]), undefined]);
  const results = requests[1].messages.slice(-2).map(({ content }) => content);
  expect(results).toEqual([expect.stringContaining('line "0"'), expect.stringContaining("The only tools are")]);
  for (const request of requests) expect(given(request).evidence.change.diff).toContain("+new");
  expect(given(requests[3]).looked).toContainEqual(expect.objectContaining({ tool: "read_file" }));
});

test("prose in place of a verdict is asked for once more, with a schema", async () => {
  const parts = { worker: [write("a.txt", "new"), done()], reviewer: ["It looks fine."] };
  const { task, requests } = await judged(parts, { judges: ["agent"] });
  expect(task.reason.code).toBe("judge_malformed");
  expect(requests.map(({ body }) => body.response_format?.type)).toEqual([undefined, "json_schema"]);
  expect(given(requests[1]).draft).toBe("It looks fine.");
});

test("a step that changed nothing takes one request and no copy", async () => {
  const { task, requests } = await judged({}, { judges: ["agent"] });
  expect([task.status, requests.map(toolsOf)]).toEqual(["completed", [undefined]]);
});

test("its commands see the work, and change only its copy", async (context) => {
  need(context, hasSandbox, "a sandbox");
  const reviewer = [call("shell", { command: "cat a.txt; echo spoilt > a.txt" }), verdict()];
  const { home, task, requests } = await judged(
    { worker: [write("a.txt", "made"), done()], reviewer },
    { judges: ["agent"] },
  );
  expect([task.status, home.read("a.txt")]).toEqual(["completed", "made"]);
  expect(requests[1].messages.at(-1).content).toContain("made");
});

test("a change past the 2 MB that the host gives at once is read whole, and one such file is never passed", async () => {
  const run = (command) => judged({ worker: [call("shell", { command }), done()] }, {}, { allow: [command] });
  const two = await run("seq 150000 > a; seq 150001 300000 > b");
  const seen = two.requests.map((request) => given(request).evidence.change.diff).join("");
  expect([two.task.status, seen.match(/^\+\d+$/gm).length]).toEqual(["completed", 300_000]);

  const one = await run("seq 300000 > a; echo small > b");
  expect([one.task.reason.code, one.requests]).toEqual(["judge_inconclusive", []]);
  expect(one.task.reason.message).toMatch(/whole diff of a, .*docket accept/);
});

test("a diff that is too large for TypeSafe goes to it too", async () => {
  const service = await startService(systemOne());
  const config = judgeAt.typesafe(service.url, { maxInputBytes: 8000 });
  const home = await makeHome({ worker: [write("a.txt", lines(900).join("\n")), done()] }, { config, env: keyed });
  const { steps } = await (await home.open()).run();
  expect([steps[0].verdicts, service.received]).toMatchObject([[{ judge: "agent", insteadOf: "typesafe" }], []]);
});
