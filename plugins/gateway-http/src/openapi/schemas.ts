import type { DayUsage, Operator, TaskDetail, TaskSummary } from "@docket-agent/core";
import * as z from "zod";
import type { Overview } from "../board.js";
import { epochMs, fileChange, list, matching, numbers, spent, texts } from "./fields.js";
import { dayUsage, project, providers, push, schedules, spend } from "./host.js";
import { judged, receipt } from "./judging.js";

const status = z.enum(["queued", "running", "waiting", "blocked", "completed", "cancelled"]);

const pending = z.object({
  id: z.string(),
  subject: z.string().describe("call, plan, step or tests. For tests, the action is their diff."),
  step: z.int().optional(),
  attempt: z.int().optional(),
  tool: z.string().optional(),
  why: z.string(),
  expiresAt: epochMs,
});
const approval = pending.extend({
  action: z.string().describe("Exactly what would be approved. Untrusted text."),
  hash: z.string(),
});

const orders = texts.describe("The orders that the host would take now.");
const wait = z
  .object({ cause: z.string(), since: epochMs, until: epochMs, model: z.string().optional() })
  .describe("Present when the task goes on by itself.");

const stepSummary = z.object({
  tier: z.enum(["simple", "medium", "high"]),
  model: z.string().nullable(),
  status: z.string().describe("pending, running, judging, waiting, blocked, completed, dropped or cancelled."),
});
const work = stepSummary.extend({
  servedBy: z.string().nullable(),
  toolCalls: z.int(),
  report: z.string().nullable(),
  verdicts: list(z.object({ judge: z.string(), verdict: z.string(), reason: z.string() })),
  override: z.string().nullable(),
  testsAllowedBy: z.enum(["request", "operator"]).optional().describe("It passed only with its changes to the tests."),
});
const attempt = work.extend({
  number: z.int(),
  step: z.int(),
  stepInEvents: z.int().describe("What its events and approvals have as their step."),
  status: z.string().describe("As for a step, or else discarded, chosen or adopted."),
  blockedBy: z.object({ code: z.string(), message: z.string() }).optional(),
  filesChanged: texts.describe("In its fork."),
  usage: spent,
});
const step = work.extend({
  task: z.string(),
  reason: z.string().describe("Why that tier."),
  evidence: z.string().describe("What the record must show."),
  outcomes: numbers.optional(),
  after: numbers.optional(),
  writes: texts.optional(),
  call: z.object({ tool: z.string(), input: z.unknown() }).optional(),
  check: z.string().optional(),
});

const summary = matching<TaskSummary>()(
  z.object({
    id: z.string(),
    status,
    reason: z
      .object({
        code: z.string(),
        message: z.string(),
        next: z.string().describe("The command that moves it on."),
        wait: wait.optional(),
      })
      .nullable(),
    title: z.string(),
    workspace: z.string(),
    strategy: z.string().describe("id@version."),
    createdAt: z.iso.datetime(),
    steps: list(stepSummary),
    approvals: list(pending),
    origin: z.string().optional(),
    worktreeOf: z.string().optional(),
    project: z.string().optional(),
    closed: z.literal(true).optional(),
  }),
).meta({ id: "TaskSummary" });

const task = matching<TaskDetail>()(
  summary.extend({
    task: z.string(),
    clarifications: texts,
    outcomes: texts,
    checks: texts,
    hiddenChecks: texts.optional().describe("Keep these from every model."),
    key: z.string().nullable(),
    authority: z.object({
      workspace: z.string(),
      worktree: z.object({ repository: z.string(), branch: z.string(), base: z.string() }).optional(),
      tools: texts.optional(),
      allow: texts,
      allowOutside: texts,
      read: texts.optional(),
      network: texts,
      secrets: texts,
      setup: z.string().optional(),
      services: z.record(z.string(), z.object({ command: z.string(), port: z.int().optional() })).optional(),
      lifetimeMs: z.int().optional(),
      budget: z.object({
        modelCalls: z.int(),
        workingMs: z.int(),
        tokens: z.int().optional(),
        costUsd: z.number().optional(),
      }),
    }),
    generation: z.int(),
    earlier: list(
      z.object({ followUp: z.string(), report: z.string().nullable(), wasCompleted: z.boolean(), diff: z.string() }),
    )
      .optional()
      .describe("How the task stood at each follow-up."),
    book: list(z.object({ text: z.string(), state: z.string(), steps: numbers, evidence: texts })),
    approvals: list(approval),
    orders,
    steps: list(step),
    attempts: list(attempt).optional(),
    oneAttemptOnly: z.string().optional().describe("Why the task gets one attempt at a time."),
    result: z.string().nullable().describe("The final report, once the task is completed."),
    filesChanged: texts,
    ranOn: texts.optional().describe("Tasks whose unfinished changes were in the workspace when this one wrote."),
    undone: list(z.union([z.int(), z.literal("all")]))
      .optional()
      .describe("The steps that have been undone."),
    applied: z
      .object({ from: z.string(), to: z.string(), finished: z.boolean() })
      .optional()
      .describe("The checkout's commits before and after its worktree was merged."),
    releases: texts.optional().describe("The packages that have worked on it, as name@version."),
    changes: z.object({ diff: z.string(), notes: texts, next: texts }).optional().describe("For a task in a worktree."),
    usage: spent,
    receipt: receipt.optional(),
    revision: z.int().describe("How many events the task has."),
  }),
).meta({ id: "Task" });

const event = z
  .object({ type: z.string(), at: epochMs, step: z.int().optional() })
  .describe("One line of a task's audit trail. Its other fields depend on its type.")
  .meta({ id: "TaskEvent" });
const error = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

const commit = z.string().nullable();
const change = z.object({
  files: list(fileChange),
  refs: list(z.object({ repository: z.string(), name: z.string(), from: commit, to: commit })),
  notes: texts,
});

type Answer<Name extends keyof Operator> = Awaited<ReturnType<Operator[Name]>>;

const holds = list(
  z.object({ task: z.string(), title: z.string(), why: z.string(), next: z.string(), commit: z.string().optional() }),
);

const otherAnswers = {
  Error: error,
  Tasks: list(task),
  TaskPage: matching<Answer<"list">>()(
    z.object({ tasks: list(summary), next: z.string().optional().describe("The cursor of the next page.") }),
  ),
  EventPage: matching<Answer<"events">>()(
    z.object({ events: list(event), revision: z.int(), status, more: z.literal(true).optional() }),
  ),
  Usage: matching<DayUsage[]>()(list(dayUsage)),
  Holds: matching<Answer<"holds">>()(holds),
  Push: push,
  Spend: spend,
  Providers: providers,
  Schedules: schedules,
  Projects: list(project),
  OrderedMany: matching<Answer<"orderMany">>()(
    z.object({ done: texts, refused: list(z.object({ id: z.string(), code: z.string(), message: z.string() })) }),
  ),
  Diff: matching<Answer<"diff">>()(change.extend({ patch: z.string().describe("A unified diff. Untrusted text.") })),
  Evidence: judged,
  Undone: matching<Answer<"undo">>()(change.extend({ task })),
  Applied: matching<Answer<"apply">>()(change.omit({ refs: true }).extend({ task })),
  ServiceResult: z.object({ result: z.unknown().optional() }),
  Status: matching<Answer<"status">>()(z.object({ serving: z.boolean(), noSandbox: z.string().optional() })),
  Compacted: matching<Answer<"compact">>()(z.object({ compacted: z.boolean() })),
  Overview: matching<Overview>()(
    z.object({
      counts: z.object({ queued: z.int(), running: z.int(), waiting: z.int(), blocked: z.int() }),
      needing: z.int(),
      needs: list(summary.extend({ approvals: list(approval), orders, revision: z.int(), since: epochMs })),
      holds,
    }),
  ),
  Session: z.object({ session: z.string(), cookie: z.string(), expiresAt: epochMs }),
  Probe: z.object({ ok: z.literal(true) }),
};

const withIds = <Schemas extends Record<string, z.ZodType>>(schemas: Schemas) =>
  Object.fromEntries(Object.entries(schemas).map(([id, schema]) => [id, schema.meta({ id })])) as Schemas;

/** What the routes answer. The document lists a schema that has an id under `components`, and refers to it there. */
export const answers = {
  Task: task,
  TaskSummary: summary,
  TaskEvent: event,
  Receipt: receipt,
  ...withIds(otherAnswers),
};
