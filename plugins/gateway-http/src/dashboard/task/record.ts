import type { TaskEvent, ToolCall } from "@docket-agent/core";

export interface Call {
  readonly tool: string;
  readonly arguments: string;
  /** The path or the command, once the gates have seen it. */
  target?: string;
  /** With its number among the task's events. */
  result?: Pick<Extract<TaskEvent, { type: "tool_returned" }>, "outcome"> & {
    readonly ms?: number;
    readonly number: number;
  };
  /** An outside agent says that it made the call. */
  readonly isClaimed?: boolean;
}

export type Verdict = Extract<TaskEvent, { type: "judge_answered" }> & {
  /** Among the task's events. */
  readonly number: number;
};

export interface StepRecord {
  readonly calls: Call[];
  /** What the judges found missing, each time that they sent the step back. */
  readonly returned: string[];
  /** Every verdict, oldest first. */
  readonly verdicts: Verdict[];
  /** Set while the latest request to the model has failed, and is to be made again. */
  retry?: { readonly why: string; readonly at: number; readonly failures: number } | undefined;
  tokens: number;
  costUsd: number | null;
}

const targetOf = ({ access }: Extract<TaskEvent, { type: "tool_called" }>) =>
  "command" in access ? access.command : "path" in access ? access.path : "";

/** What each step did, by step number, in the generation that ends after `end` events. */
export function recordsOf(all: readonly TaskEvent[], end = all.length): Map<number, StepRecord> {
  const events = all.slice(0, end);
  const records = new Map<number, StepRecord>();
  const unanswered = new Map<number, ToolCall[]>();
  const underWay = new Map<number, Call[]>();
  const cutOff = new Set<Call>();
  const first = events.findLastIndex(({ type }) => type === "reopened") + 1;
  for (const [index, event] of events.slice(first).entries()) {
    const step = "step" in event ? event.step : undefined;
    if (step === undefined) continue;
    const record = records.get(step) ?? { calls: [], returned: [], verdicts: [], tokens: 0, costUsd: 0 };
    records.set(step, record);

    if (event.type === "model_replied" || ("usage" in event && event.usage)) {
      const { inputTokens = 0, outputTokens = 0, costUsd } = event.usage ?? {};
      record.tokens += inputTokens + outputTokens;
      record.costUsd = record.costUsd === null || costUsd === undefined ? null : record.costUsd + costUsd;
    }
    // A task from before `tools_requested` existed has its calls only in the replies.
    if (event.type === "model_replied" || event.type === "tools_requested") unanswered.set(step, [...event.calls]);
    if (event.type === "agent_claimed") {
      const result = { outcome: event.outcome, number: first + index + 1 };
      record.calls.push({ tool: event.tool, arguments: event.title, result, isClaimed: true });
    }
    if (event.type === "judge_answered") record.verdicts.push({ ...event, number: first + index + 1 });
    if (event.type === "model_replied" || event.type === "step_blocked") record.retry = undefined;
    if (event.type === "model_failed") {
      const failures = (record.retry?.failures ?? 0) + 1;
      record.retry =
        event.retryAt === undefined ? undefined : { why: event.reason.message, at: event.retryAt, failures };
    }
    if (event.type === "step_returned") record.returned.push(event.missing);
    const open = underWay.get(step) ?? [];
    underWay.set(step, open);
    // A call that is run again after a crash has a second intent.
    if (event.type === "interrupted") for (const call of open) cutOff.add(call);
    if (event.type !== "tool_called" && event.type !== "tool_returned") continue;

    // Reads that run together have all their intents first. A call that the gates refuse has none.
    let call = event.type === "tool_returned" ? open[0] : open.find((each) => cutOff.delete(each));
    if (!call) {
      const asked = unanswered.get(step)?.shift();
      call = { tool: asked?.name ?? ("tool" in event ? event.tool : "call"), arguments: asked?.arguments ?? "" };
      record.calls.push(call);
      open.push(call);
    }
    if (event.type === "tool_called") call.target = targetOf(event);
    else {
      call.result = { ...event, number: first + index + 1 };
      open.shift();
    }
  }
  return records;
}
