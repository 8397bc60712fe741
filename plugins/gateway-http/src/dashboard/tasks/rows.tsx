import type { TaskSummary } from "@docket-agent/core";
import { Ago, colorOf, Status } from "../parts/basics.js";
import { count, spaced, taskLink } from "../parts/format.js";

export interface Selection {
  readonly ids: ReadonlySet<string>;
  toggle(id: string): void;
}

function Row({ task, selection }: { task: TaskSummary; selection: Selection | undefined }) {
  const steps = task.steps.filter(({ status }) => status !== "dropped");
  const passed = steps.filter(({ status }) => status === "completed").length;
  const notes = [task.project, task.reason && spaced(task.reason.code), task.closed && "closed"].filter(Boolean);
  return (
    <li>
      {selection && (
        <label class="pick">
          <input type="checkbox" checked={selection.ids.has(task.id)} onInput={() => selection.toggle(task.id)} />
          <span class="unseen">Select {task.title}</span>
        </label>
      )}
      <a href={taskLink(task.id)}>
        <Status is={task.status} />
        <span class="name">
          {task.title} <span class="hint">{notes.join(" · ")}</span>
        </span>
        <span class="progress hint">
          <span class="bar" aria-hidden="true">
            {steps.map((step, index) => (
              <i key={index} class={colorOf(step.status)} />
            ))}
          </span>
          {steps.length > 0 && `${passed}/${count(steps.length, "step")}`}
        </span>
        <span class="hint when">
          <Ago time={task.createdAt} />
        </span>
      </a>
    </li>
  );
}

export const Rows = ({ tasks, selection }: { tasks: readonly TaskSummary[]; selection?: Selection }) => (
  <ul class="card tasks">
    {tasks.map((task) => (
      <Row key={task.id} task={task} selection={selection} />
    ))}
  </ul>
);

/** Each count of unfinished tasks leads to those tasks. */
export const Counts = ({ of = {} }: { of: Readonly<Record<string, number>> | undefined }) => (
  <p class="row hint grow counted">
    {Object.entries(of).map(
      ([status, number]) =>
        number > 0 && (
          <a key={status} href={`#/tasks?status=${status}`}>
            {number.toLocaleString("en-US")} {status}
          </a>
        ),
    )}
  </p>
);
