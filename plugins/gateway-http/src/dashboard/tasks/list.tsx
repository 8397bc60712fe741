import type { TaskPage } from "@docket-agent/core";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Overview } from "../../board.js";
import { Awaited, Title } from "../parts/basics.js";
import { addressOf } from "../state/browser.js";
import { usePolled } from "../state/queries.js";
import { Bulk } from "./bulk.js";
import { apiQueryOf, Filters } from "./filters.js";
import { Counts, Rows } from "./rows.js";

const pageSize = 25;

export function TaskList({ query, counts }: { query: URLSearchParams; counts: Overview["counts"] | undefined }) {
  const answer = usePolled<TaskPage>(`tasks?limit=${pageSize}&${apiQueryOf(query)}`);
  const { value: page, isStale } = answer;
  const cursors = query.getAll("after");
  const filters = new URLSearchParams([...query].filter(([name]) => name !== "after"));
  const pageAt = (after: readonly string[]) =>
    addressOf("/tasks", new URLSearchParams([...filters, ...after.map((cursor) => ["after", cursor])]));

  // An order goes only to tasks that are in sight.
  const [picked, setPicked] = useState<ReadonlySet<string>>(new Set());
  useLayoutEffect(() => setPicked(new Set()), [String(query)]);
  const listed = page?.tasks.map(({ id }) => id) ?? [];
  const ids = listed.filter((id) => picked.has(id));
  const toggle = (id: string) => setPicked(new Set(picked.has(id) ? ids.filter((each) => each !== id) : [...ids, id]));
  const hasAll = ids.length > 0 && ids.length === listed.length;

  // The buttons stay, even when they lead nowhere, so that they keep the focus.
  const turn = (label: string, to: readonly string[] | undefined) => (
    <button type="button" aria-disabled={!to} onClick={() => to && location.assign(pageAt(to))}>
      {label}
    </button>
  );
  const nothing =
    cursors.length > 0 ? (
      <span>
        This page has no tasks now. <a href={pageAt([])}>Go to the first page.</a>
      </span>
    ) : filters.size > 0 ? (
      <span>
        No task matches. <a href="#/tasks">Clear the filters.</a>
      </span>
    ) : (
      <span>
        No tasks yet. <a href="#/new">Submit one.</a>
      </span>
    );
  return (
    <section>
      <div class="row">
        <Title>Tasks</Title>
        <Counts of={counts} />
      </div>
      <Filters query={query} />
      <div class="actions row top bulk">
        <label class="pick">
          <input type="checkbox" checked={hasAll} onInput={() => setPicked(new Set(hasAll ? [] : listed))} />
          Select all
        </label>
        <Bulk
          picked={page?.tasks.filter(({ id }) => picked.has(id)) ?? []}
          blocked={String(filters) === "status=blocked" ? counts?.blocked : undefined}
          taken={(done) => setPicked(new Set(ids.filter((id) => !done.includes(id))))}
        />
      </div>
      {!page ? (
        <Awaited answer={answer} />
      ) : listed.length === 0 ? (
        <p class="card empty">{nothing}</p>
      ) : (
        <Rows tasks={page.tasks} selection={{ ids: picked, toggle }} />
      )}
      <div class="row" aria-busy={!!isStale}>
        {turn("Newer", cursors.length > 0 ? cursors.slice(0, -1) : undefined)}
        {turn("Older", page?.next && !isStale ? [...cursors, page.next] : undefined)}
        <span class="hint">Page {cursors.length + 1}</span>
      </div>
    </section>
  );
}
