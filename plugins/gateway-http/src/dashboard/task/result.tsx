import type { Receipt, TaskDetail } from "@docket-agent/core";
import { receiptLines } from "@docket-agent/kit/receipt";
import { isFinished } from "@docket-agent/kit/status";
import { inSight } from "../parts/exact-text.js";
import { Markdown } from "../parts/lazy.js";
import type { StepRecord } from "./record.js";
import { VerdictFold } from "./verdict.js";

const marks = {
  good: ["green", "✓", "Proved"],
  bad: ["red", "✕", "Failed"],
  doubt: ["amber", "!", "Not proved"],
  plain: ["plain", "·", "Note"],
} as const;

const ReceiptList = ({ receipt }: { receipt: Receipt }) => (
  <ul class="receipt">
    {receiptLines(receipt).map(({ label, tone, words }, index) => (
      <li key={index} class={marks[tone][0]}>
        <span role="img" aria-label={marks[tone][2]}>
          {marks[tone][1]}
        </span>
        <p>
          <b>{label}</b>{" "}
          {words.map((word, at) => (typeof word === "string" ? word : <code key={at}>{inSight(word.quoted)}</code>))}
        </p>
      </li>
    ))}
  </ul>
);

/** The verdicts that were given last, of the attempt that was adopted if there is one. */
function LastVerdicts({ task, records }: Props) {
  const beaten = (number: number) =>
    task.attempts?.some((each) => each.stepInEvents === number && each.status === "discarded");
  const latest = [...records].filter(([number]) => !beaten(number)).flatMap(([, { verdicts }]) => verdicts.slice(-1));
  const number = latest.toSorted((a, b) => b.number - a.number)[0]?.step ?? 0;
  const attempt = task.attempts?.find(({ stepInEvents }) => stepInEvents === number);
  const { length } = (attempt ?? task.steps[number - 1])?.verdicts ?? [];
  const part = attempt ? `attempt=${attempt.number}` : `step=${number}`;
  const verdicts = length > 0 ? records.get(number)?.verdicts.slice(-length) : [];
  return (
    <div class="last-verdicts">
      {verdicts?.map((each) => (
        <VerdictFold key={each.number} task={task.id} part={part} verdict={each} />
      ))}
    </div>
  );
}

interface Props {
  readonly task: TaskDetail;
  readonly records: ReadonlyMap<number, StepRecord>;
}

/** What the host proved, beside what the worker says. */
export function Result({ task, records }: Props) {
  const { receipt, result, status } = task;
  if (result === null && !(receipt && (isFinished(status) || status === "blocked" || status === "waiting")))
    return null;
  const report = result ?? task.steps.findLast((step) => step.report)?.report;
  return (
    <section class="card result-card" aria-label="Result">
      <div class="halves">
        {receipt && (
          <section>
            <h2>Receipt</h2>
            <ReceiptList receipt={receipt} />
          </section>
        )}
        <section>
          <h2>{result === null ? "Latest report" : "Report"}</h2>
          {report ? <Markdown text={report} /> : <p class="empty">The worker gave no report.</p>}
        </section>
      </div>
      <LastVerdicts task={task} records={records} />
    </section>
  );
}
