import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TaskDetail } from "@docket-agent/core";
import { type Script, startReplayServer } from "@docket-agent/core/testing";
import { medianTime, timed } from "../../figures.js";
import { type Home, withHome } from "../../home.js";
import { passes, reports, withScriptedHome } from "../../scripted-home.js";
import type { Feature } from "../feature.js";

async function run(home: Home, ...flags: string[]): Promise<TaskDetail> {
  return JSON.parse(await home.command("run", "Do it.", "--tier", "simple", "--json", ...flags));
}

const data = (value: object) => `data: ${JSON.stringify(value)}\n\n`;
const event = (type: string, more = {}) => `event: ${type}\n${data({ type, ...more })}`;

/** A reply in these pieces, as each API streams it. */
const streams = {
  openai: (pieces: string[]) => [
    ...pieces.map((content) => data({ id: "1", model: "worker", choices: [{ index: 0, delta: { content } }] })),
    data({ choices: [{ index: 0, delta: {}, finish_reason: "stop" }] }),
  ],
  anthropic: (pieces: string[]) => [
    event("message_start", { message: { id: "1", model: "worker", usage: { input_tokens: 1 } } }),
    event("content_block_start", { index: 0, content_block: { type: "text", text: "" } }),
    ...pieces.map((text) => event("content_block_delta", { index: 0, delta: { type: "text_delta", text } })),
    event("content_block_stop", { index: 0 }),
    event("message_delta", { delta: { stop_reason: "end_turn" }, usage: { output_tokens: pieces.length } }),
    event("message_stop"),
  ],
};

async function streamedReply(tokens: number): Promise<Record<string, number>> {
  const pieces = [...Array.from({ length: tokens }, (_, index) => `${index % 997} `), reports];
  const server = await startReplayServer();
  const figures: Record<string, number> = {};
  for (const [type, frames] of Object.entries(streams)) {
    server.serve({ body: frames(pieces).join(""), headers: { "content-type": "text/event-stream" } });
    const config = { providers: { mock: { type, baseUrl: server.url } }, judges: ["checks"] };
    figures[`run, ${type} provider`] = await withHome({ config }, (home) =>
      medianTime(3, async () =>
        assert.ok((await run(home, "--check", "true")).result?.startsWith(pieces.slice(0, -1).join(""))),
      ),
    );
  }
  server.close();
  return figures;
}

/** Each judge's time is that of `recheck` and `resume`, which judge the saved record again. */
async function largeEvidence(calls: number): Promise<Record<string, number>> {
  const reads = Array.from({ length: calls }, (_, index) => ({ name: "read_file", input: { path: `${index}.txt` } }));
  let turn = 0;
  const script: Script = ({ model, body }) => {
    if (model === "reviewer") return passes;
    return body.tools && turn < calls ? { calls: reads.slice(turn, ++turn) } : reports;
  };
  const typesafe = await startReplayServer();
  const verdict = { type: "choice", choice: "completed", probabilities: { completed: 1 } };
  typesafe.serve({ body: JSON.stringify({ answers: { verdict, evidence: { type: "noul", noul: 1 } } }) });
  const plugins = { "judge-typesafe": { baseUrl: typesafe.url, apiKey: "made-up-key" } };

  const figures: Record<string, number> = {};
  for (const judge of ["checks", "model", "typesafe"]) {
    turn = 0;
    const options = { config: { judges: [judge], plugins } };
    figures[`recheck and resume, ${judge} judge`] = await withScriptedHome(script, options, async (home) => {
      for (const { input } of reads) {
        writeFileSync(
          join(home.workspace, input.path),
          randomBytes(15_000).toString("base64").replace(/.{99}/g, "$&\n"),
        );
      }
      const { id } = await run(home, ...(judge === "checks" ? ["--check", "cat *.txt"] : []));
      return medianTime(3, async () => {
        await home.command("recheck", id);
        const [step] = (JSON.parse(await home.command("resume", id, "--json")) as TaskDetail).steps;
        assert.deepEqual([step?.toolCalls, step?.verdicts.at(-1)?.judge], [calls, judge]);
      });
    });
  }
  typesafe.close();
  return figures;
}

const evaluation = (cases: number) =>
  withHome({ config: { dispatcher: { capacity: 16 } } }, async (home) => {
    function evaluate(what: string, agreed: string, caseOf: (index: number) => object) {
      const file = join(home.root, "cases.jsonl");
      writeFileSync(file, Array.from({ length: cases }, (_, index) => JSON.stringify(caseOf(index))).join("\n"));
      return timed(async () => {
        const report = JSON.parse(await home.command("eval", what, "--cases", file, "--json"));
        assert.deepEqual(report[agreed], { count: cases, of: cases });
      });
    }
    const [task, calls] = ["Read the notes.", [{ tool: "read_file", output: "All is well." }]];
    return {
      "eval tiers": await evaluate("tiers", "tierAgreement", (index) => ({
        task,
        tier: "simple",
        steps: 3,
        pair: index >> 1,
      })),
      "eval judge": await evaluate("judge", "sameVerdict", () => ({
        task,
        calls,
        report: "Read.",
        expected: "completed",
      })),
    };
  });

export const features: Feature[] = [
  { unit: "frames of one streamed reply", usual: 10_000, measure: streamedReply },
  { unit: "tool results of 20 kB in the record", usual: 30, measure: largeEvidence },
  { unit: "labelled cases", usual: 500, measure: evaluation },
];
