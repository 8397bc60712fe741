import type { TaskPage } from "@docket-agent/core";
import type { Overview } from "../../board.js";
import { Ago, Title } from "../parts/basics.js";
import { Cards } from "../parts/cards.js";
import { taskLink } from "../parts/format.js";
import { usePolled } from "../state/queries.js";
import { HoldCard } from "../task/hold.js";
import { cardsFor } from "../task/needs.js";
import { Counts, Rows } from "./rows.js";

/** So few that the list of tasks stays within reach. */
const needsShown = 4;

function Latest({ counts }: { counts: Overview["counts"] | undefined }) {
  const { value: page } = usePolled<TaskPage>("tasks?limit=25");
  return (
    <section aria-labelledby="tasks">
      <div class="row">
        <h2 id="tasks">Latest tasks</h2>
        <Counts of={counts} />
        <a href="#/tasks">Search and filter</a>
      </div>
      {page?.tasks.length === 0 ? (
        <p class="card empty">
          <span>
            No tasks yet. <a href="#/new">Submit one.</a>
          </span>
        </p>
      ) : (
        <Rows tasks={page?.tasks ?? []} />
      )}
    </section>
  );
}

/** With `hasAll`, only what needs the operator, and all of that. */
export function Home({ overview, hasAll }: { overview: Overview | undefined; hasAll: boolean }) {
  const { needs = [], holds = [], needing = 0 } = overview ?? {};
  const shown = hasAll ? needs : needs.slice(0, needsShown);
  const held = (hasAll ? holds : holds.slice(0, needsShown)).map((hold) => (
    <HoldCard key={hold.task} hold={hold} isInList />
  ));
  const unshown = needing - shown.length - held.length;
  const cards = shown.flatMap((task) => {
    const about = (
      <h3>
        <a class="about" href={taskLink(task.id)}>
          {task.title}
        </a>{" "}
        <span class="hint">
          <Ago time={task.since} />
        </span>
      </h3>
    );
    return cardsFor({ task, about });
  });
  return (
    <>
      <Title hidden>Overview</Title>
      <section aria-labelledby="needs">
        <div class="row">
          <h2 id="needs" class="grow">
            Needs you {needing > 0 && <span class="badge">{needing}</span>}
          </h2>
          {!hasAll && unshown > 0 && <a href="#/needs">Show all {needing}</a>}
        </div>
        {overview && needing === 0 && <p class="card empty">Nothing needs you.</p>}
        <Cards>{[...cards, ...held]}</Cards>
        {hasAll && unshown > 0 && (
          <p class="hint">
            {unshown} more follow as these are dealt with. <a href="#/tasks?status=blocked">Give an order to many.</a>
          </p>
        )}
      </section>
      {!hasAll && <Latest counts={overview?.counts} />}
    </>
  );
}
