import type { TaskDetail, TaskEvent } from "@docket-agent/core";
import { Ago, Facts, Fold } from "../parts/basics.js";
import { DiffViewer, Markdown } from "../parts/lazy.js";
import { recordsOf } from "./record.js";
import { recordFacts } from "./step.js";

interface Props {
  readonly task: TaskDetail;
  readonly events: readonly TaskEvent[];
}

/** The steps and attempts of the round that ended after `end` events. */
function Work({ task, events, end }: Props & { end: number }) {
  const started = events.slice(0, end).filter((event) => event.type === "attempt_started" || event.type === "reopened");
  const attempts = started.slice(started.findLastIndex(({ type }) => type === "reopened") + 1);
  return [...recordsOf(events, end)].map(([number, record]) => {
    const [attempt] = attempts.flatMap((each) =>
      each.type === "attempt_started" && each.step === number ? each.attempt : [],
    );
    return (
      <div key={number} class="given">
        <p class="kind plain">{attempt ? `Attempt ${attempt}` : `Step ${number}`}</p>
        <Facts of={recordFacts(task.id, attempt ? `attempt=${attempt}` : `step=${number}`, record)} />
      </div>
    );
  });
}

/** Each follow-up or fresh start ends a round. */
export function Rounds({ task, events }: Props) {
  const ends = events.flatMap((event, end) => (event.type === "reopened" ? { ...event, end } : []));
  if (ends.length === 0) return null;
  const askedIn = (round: number) =>
    round === 0 ? task.task : (ends[round - 1]?.earlier?.followUp ?? "To start afresh.");
  return (
    <section aria-labelledby="rounds">
      <h2 id="rounds">Earlier rounds</h2>
      {ends.map(({ earlier, end, at }, round) => (
        <article key={end} class="card round">
          <h3>
            Round {round + 1}{" "}
            <span class="hint">
              until <Ago time={at} />
            </span>
          </h3>
          <Facts of={{ "You asked": askedIn(round), Report: earlier?.report && <Markdown text={earlier.report} /> }} />
          <div>
            {earlier?.diff && <Fold summary="The changes by then">{() => <DiffViewer patch={earlier.diff} />}</Fold>}
            <Fold summary="Its calls and verdicts">{() => <Work task={task} events={events} end={end} />}</Fold>
          </div>
        </article>
      ))}
    </section>
  );
}
