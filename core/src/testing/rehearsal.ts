import type { ChangeEvidence, Judgment, RecordedCall, Verdict } from "../contract/judge.js";
import type { Strategy } from "../contract/strategy.js";
import type { PlannedStep, Reason, Request } from "../contract/task.js";
import type { Spent } from "../contract/task-views.js";
import type { Workspaces } from "../contract/workspace.js";
import { type Lane, questionLane, type Round } from "../dispatcher/call.js";
import { consult } from "../dispatcher/decide/consult.js";
import { moveStep } from "../dispatcher/decide/move-step.js";
import { perform } from "../dispatcher/perform.js";
import type { Runtime } from "../dispatcher/runtime.js";
import { Sessions } from "../dispatcher/sessions/sessions.js";
import { Draft } from "../task/draft.js";
import { blankTask, hasPassed, reasonOf, type Step } from "../task/state.js";
import { viewOf } from "../task/views/present.js";
import type { Writes } from "../task/writes.js";

/** A rehearsal takes one part of a task through the dispatcher's own code, in memory. No worker, tool or check runs. */

export type Asked = Pick<Request, "task" | "outcomes">;

/** A worker's turn at the first of the steps, as the host would have recorded it. */
export interface Work extends Asked {
  readonly steps: readonly Pick<PlannedStep, "task" | "evidence" | "outcomes">[];
  readonly calls: readonly Omit<RecordedCall, "step">[];
  readonly report: string;
  /** What the host's snapshots would have shown. There are no files, so no judge can read or fork them. */
  readonly change?: Pick<ChangeEvidence, "files" | "diff"> | undefined;
}

/** Either `result` or `failure` is set. */
export interface Rehearsed<Result> {
  readonly result: Result | undefined;
  readonly failure: Reason | undefined;
  readonly spent: Spent;
}

export interface Judged {
  readonly verdict: Verdict;
  readonly verdicts: readonly (Judgment & { readonly judge: string })[];
}

const blank = blankTask("rehearsal");
const authority = { ...blank.entry.authority, budget: { modelCalls: 100, workingMs: 3_600_000 } };

function begin({ task, outcomes }: Asked, runtime: Runtime, strategy?: Strategy): Round {
  const draft = new Draft(blank, runtime.clock.now());
  draft.add({ type: "submitted", entry: { ...blank.entry, task, outcomes, authority } });
  // Only a question or a judge gets a slot, so no step is ever worked on.
  const takeSlot = (lane: Lane) => lane === questionLane || draft.step(lane).phase.name === "judging";
  const sessions = new Sessions(
    runtime,
    async function* () {},
    () => {},
  );
  const withNoProject = { ...runtime, context: async () => undefined };
  const round = {
    draft,
    strategy,
    sessions,
    calls: [],
    takeSlot,
    isAttended: true,
    writer: () => true,
    askForSnapshot() {},
    fork: () => false,
    snapshot: () => undefined,
  };
  return { ...round, runtime: withNoProject };
}

const stretch = { from: "before", to: "after", dependencies: [], notes: [] };
/** The first step has written between two snapshots. */
const written: Writes = {
  ...blank.writes,
  start: { stretches: 0, at: 0, installed: undefined, isFixed: true },
  stretches: [{ ...stretch, generation: blank.generation, steps: [{ number: 1, paths: undefined, ran: "edits" }] }],
};

async function workspacesWith(change: Work["change"]): Promise<Workspaces> {
  if (!change) throw new Error("A rehearsal has no workspace.");
  const diff: Workspaces["diff"] = async () => ({ files: change.files, patch: change.diff, refs: [], notes: [] });
  return { diff } as Workspaces;
}

async function performCalls({ draft, runtime, calls }: Round, change?: Work["change"]): Promise<void> {
  const options = {
    signal: new AbortController().signal,
    interactive: false,
    workspaces: () => workspacesWith(change),
    commit: async (decide: (draft: Draft) => void) => decide(draft),
  };
  for (const call of calls.splice(0)) {
    const task = change ? { ...draft.task, writes: written } : draft.task;
    for (const result of await perform(call, task, runtime, options)) draft.add(result);
  }
}

/** True when the strategy begins a task with a question to a model. */
export const asksPlanner = (strategy: Strategy): boolean =>
  strategy.decide(viewOf(blank)).some(({ type }) => type === "ask");

export async function rehearsePlan(
  asked: Asked,
  runtime: Runtime,
  strategy: Strategy,
): Promise<Rehearsed<PlannedStep[]>> {
  const round = begin(runtime.secrets.maskAll(asked), runtime, strategy);
  for (;;) {
    const stop = round.draft.task.halt ?? consult(round, strategy);
    const { steps, spent } = round.draft.task;
    if (steps.length > 0) return { result: steps.map(({ plan }) => plan), failure: undefined, spent };
    if (stop || round.calls.length === 0) {
      const failure = stop ?? { code: "strategy_failed", message: `The ${strategy.id} strategy made no plan.` };
      return { result: undefined, failure, spent };
    }
    await performCalls(round);
  }
}

export async function rehearseCheck(given: Work, runtime: Runtime): Promise<Rehearsed<Judged>> {
  const work = runtime.secrets.maskAll(given);
  const round = begin(work, runtime);
  const { draft } = round;
  draft.add({ type: "planned", steps: work.steps.map((step) => ({ ...step, tier: "simple", reason: "" })) });
  draft.add({ type: "step_started", step: 1, tier: "simple" });
  for (const { tool, arguments: input, outcome, output } of work.calls) {
    draft.add({ type: "tools_requested", step: 1, calls: [{ id: "call", name: tool, arguments: input }] });
    draft.add({ type: "tool_returned", step: 1, ms: 0, outcome, output });
  }
  draft.add({ type: "reported", step: 1, ms: 0, text: work.report.trim(), status: "complete" });
  while (draft.step(1).phase.name === "judging") {
    moveStep(round, 1);
    await performCalls(round, work.change);
  }
  const step = draft.step(1);
  const verdict = verdictOn(step);
  const result = verdict && { verdict, verdicts: step.verdicts };
  return { result, failure: verdict ? undefined : reasonOf(step), spent: draft.task.spent };
}

function verdictOn(step: Step): Verdict | undefined {
  if (hasPassed(step)) return "completed";
  if (step.rejected.length > 0) return "incomplete";
  const code = reasonOf(step)?.code;
  return code === "judge_blocked" ? "blocked" : code === "judge_inconclusive" ? "inconclusive" : undefined;
}
