import { useLayoutEffect, useState } from "preact/hooks";
import type { Project } from "../../openapi/host.js";
import { Field } from "../parts/field.js";
import { addressOf, parseAddress } from "../state/browser.js";
import { useFetched } from "../state/queries.js";

const statuses = ["unfinished", "queued", "running", "waiting", "blocked", "completed", "cancelled"];
const typingMs = 200;

/** The address has the operator's own days, and the host is given their first and last moments. */
function momentOf(day: string, time: string): string {
  const date = new Date(`${day}T${time}`);
  return Number.isNaN(date.getTime()) ? day : date.toISOString();
}

/** The API's query for the filters and the page in the address. */
export function apiQueryOf(query: URLSearchParams): URLSearchParams {
  const { search, status, project, since, until } = Object.fromEntries(query);
  const all = {
    search: search?.trim(),
    ...(status === "unfinished" ? { unfinished: "true" } : { status }),
    project,
    since: since && momentOf(since, "00:00:00.000"),
    until: until && momentOf(until, "23:59:59.999"),
    cursor: query.getAll("after").at(-1),
  };
  return new URLSearchParams(Object.entries(all).filter((entry): entry is [string, string] => !!entry[1]));
}

export function Filters({ query }: { query: URLSearchParams }) {
  const projects = useFetched<Project[]>("projects").value?.map(({ name }) => name) ?? [];
  const addressWith = (name: string, value: string) => {
    // The address may have changed again since the page was drawn.
    const next = parseAddress(location.hash).query;
    next.delete("after");
    if (value) next.set(name, value);
    else next.delete(name);
    return addressOf("/tasks", next);
  };
  const bound = (name: string) => ({
    value: query.get(name) ?? "",
    set: (value: string) => location.assign(addressWith(name, value)),
  });

  // The address follows the typing after a pause, and one search is one step of the history.
  const searched = query.get("search") ?? "";
  const [typed, setTyped] = useState<string>();
  useLayoutEffect(() => {
    if (typed === undefined) return undefined;
    if (typed === searched) return setTyped(undefined);
    const timer = setTimeout(() => location[searched ? "replace" : "assign"](addressWith("search", typed)), typingMs);
    return () => clearTimeout(timer);
  }, [typed, String(query)]);

  const { project } = Object.fromEntries(query);
  const names = [...new Set([...projects, ...(project && project !== "none" ? [project] : [])])];
  const same = (name: string) => [name, name] as const;
  return (
    <search class="filters">
      <Field
        label="Search"
        type="search"
        placeholder="Words in a request or a report"
        value={typed ?? searched}
        set={setTyped}
      />
      <Field label="Status" options={[["", "Any"], ...statuses.map(same)]} {...bound("status")} />
      <Field
        label="Project"
        options={[["", "Any"], ...names.map(same), ["none", "No project"]]}
        {...bound("project")}
      />
      <Field label="From" type="date" {...bound("since")} />
      <Field label="To" type="date" {...bound("until")} />
    </search>
  );
}
