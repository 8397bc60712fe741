import type { Operator, Receipt } from "@docket-agent/core";
import * as z from "zod";
import { fileChange, list, matching, spent, texts } from "./fields.js";

const ranAs = z.enum(["passed", "failed"]);
const now = z.enum([...ranAs.options, "flaky", "denied", "not_run"]);
const verdict = z.enum(["completed", "incomplete", "blocked", "inconclusive"]);

const proof = z.object({
  checks: list(
    z.object({
      command: z.string(),
      step: z.int().optional().describe("Set for a step's own check."),
      now,
      before: ranAs.optional().describe("On the workspace as it was before the task, where that was tried."),
      original: z
        .enum([...ranAs.options, "unproved"])
        .optional()
        .describe("On the new code, with the tests as they were."),
      newTestsOnOldCode: ranAs.optional(),
    }),
  ),
  hiddenChecks: list(now).describe("How each ended, and nothing else of them."),
  tests: z
    .object({
      changed: texts,
      restsOn: texts.describe("The changed files without which the checks do not pass."),
      allowedBy: z.enum(["request", "operator"]).optional(),
      quote: z.string().optional().describe("The words of the request that call for them."),
    })
    .optional()
    .describe("Absent where no judge compared the tests."),
  verdicts: list(
    z.object({
      step: z.int(),
      judge: z.string(),
      verdict,
      model: z.string().optional(),
      insteadOf: z.string().optional().describe("The judge for which the change was too large."),
    }),
  ),
  overrides: list(z.object({ step: z.int(), note: z.string() })),
  isOutdated: z.literal(true).optional().describe("A step has gone on since its verdicts."),
});

export const receipt = matching<Receipt>()(
  proof.extend({
    round: z.int().optional().describe("The number of the present round, where there are earlier ones."),
    earlier: list(proof.extend({ round: z.int(), report: z.string().nullable() }))
      .optional()
      .describe("The completed rounds whose work stands. The present round's judges took that work as given."),
    waivers: list(z.object({ outcome: z.string(), note: z.string() })).optional(),
    usage: spent,
  }),
).meta({ id: "Receipt" });

const brief = z.object({
  task: z.string(),
  clarifications: texts,
  outcomes: texts,
  checks: texts,
  hiddenChecks: z.int().optional().describe("How many."),
  step: z.object({ number: z.int(), of: z.int(), task: z.string(), evidence: z.string(), outcomes: texts }),
  final: z.boolean().describe("The verdict also covers the whole task."),
});

const evidence = z.object({
  change: z
    .object({ files: list(fileChange), dependencies: texts, notes: texts, diff: z.string(), isCut: z.boolean() })
    .optional(),
  findings: list(z.object({ judge: z.string(), reason: z.string() })),
  passRestsOn: texts.optional(),
  calls: list(
    z.object({ step: z.int(), tool: z.string(), arguments: z.string(), outcome: z.string(), output: z.string() }),
  ),
  callsLeftOut: z.int(),
  passedSteps: list(z.object({ step: z.int(), task: z.string(), report: z.string() })),
  report: z.string(),
});

export const judged = matching<Awaited<ReturnType<Operator["evidence"]>>>()(
  list(
    z.object({
      revision: z.int().describe("The number of its event."),
      judge: z.string(),
      attempt: z.int().optional(),
      verdict,
      reason: z.string(),
      brief,
      evidence: evidence.describe("Its texts are untrusted."),
    }),
  ),
);
