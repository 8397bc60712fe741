import type { AttemptDetail, Diff, TaskDetail } from "@docket-agent/core";
import { useState } from "preact/hooks";
import { Awaited, Fold, Status, Table } from "../parts/basics.js";
import { Choices } from "../parts/choices.js";
import { Field } from "../parts/field.js";
import { count, duration, money } from "../parts/format.js";
import { DiffViewer, Markdown } from "../parts/lazy.js";
import { useFetched } from "../state/queries.js";
import { attemptChoices } from "./orders.js";

interface Props {
  readonly task: TaskDetail;
  readonly attempts: readonly AttemptDetail[];
}

function Work({ task, attempt }: { task: TaskDetail; attempt: AttemptDetail }) {
  const answer = useFetched<Diff>(`tasks/${task.id}/diff?attempt=${attempt.number}`, attempt.status);
  const { value: diff } = answer;
  return (
    <>
      {attempt.report && <Markdown text={attempt.report} />}
      {!diff ? (
        <Awaited answer={answer} />
      ) : diff.files.length === 0 ? (
        <p class="empty">It changed no file.</p>
      ) : (
        <DiffViewer patch={diff.patch} files={diff.files} />
      )}
    </>
  );
}

function Side({ task, attempts, label, first }: Props & { label: string; first: AttemptDetail | undefined }) {
  const [chosen, choose] = useState(String(first?.number));
  const attempt = attempts.find(({ number }) => String(number) === chosen);
  const options = attempts.map(({ number, status }) => [String(number), `Attempt ${number} (${status})`] as const);
  return (
    <section class="side">
      <Field label={label} options={options} value={chosen} set={choose} />
      {attempt && <Work key={chosen} task={task} attempt={attempt} />}
    </section>
  );
}

const rowOf = ({ number, step, status, model, tier, verdicts, filesChanged, usage }: AttemptDetail) => [
  number,
  step,
  <Status key="status" is={status} />,
  model ?? tier,
  verdicts.map(({ judge, verdict }) => `${judge}: ${verdict}`).join(", "),
  count(filesChanged.length, "file"),
  duration(usage.workingMs),
  money(usage.costUsd),
];

export function Attempts({ task, attempts }: Props) {
  const best = attempts.findLast(({ status }) => status === "adopted") ?? attempts[0];
  const rival =
    attempts.find((each) => each !== best && each.step === best?.step) ?? attempts.find((each) => each !== best);
  const rejected = attempts.filter(({ status, report }) => status === "blocked" && report !== null);
  return (
    <section aria-labelledby="attempts">
      <h2 id="attempts">Attempts</h2>
      {task.oneAttemptOnly && <p class="hint">{task.oneAttemptOnly}</p>}
      <div class="card">
        <Table
          label="Attempts"
          head={["Attempt", "Step", "Status", "Model", "Verdicts", "Changed", "Time", "Cost"]}
          rows={attempts.map(rowOf)}
        />
        {rival && (
          <Fold summary="Compare two attempts">
            {() => (
              <div class="halves">
                <Side task={task} attempts={attempts} label="This attempt" first={best} />
                <Side task={task} attempts={attempts} label="Against" first={rival} />
              </div>
            )}
          </Fold>
        )}
        <Choices of={rejected.flatMap(({ number }) => attemptChoices(task, number))} />
      </div>
    </section>
  );
}
