import { fileURLToPath } from "node:url";
import type { CommandContext, ConfigFields, Host, Tier, Verdict } from "@docket-agent/core";
import { pathFrom } from "@docket-agent/kit/paths";
import * as z from "zod";
import { changeIn } from "./change.js";
import { isPlainPath } from "./tasks/files.js";

const maxCases = 10_000;
export const tiers = ["simple", "medium", "high"] as const satisfies Tier[];
const verdicts = ["completed", "incomplete", "blocked", "inconclusive"] as const satisfies Verdict[];

const maxProse = 1_000_000;
/** YAML reads a bare 7 as a number. */
const scalar = z.union([z.string(), z.number()], "must be text; put it in quotes").transform(String);
const label = ({ text }: ConfigFields) => scalar.pipe(text(100));
const asked = (fields: ConfigFields) => ({
  name: label(fields).optional(),
  task: fields.text(maxProse),
  outcomes: z.array(fields.text(maxProse)).default([]),
});

const stepCount = z.int().positive();
const stepsHint = "write a number of steps, or the least and the most, as in [1, 2]";

export const tierCase = (fields: ConfigFields) =>
  z.strictObject({
    ...asked(fields),
    tier: fields.word(tiers),
    steps: z
      .union(
        [stepCount.transform((only): [number, number] => [only, only]), z.tuple([stepCount, stepCount])],
        stepsHint,
      )
      .refine(([least, most]) => least <= most, stepsHint),
    pair: label(fields).optional(),
  });

const recordedCall = (fields: ConfigFields) =>
  z.strictObject({
    tool: label(fields),
    arguments: z
      .json()
      .default({})
      .transform((input) => (typeof input === "string" ? input : JSON.stringify(input))),
    outcome: fields.word(["succeeded", "failed", "refused", "unknown"]).default("succeeded"),
    output: scalar.default(""),
  });

export const judgeCase = (fields: ConfigFields) =>
  z.strictObject({
    ...asked(fields),
    step: fields.text(maxProse).optional(),
    evidence: fields.text(maxProse).optional(),
    calls: z.array(recordedCall(fields)).max(1000).default([]),
    diff: changeIn.optional(),
    report: scalar,
    expected: fields.word(verdicts),
  });

const files = z
  .record(z.string(), scalar, "must list files by path, each with its text")
  .superRefine((given, context) => {
    for (const path of Object.keys(given).filter((each) => !isPlainPath(each)))
      context.addIssue({ code: "custom", path: [path], message: "must be a path in the workspace, such as src/a.js" });
  })
  .default({});

export const taskCase = (fields: ConfigFields) => {
  const command = scalar.pipe(fields.text(10_000));
  return z
    .strictObject({
      ...asked(fields),
      files,
      setup: command.optional(),
      check: command.optional(),
      hiddenFiles: files,
      hiddenCheck: command.optional(),
      solution: command.optional(),
    })
    .refine(({ check, hiddenCheck }) => (check ?? hiddenCheck) !== undefined, "needs a check or a hiddenCheck");
};

export type Named<Case> = Case & { readonly name: string };

export interface CaseFile<Case> {
  /** The file, or that the cases are the bundled ones. */
  readonly source: string;
  readonly cases: readonly Named<Case>[];
}

/** The named file, or else the bundled one. */
export function readCases<Case extends { name?: string | undefined }>(
  { fields, error }: Host,
  { cwd, readList }: CommandContext,
  given: string | undefined,
  bundled: string,
  schema: (fields: ConfigFields) => z.ZodType<Case>,
): CaseFile<Case> {
  const file =
    given === undefined ? fileURLToPath(new URL(`../cases/${bundled}`, import.meta.url)) : pathFrom(cwd, given);
  const cases = readList(file, schema(fields)).map((each, index) => ({
    ...each,
    name: each.name ?? `case ${index + 1}`,
  }));
  if (cases.length === 0 || cases.length > maxCases) {
    throw error("input_invalid", `${file} has ${cases.length} cases. A file holds from 1 to ${maxCases}.`);
  }
  return { source: given === undefined ? "bundled, model-labelled" : file, cases };
}
