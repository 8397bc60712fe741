import type { AttemptDetail, StepDetail, TaskDetail } from "@docket-agent/core";
import { PlanGraph } from "../parts/lazy.js";
import { setDraft, useDraft } from "../state/drafts.js";
import { draftOf, planDraftName, type StepDraft } from "./plan-draft.js";
import { PlanEditor } from "./plan-editor.js";
import type { StepRecord } from "./record.js";
import { Step } from "./step.js";

export function Plan({ task, records }: { task: TaskDetail; records: ReadonlyMap<number, StepRecord> }) {
  const { id, steps, attempts = [], generation, result } = task;
  const draft = useDraft<StepDraft[]>(planDraftName(task));
  const mayEdit = task.orders.includes("editPlan");
  const card = (step: StepDetail | AttemptDetail, number: number) => (
    <Step
      key={`${generation}/${number}`}
      task={id}
      step={step}
      number={number}
      record={records.get(number)}
      result={result}
    />
  );
  return (
    <section aria-labelledby="plan">
      <div class="row">
        <h2 id="plan" class="grow">
          Plan
        </h2>
        {mayEdit && !draft && (
          <button type="button" onClick={() => setDraft(planDraftName(task), steps.map(draftOf))}>
            Edit plan
          </button>
        )}
      </div>
      {steps.length === 0 && <p class="card empty">There is no plan yet.</p>}
      {mayEdit && draft ? (
        <PlanEditor task={task} steps={draft} />
      ) : (
        <>
          {steps.length > 1 && <PlanGraph steps={steps} />}
          <ol class="steps">
            {steps.map((step, index) => card(step, index + 1))}
            {attempts.map((attempt) => card(attempt, attempt.stepInEvents))}
          </ol>
        </>
      )}
    </section>
  );
}
