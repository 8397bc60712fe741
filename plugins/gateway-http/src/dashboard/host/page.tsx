import type { ComponentChildren } from "preact";
import type { Providers, Schedules, Spend } from "../../openapi/host.js";
import { Ago, Awaited, Status, Table, Title, Toggle } from "../parts/basics.js";
import { count, money, taskLink, until } from "../parts/format.js";
import { SpendChart } from "../parts/lazy.js";
import { addressOf } from "../state/browser.js";
import { type Answer, usePolled } from "../state/queries.js";
import { lastDays, seriesOf } from "./spend-series.js";

const refreshMs = 5000;

function Part<Value>({
  title,
  answer,
  children,
}: {
  title: string;
  answer: Answer<Value>;
  children: (value: Value) => ComponentChildren;
}) {
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      {answer.value ? children(answer.value) : <Awaited answer={answer} />}
    </section>
  );
}

function SpendPart({ query }: { query: URLSearchParams }) {
  const length = [7, 90].find((each) => query.get("days") === String(each)) ?? 30;
  const by = query.get("by") === "project" ? "project" : "model";
  const choose = (name: string) => (value: unknown) =>
    location.replace(addressOf("/host", new URLSearchParams({ ...Object.fromEntries(query), [name]: String(value) })));
  const body = (spend: Spend) => {
    const days = lastDays(length, Date.now());
    const hasPrices = spend.rows.length === 0 || spend.rows.some(({ costUsd }) => costUsd);
    const measure = (query.get("measure") ?? (hasPrices ? "cost" : "tokens")) === "cost" ? "cost" : "tokens";
    const series = seriesOf(spend, days, by, measure);
    const rows = series.map(({ name, calls, tokens, costUsd, isUnpriced }) => [
      name,
      calls.toLocaleString("en-US"),
      tokens.toLocaleString("en-US"),
      isUnpriced ? (costUsd > 0 ? `over ${money(costUsd)}` : "unknown") : money(costUsd),
    ]);
    return (
      <>
        <div class="row toggles">
          <Toggle
            label="Group"
            of={[
              ["By model", "model"],
              ["By project", "project"],
            ]}
            value={by}
            choose={choose("by")}
          />
          <Toggle
            label="Measure"
            of={[
              ["Cost", "cost"],
              ["Tokens", "tokens"],
            ]}
            value={measure}
            choose={choose("measure")}
          />
          <Toggle
            label="Period"
            of={[7, 30, 90].map((each) => [`${each} days`, each] as const)}
            value={length}
            choose={choose("days")}
          />
        </div>
        {series.length === 0 ? (
          <p class="empty">Nothing was spent in these days.</p>
        ) : (
          <>
            <SpendChart series={series} days={days} measure={measure} />
            <Table label="Spend" head={[by === "model" ? "Model" : "Project", "Calls", "Tokens", "Cost"]} rows={rows} />
            <p class="hint">
              Days are in UTC.
              {series.some(({ isUnpriced }) => isUnpriced) && " Calls with no price add nothing to the cost."}
            </p>
          </>
        )}
      </>
    );
  };
  return (
    <Part title="Spend" answer={usePolled<Spend>(`spend?days=${length}`, 6 * refreshMs)}>
      {body}
    </Part>
  );
}

function providerRow({
  name,
  state,
  reason,
  since,
  nextProbeAt,
  requestsPerSecond,
  waiting,
}: Providers["providers"][number]) {
  const notes = [
    reason,
    requestsPerSecond !== undefined && `Held to ${requestsPerSecond} requests a second.`,
    nextProbeAt && `Next try ${until(Date.parse(nextProbeAt))}.`,
    waiting > 0 && `${count(waiting, "task")} waiting.`,
  ];
  return [
    name,
    <Status key="state" is={state} />,
    since && <Ago key="since" time={since} />,
    notes.filter(Boolean).join(" ") || "No failure is known.",
  ];
}

function scheduleRow({ name, title, status, cron, timeZone, nextAt, firings: [last] }: Schedules["schedules"][number]) {
  const ending = last && (
    <Status is={last.outcome === "submitted" ? (last.taskStatus ?? last.outcome) : last.outcome} />
  );
  return [
    <>
      {name} <p class="hint">{title}</p>
    </>,
    <>
      <code>{cron}</code> <p class="hint">{timeZone}</p>
    </>,
    last ? (
      <>
        {ending}{" "}
        {last.task ? (
          <a href={taskLink(last.task)}>
            <Ago time={last.at} />
          </a>
        ) : (
          <Ago time={last.at} />
        )}
        <p class="hint">{last.message}</p>
      </>
    ) : (
      "Never"
    ),
    nextAt ? (
      <>
        {until(Date.parse(nextAt))} <p class="hint">{new Date(nextAt).toLocaleString()}</p>
      </>
    ) : (
      status
    ),
  ];
}

export const HostPage = ({ query }: { query: URLSearchParams }) => (
  <>
    <Title>Host</Title>
    <Part title="Providers" answer={usePolled<Providers>("providers", refreshMs)}>
      {({ providers }) => (
        <Table label="Providers" head={["Provider", "State", "Since", "Details"]} rows={providers.map(providerRow)} />
      )}
    </Part>
    <SpendPart query={query} />
    <Part title="Schedules" answer={usePolled<Schedules>("schedules", refreshMs)}>
      {({ schedules }) =>
        schedules.length === 0 ? (
          <p class="empty">
            There are none. To add one, see <code>docket schedules --help</code>.
          </p>
        ) : (
          <Table
            label="Schedules"
            head={["Schedule", "When", "Last run", "Next run"]}
            rows={schedules.map(scheduleRow)}
          />
        )
      }
    </Part>
  </>
);
