import type { AttemptDetail, StepDetail } from "@docket-agent/core";
import { Facts, Status } from "../parts/basics.js";
import { count, money } from "../parts/format.js";
import { Markdown } from "../parts/lazy.js";
import { Calls } from "./calls.js";
import type { StepRecord } from "./record.js";
import { VerdictFold } from "./verdict.js";

/** What a step's events show, as rows for `Facts`. */
export function recordFacts(task: string, part: string, record: StepRecord | undefined) {
  const { calls = [], returned = [], verdicts = [] } = record ?? {};
  const areClaims = calls.length > 0 && calls.every(({ isClaimed }) => isClaimed);
  return {
    [areClaims ? "Calls that the agent claims" : "Tool calls"]: calls.length > 0 && <Calls task={task} calls={calls} />,
    "Sent back": returned.join("\n"),
    Verdicts:
      verdicts.length > 0 &&
      verdicts.map((each) => <VerdictFold key={each.number} task={task} part={part} verdict={each} />),
  };
}

interface StepProps {
  readonly task: string;
  readonly step: StepDetail | AttemptDetail;
  /** As its events have it. */
  readonly number: number;
  readonly record: StepRecord | undefined;
  /** The task's result, which the page has shown already. */
  readonly result: string | null;
}

/** A step of the plan, or an attempt at one. */
export function Step({ task, step, number, record, result }: StepProps) {
  const [plan, attempt] = "task" in step ? [step, undefined] : [undefined, step];
  const { tokens = 0, costUsd = null } = record ?? {};
  const servedBy = step.servedBy && !step.model?.endsWith(step.servedBy) && `served by ${step.servedBy}`;
  const about = [
    plan?.call ? "command" : `${step.tier} tier`,
    step.model,
    servedBy,
    tokens > 0 && count(tokens, "token"),
    tokens > 0 && costUsd !== null && money(costUsd),
  ];
  const { Verdicts, ...work } = recordFacts(task, attempt ? `attempt=${attempt.number}` : `step=${number}`, record);
  return (
    <li class="card step" id={`step-${number}`} tabIndex={-1}>
      <div>
        <div class="row top">
          <h3 class="grow text">
            {plan ? `${number}. ${plan.task}` : `Attempt ${attempt.number} at step ${attempt.step}`}
          </h3>
          <Status is={step.status} />
        </div>
        <p class="hint">{about.filter(Boolean).join(" · ")}</p>
      </div>
      <Facts
        of={{
          "Why this tier": !plan?.call && plan?.reason,
          "Must show": plan?.evidence,
          Check: plan?.check && <code>{plan.check}</code>,
          "May write": plan?.writes && <code>{plan.writes.join(", ") || "nothing"}</code>,
          ...work,
          Report: step.report && step.report !== result && <Markdown text={step.report} />,
          Verdicts,
          Stopped: attempt?.blockedBy?.message,
          "Accepted by you": step.override,
        }}
      />
    </li>
  );
}
