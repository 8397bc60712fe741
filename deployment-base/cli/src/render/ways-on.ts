import type { ReasonCode, TaskDetail, Wait } from "@docket-agent/core";
import type { Context } from "../context.js";

/** When it helps, and the command after `docket`, less the task's id. */
type Way = readonly [
  when: string,
  command: "accept" | "continue" | "amend" | "recheck" | "reopen" | "undo",
  rest: string,
];

const sayMore: Way = ["To tell the worker more", "continue", "TEXT"];
const grant: Way = ["If it lacks a grant", "amend", "--add --network HOST (or --read PATH, --secret NAME)"];
const mendCheck: Way = ["If a check is wrong", "amend", "--check COMMAND"];
const takeAttempt: Way = ["To take an attempt as it is", "accept", "--attempt N --note TEXT"];

const ways: Partial<Record<ReasonCode, readonly Way[]>> = {
  worker_blocked: [["To answer the worker", "continue", "TEXT"], mendCheck, grant],
  command_failed: [grant],
  step_incomplete: [sayMore, mendCheck, grant, takeAttempt],
  no_progress: [sayMore, mendCheck, grant, takeAttempt],
  judge_blocked: [sayMore, grant, takeAttempt],
  judge_inconclusive: [takeAttempt],
  tests_denied: [
    sayMore,
    ["To be asked about those changes again", "recheck", ""],
    ["To take the work back", "undo", ""],
  ],
  grant_missing: [["A grant is written as", "amend", grant[2]], mendCheck],
  adoption_conflict: [["To start afresh from the workspace as it is", "reopen", ""]],
  plan_denied: [["For another plan", "continue", "TEXT"]],
  setup_failed: [["If the setup is wrong", "amend", "--setup COMMAND"], grant],
  secret_missing: [["To go on without it", "amend", "--clear secret"]],
  authority_expired: [["To keep its work, and give it more time", "amend", "--expires 2h"]],
  budget_exhausted: [["To raise the task's own budget", "amend", "--budget KEY=VALUE"]],
};

function describeWait({ cause, until }: Wait): string {
  const time = new Date(until).toISOString().replace(/\.\d+/, "");
  const when = cause === "outage" ? `once the model answers, and waits until ${time}` : `from ${time}`;
  return `Under docket serve it goes on by itself ${when}.`;
}

/** The lines that end a blocked task: the host's own next step, and the others that may suit. */
export function describeWaysOn(task: TaskDetail, { command }: Context): string {
  const { id, reason, checks, receipt, steps, attempts = [] } = task;
  if (!reason) return "";
  const hasWorker = steps.some(({ status, call }) => status === "blocked" && !call);
  // Only a plan of which nothing has run is made anew.
  const isUntouched = steps.every(({ model, toolCalls }) => model === null && toolCalls === 0);
  // A worker mostly stops for reasons that have nothing to do with a check.
  const mayBeCheck =
    reason.code === "worker_blocked" ? receipt?.checks.some(({ now }) => now === "failed") : checks.length > 0;
  const suits = (way: Way) =>
    (way !== mendCheck || mayBeCheck) &&
    (way !== takeAttempt || attempts.some(({ status, verdicts }) => status === "blocked" && verdicts.length > 0)) &&
    (way !== sayMore || hasWorker) &&
    (reason.code !== "plan_denied" || (isUntouched && !steps.some(({ call }) => call)));
  const others = (ways[reason.code] ?? []).filter(suits);
  const lines = others.map(([when, name, rest]) => `${when}: ${command(`docket ${name} ${id} ${rest}`.trimEnd())}`);
  return [...(reason.wait ? [describeWait(reason.wait)] : []), `Next: ${command(reason.next)}`, ...lines].join("\n");
}
