// `npm run test:traces`: the real command sends to a real Jaeger. The model is a script.
import { eventually, makeHome } from "@docket-agent/test-kit/home";
import { call, done, plan, silence } from "@docket-agent/test-kit/script";
import { beforeAll, expect, test } from "vitest";
import { outline } from "./collector.js";
import { findJaeger, startJaeger } from "./jaeger.js";

let program = "";
beforeAll(async () => {
  program = await findJaeger();
}, 3_600_000);

test.each(["http/protobuf", "http/json"])(
  "a task's trace is read back whole from Jaeger, across kill -9, over %s",
  async (protocol) => {
    const { endpoint, tracesOf } = await startJaeger(program);
    const parts = {
      planner: [plan("simple", "high")],
      small: [call("write_file", { path: "answer.txt", content: "private" }), done()],
      large: [silence, call("shell", { command: "sleep 0.2; cat answer.txt" }), done()],
    };
    const home = await makeHome(parts, { config: { plugins: { telemetry: { endpoint, protocol, exitWait: "30s" } } } });
    const flags = ["--strategy", "sequential", "--check", "test -s answer.txt", "--json"];
    const { id } = (await home.docket("submit", "A private request.", ...flags)).json;

    const killed = home.start("resume", id);
    await eventually(async () => {
      expect(home.asked()).toContain("large");
      expect((await tracesOf(id))[0].map(({ name }) => name)).toContain("invoke_agent simple");
    });
    killed.child.kill("SIGKILL");
    await killed.ended;
    const { code, json } = await home.docket("resume", id, "--json");
    expect([code, json.status]).toEqual([0, "completed"]);

    const [spans, ...others] = await tracesOf(id);
    console.log(outline(spans).join("\n"));
    expect([others, spans.flatMap(({ warnings }) => warnings ?? [])]).toEqual([[], []]);
    expect(outline(spans)).toEqual([
      "invoke_workflow sequential, completed",
      "  chat planner",
      "  invoke_agent simple, completed",
      "    chat small",
      "    execute_tool write_file",
      "    chat small",
      "    judge model",
      "      chat reviewer",
      "  invoke_agent high, completed",
      "    chat large, interrupted",
      "    chat large",
      "    execute_tool shell",
      "    chat large",
      "    judge checks",
      "    judge model",
      "      chat reviewer",
    ]);
    const total = (tag) => spans.reduce((sum, { tags }) => sum + (tags[tag] ?? 0), 0);
    expect(total("gen_ai.usage.input_tokens")).toBe(json.usage.inputTokens);
    expect(total("gen_ai.usage.output_tokens")).toBe(json.usage.outputTokens);
    expect(spans.find(({ name }) => name === "execute_tool shell").duration).toBeGreaterThanOrEqual(200_000);
    expect(JSON.stringify(spans)).not.toContain("private");
  },
);
