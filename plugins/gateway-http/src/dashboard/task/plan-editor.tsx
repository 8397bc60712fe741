import type { TaskDetail } from "@docket-agent/core";
import { useState } from "preact/hooks";
import { Problem } from "../parts/basics.js";
import { ExactText } from "../parts/exact-text.js";
import { Field, Form } from "../parts/field.js";
import { plainWords } from "../parts/plain-words.js";
import { setDraft } from "../state/drafts.js";
import { useOrder } from "../state/order.js";
import { blankStep, faultIn, planDraftName, type StepDraft, stepOf, withoutStep } from "./plan-draft.js";

const tiers = ["simple", "medium", "high"].map((tier) => [tier, tier] as const);

export function PlanEditor({ task, steps }: { task: TaskDetail; steps: readonly StepDraft[] }) {
  const { give, busy, fault: refusal } = useOrder();
  const [fault, setFault] = useState<ReturnType<typeof faultIn>>();
  // The editor hides the plan, so a save is for the revision at which the editor opened, until the operator is told.
  const [revision, setRevision] = useState<number | undefined>(task.revision);
  const keep = (next: readonly StepDraft[] | undefined) => {
    setFault(undefined);
    setDraft(planDraftName(task), next);
  };
  async function save() {
    setFault(faultIn(steps));
    if (faultIn(steps)) return;
    const order = { label: "Save plan", path: `tasks/${task.id}/plan`, body: { steps: steps.map(stepOf) }, task };
    const seen = { revision: revision ?? task.revision, onStale: () => setRevision(undefined) };
    if (await give({ ...order, ...seen, done: "The plan is saved." }, true)) keep(undefined);
  }
  const editor = (step: StepDraft, index: number) => {
    const bound = (field: Exclude<keyof StepDraft, "call">) => ({
      value: step[field],
      set: (value: string) => keep(steps.with(index, { ...step, [field]: value })),
      fault: fault?.index === index && fault.field === field ? fault.text : undefined,
    });
    return (
      <fieldset key={index} class="card" aria-label={`Step ${index + 1}`}>
        <Field label={`Step ${index + 1}`} rows={2} {...bound("task")} takesFocus={index === 0 || step === blankStep} />
        {step.call && <ExactText text={JSON.stringify(step.call, null, 2)} />}
        <Field label="Must show" {...bound("evidence")} />
        <div class="columns small">
          <Field label="Tier" options={tiers} {...bound("tier")} />
          <Field label="After steps" placeholder="All before it" hint="Numbers, or “none”." {...bound("after")} />
          {task.outcomes.length > 0 && (
            <Field label="Serves outcomes" hint="By their numbers." {...bound("outcomes")} />
          )}
        </div>
        <div class="columns">
          <Field
            label="May write"
            rows={1}
            isCode
            placeholder="Anything"
            hint="Paths, one a line, or “none”."
            {...bound("writes")}
          />
          <Field label="Check" rows={1} isCode hint="A command that must succeed." {...bound("check")} />
        </div>
        {steps.length > 1 && (
          <div class="row">
            <button type="button" onClick={() => keep(withoutStep(steps, index))}>
              Remove step {index + 1}
            </button>
          </div>
        )}
      </fieldset>
    );
  };
  return (
    <Form submit={save}>
      {steps.map(editor)}
      <Problem text={refusal && plainWords(refusal.message)} />
      <div class="row">
        <button type="submit" class="primary" aria-disabled={busy}>
          Save plan
        </button>
        <button type="button" onClick={() => keep([...steps, blankStep])}>
          Add a step
        </button>
        <button type="button" onClick={() => keep(undefined)}>
          Discard edits
        </button>
      </div>
    </Form>
  );
}
