import type { Hold, TaskDetail } from "@docket-agent/core";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { Ago, Awaited, Facts, Status, Title } from "../parts/basics.js";
import { Cards } from "../parts/cards.js";
import { Choices } from "../parts/choices.js";
import { count } from "../parts/format.js";
import { forgetTask, isGone } from "../state/gone-tasks.js";
import { useLiveTask } from "../state/live-task.js";
import { isFinal } from "../state/queries.js";
import { Aside } from "./aside.js";
import { Attempts } from "./attempts.js";
import { AuditTrail } from "./audit-trail.js";
import { Changes } from "./changes.js";
import { HoldCard } from "./hold.js";
import { cardsFor } from "./needs.js";
import { lesserChoices, reviewChoices } from "./orders.js";
import { Plan } from "./plan.js";
import { recordsOf, type StepRecord } from "./record.js";
import { Result } from "./result.js";
import { Rounds } from "./rounds.js";
import { Unsent } from "./unsent.js";

/** Why a task that needs nothing from the operator is not moving. */
function Delays({ task, records }: { task: TaskDetail; records: ReadonlyMap<number, StepRecord> }) {
  const retries = task.status === "running" ? [...records.values()].flatMap(({ retry }) => retry ?? []) : [];
  const texts = retries.map(
    ({ why, at, failures }) =>
      `The model has failed ${count(failures, "time")}, and is tried again at ${new Date(at).toLocaleTimeString()}. ${why}`,
  );
  const isHeld = task.status !== "blocked" && task.approvals.length === 0 && task.reason;
  if (!isHeld && texts.length === 0) return null;
  return <p class="card need amber text delay">{isHeld ? task.reason?.message : texts.join("\n")}</p>;
}

function Request({ task }: { task: TaskDetail }) {
  const followUp = task.earlier?.at(-1)?.followUp;
  const clarified = task.clarifications.filter((text) => !task.earlier?.some((each) => each.followUp === text));
  if (task.task === task.title && !followUp && clarified.length === 0) return null;
  return (
    <section class="card">
      <Facts
        of={{
          Request: task.task !== task.title && task.task,
          Clarified: clarified.join("\n\n"),
          "This round": followUp,
        }}
      />
    </section>
  );
}

export function TaskPage({ id, hold }: { id: string; hold: Hold | undefined }) {
  const { task, events, error } = useLiveTask(id);
  const records = useMemo(() => recordsOf(events), [events]);
  useLayoutEffect(() => void (isGone(error) && forgetTask(id)), [error]);
  if (!task) {
    return (
      <section>
        <Title hidden={!isFinal(error)}>{isGone(error) ? "There is no such task" : `Task ${id}`}</Title>
        <Awaited answer={{ error }} />
      </section>
    );
  }
  return (
    <>
      <div class="row top task-head">
        <div class="grow">
          <Title>{task.title}</Title>
          <p class="row hint">
            <span role="status">
              <Status is={task.status} />
            </span>
            {task.closed && <Status is="closed" />}
            <code>{task.id}</code>
            {task.project && <span>{task.project}</span>}
            <span>
              submitted <Ago time={task.createdAt} />
            </span>
          </p>
        </div>
      </div>
      <div class="review">
        <div class="actions">
          <Choices of={reviewChoices(task)} />
        </div>
        <Cards>{hold ? <HoldCard hold={hold} /> : cardsFor({ task })}</Cards>
        <Delays task={task} records={records} />
        <Unsent task={task} />
        <Result task={task} records={records} />
        <Request task={task} />
        <Changes task={task} />
      </div>
      {task.attempts && <Attempts task={task} attempts={task.attempts} />}
      <Rounds task={task} events={events} />
      <div class="task">
        <div>
          <Plan task={task} records={records} />
          <AuditTrail task={task.id} events={events} />
          <Choices of={lesserChoices(task)} />
        </div>
        <Aside task={task} />
      </div>
    </>
  );
}
