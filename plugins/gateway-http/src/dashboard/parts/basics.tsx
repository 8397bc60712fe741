import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Answer } from "../state/queries.js";
import { ago } from "./format.js";
import { plainWords } from "./plain-words.js";

const colors: Record<string, string> = {
  running: "blue",
  judging: "blue",
  completed: "green",
  chosen: "blue",
  adopted: "green",
  succeeded: "green",
  confirmed: "green",
  waiting: "amber",
  accepted: "amber",
  incomplete: "amber",
  inconclusive: "amber",
  unknown: "amber",
  blocked: "red",
  failed: "red",
  refused: "red",
  down: "red",
  up: "green",
  applied: "green",
  limited: "amber",
  skipped: "amber",
  undone: "amber",
};

export const colorOf = (status: string): string => colors[status] ?? "plain";

export const Status = ({ is }: { is: string }) => <span class={`status ${colorOf(is)}`}>{is}</span>;

export function Ago({ time }: { time: number | string }) {
  const date = new Date(time);
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {ago(date.getTime())}
    </time>
  );
}

/** A page's title. It takes the focus, so that a keyboard or a screen reader starts from the new page. */
export function Title({ children, hidden }: { children: ComponentChildren; hidden?: boolean }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus({ preventScroll: true }), []);
  return (
    <h1 ref={heading} tabIndex={-1} class={hidden ? "unseen" : undefined}>
      {children}
    </h1>
  );
}

/** Its body is drawn only while it is open, since a tool's output can be a million characters. */
export function Fold({ summary, children }: { summary: ComponentChildren; children: () => ComponentChildren }) {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {open && children()}
    </details>
  );
}

/** Names and values. A row with no value is left out. */
export function Facts({ of }: { of: Record<string, ComponentChildren> }) {
  return (
    <dl class="facts">
      {Object.entries(of).map(([name, value]) =>
        value ? (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ) : null,
      )}
    </dl>
  );
}

export const Problem = ({ text }: { text: string | undefined }) => (
  <p class="error" role="alert">
    {text}
  </p>
);

/** Stands in for an answer that has not come. */
export const Awaited = ({ answer: { error } }: { answer: Answer<unknown> }) =>
  error ? <Problem text={plainWords(error.message)} /> : <p class="hint">Loading…</p>;

/** Buttons of which one is pressed. */
export function Toggle<Value>(props: {
  label: string;
  of: readonly (readonly [label: string, value: Value])[];
  value: Value;
  choose(value: Value): void;
}) {
  return (
    <fieldset class="toggle" aria-label={props.label}>
      {props.of.map(([label, value], index) => (
        <button key={index} type="button" aria-pressed={value === props.value} onClick={() => props.choose(value)}>
          {label}
        </button>
      ))}
    </fieldset>
  );
}

type Row = readonly ComponentChildren[];

/** A row's first cell is its heading. On a phone, a table with a label becomes a list, and any other scrolls sideways. */
export const Table = ({ label, head, rows }: { label: string; head: Row; rows: readonly Row[] }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard has to be able to scroll it
  <div class="table" tabIndex={0}>
    <table aria-label={label || undefined}>
      <thead>
        <tr>{head.map((cell, index) => (cell ? <th key={index}>{cell}</th> : <td key={index} />))}</tr>
      </thead>
      <tbody>
        {rows.map(([first, ...rest], row) => (
          <tr key={row}>
            <th scope="row">{first}</th>
            {rest.map((cell, index) => (
              <td key={index} data-label={label ? head[index + 1] : undefined}>
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  </div>
);

/** Text of any length, in a box that scrolls. */
export const Output = ({ children, isTerminal }: { children: ComponentChildren; isTerminal?: boolean }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard has to be able to scroll it
  <pre class={isTerminal ? "output terminal" : "output"} tabIndex={0}>
    {children}
  </pre>
);
