import type { Host } from "@docket-agent/core";
import * as z from "zod";

const count = z.coerce.number("takes a whole number").int("takes a whole number").positive("takes a number above 0");

const schema = ({ duration, text }: Host["fields"]) =>
  z.object({
    strategy: z.array(z.string()).default(["direct"]),
    cases: z.string().optional(),
    repo: z.string().optional(),
    from: z.string().optional(),
    check: text(10_000).optional(),
    setup: text(10_000).optional(),
    limit: count.optional(),
    maxCost: z.coerce.number("takes US dollars, such as 2.50").positive("takes a number above 0").optional(),
    maxTokens: count.optional(),
    taskCalls: count.optional(),
    taskTime: duration.optional(),
    testTimeout: duration.refine((ms) => ms <= 1_800_000, "is at most 30m").prefault("10m"),
    name: z
      .string()
      .regex(/^\w[\w.-]{0,39}$/, "takes up to 40 letters, digits and . _ -")
      .default("default"),
    chart: z.string().optional(),
    dryRun: z.boolean().default(false),
  });

export type Options = z.output<ReturnType<typeof schema>>;

export function readOptions({ fields, error }: Host, flags: object): Options {
  const { data: options, error: fault } = schema(fields).safeParse(flags);
  if (!options) {
    const flag = `${fault.issues[0]?.path.join()}`.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    throw error("usage", `--${flag}: ${fault.issues[0]?.message}.`);
  }
  const stray = (["repo", "from", "check", "setup"] as const).find((flag) => options[flag] !== undefined);
  if (stray && options.cases !== undefined) {
    throw error("usage", `--${stray} is for a repository's history, and --cases replaces that. Give one of the two.`);
  }
  return options;
}
