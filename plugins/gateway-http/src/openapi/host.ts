import * as z from "zod";
import { cost, list, texts, tokens } from "./fields.js";

/** What the host says of itself. Plugins give these answers, so no type of core's describes them. */

const time = z.iso.datetime();

export const project = z.object({
  name: z.string(),
  path: z.string(),
  exists: z.boolean(),
  checks: texts,
  worktree: z.boolean().optional(),
  strategy: z.string().optional(),
  tier: z.string().optional(),
  approve: z.string().optional(),
});
export type Project = z.output<typeof project>;

export const dayUsage = z.object({
  day: z.iso.date(),
  role: z.string(),
  model: z.string(),
  calls: z.int(),
  ...tokens,
  costUsd: cost,
});

export const spend = z.object({ rows: list(dayUsage.extend({ project: z.string().optional() })) });
export type Spend = z.output<typeof spend>;

export const providers = z.object({
  providers: list(
    z.object({
      name: z.string(),
      state: z.enum(["up", "down", "limited"]),
      reason: z.string().optional(),
      since: time.optional(),
      nextProbeAt: time.optional(),
      givesUpAt: time.optional(),
      requestsPerSecond: z.number().optional(),
      waiting: z.int().describe("How many tasks wait for it."),
    }),
  ),
});
export type Providers = z.output<typeof providers>;

const firing = z.object({
  at: time,
  outcome: z.string().describe("submitted, skipped or failed."),
  task: z.string().optional(),
  taskStatus: z.string().optional(),
  message: z.string().optional(),
});

export const schedules = z.object({
  schedules: list(
    z.object({
      name: z.string(),
      status: z.string(),
      cron: z.string(),
      timeZone: z.string(),
      title: z.string(),
      nextAt: time.nullable(),
      firings: list(firing).describe("The last run comes first."),
    }),
  ),
});
export type Schedules = z.output<typeof schedules>;

export const push = z.object({
  outcome: z
    .union([
      z.object({ type: z.enum(["sent", "unchanged", "held"]) }),
      z.object({ type: z.literal("stopped"), why: z.string(), advice: z.string(), next: z.string().optional() }),
    ])
    .optional()
    .describe("Absent while it is still to be sent."),
  pull: z.object({ number: z.int(), url: z.string() }).optional(),
  problem: z.string().optional().describe("Why the try failed. It is tried again."),
  isEnded: z.boolean().optional().describe("Its pull request or issue is closed, so nothing was sent."),
});
export type Push = z.output<typeof push>;
