import type { TaskDetail } from "@docket-agent/core";
import { setDraft, useDrafts } from "../state/drafts.js";
import { draftsOffered } from "./orders.js";
import { planDraftName, type StepDraft } from "./plan-draft.js";

/** What was typed into forms that are gone, because the task has moved on. */
export function Unsent({ task }: { task: TaskDetail }) {
  const offered = draftsOffered(task);
  const left = Object.entries(useDrafts()).flatMap(([name, value]) => {
    if (name === planDraftName(task) && !task.orders.includes("editPlan")) {
      return { name, text: (value as StepDraft[]).map((step, index) => `${index + 1}. ${step.task}`).join("\n") };
    }
    return name.startsWith(`${task.id}/`) && typeof value === "string" && !offered.has(name)
      ? { name, text: value }
      : [];
  });
  if (left.length === 0) return null;
  return (
    <section class="card unsent">
      <h2>Not sent</h2>
      <p class="hint">The task moved on while you were writing this.</p>
      {left.map(({ name, text }) => (
        <div key={name} class="row top">
          <p class="grow text">{text}</p>
          <button type="button" class="quiet" onClick={() => setDraft(name, undefined)}>
            Discard
          </button>
        </div>
      ))}
    </section>
  );
}
