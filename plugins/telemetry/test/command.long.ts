import { makeHome } from "@docket-agent/test-kit/home";
import { call, done, plan } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";
import { outline, startCollector } from "./collector.js";

test("attempts are spans under their step", async () => {
  const { settings, spans } = await startCollector();
  const worker = ({ turn }) => (turn ? done() : call("write_file", { path: "answer", content: "x" }));
  const plugins = { telemetry: settings, "strategy-best-of": { attempts: 2 } };
  const home = await makeHome({ worker }, { config: { plugins } });
  expect((await home.docket("run", "Do it.", "--strategy", "best-of", "--check", "test -s answer")).code).toBe(0);
  expect(outline(spans)).toContain("    adopt");
  const agents = spans.filter(({ name }) => name.startsWith("invoke_agent"));
  const steps = agents.filter(({ tags }) => !tags["docket.attempt"]);
  const attempts = agents.filter(({ parentSpanId }) => parentSpanId === steps[0].spanId);
  expect([steps.length, attempts.map(({ tags }) => tags["docket.attempt"]).sort()]).toEqual([1, [1, 2]]);
});

test("after kill -9 with spans unsent, no span is left without its parent", async () => {
  const { settings, spans } = await startCollector();
  const dies = () => running.child.kill("SIGKILL");
  const parts = { planner: [plan("simple", "high")], large: [dies, done()] };
  const home = await makeHome(parts, { config: { plugins: { telemetry: settings } } });
  const running = home.start("run", "Do it.", "--strategy", "sequential");
  await running.ended;
  const [{ id }] = (await home.docket("list", "--json")).json;
  expect((await home.docket("resume", id)).code).toBe(0);
  expect(outline(spans).filter((line) => line.includes("invoke_"))).toEqual([
    "invoke_workflow sequential, completed",
    "  invoke_agent simple, completed",
    "  invoke_agent high, completed",
  ]);
});

test("a collector that refuses the spans changes nothing but a warning", async () => {
  const { settings } = await startCollector(() => 401);
  const home = await makeHome({}, { config: { plugins: { telemetry: settings } } });
  const { code, stderr } = await home.docket("run", "Do it.");
  expect([code, stderr.match(/Traces cannot be sent.*401/g)?.length]).toEqual([0, 1]);
});
