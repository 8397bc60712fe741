import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useOrder } from "./live.js";
import { Problem } from "./parts.js";

/** A button that gives an order. With `ask`, it first opens a form, which also serves to confirm. */
export interface Choice {
  readonly label: string;
  readonly path: string;
  readonly body?: object;
  readonly primary?: boolean;
  readonly ask?: { readonly question: string; readonly field?: "note" | "text"; readonly optional?: boolean };
}

interface AskProps {
  readonly choice: Choice;
  readonly busy: boolean;
  give(more: object): void;
  back(): void;
}

function Ask({ choice: { ask, label }, busy, give, back }: AskProps) {
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => form.current?.querySelector<HTMLElement>("textarea, [type=button]")?.focus(), []);
  const submit = (event: Event) => {
    event.preventDefault();
    const answer = form.current?.querySelector("textarea")?.value.trim();
    give(ask?.field && answer ? { [ask.field]: answer } : {});
  };
  return (
    <form ref={form} class="ask" onSubmit={submit} onKeyDown={({ key }) => key === "Escape" && back()}>
      {ask?.field ? (
        <label>
          {ask.question}
          <textarea rows={2} required={!ask.optional} />
        </label>
      ) : (
        <p>{ask?.question}</p>
      )}
      <div class="row">
        <button type="submit" class="primary" aria-disabled={busy}>
          {label}
        </button>
        <button type="button" onClick={back}>
          Back
        </button>
      </div>
    </form>
  );
}

export function Choices({ of }: { of: readonly Choice[] }) {
  const { order, busy, error } = useOrder();
  const [asking, setAsking] = useState<string>();
  const row = useRef<HTMLDivElement>(null);
  const asked = of.find(({ label }) => label === asking);
  const give = async ({ path, body }: Choice, more?: object) => {
    if (await order(path, { ...body, ...more })) setAsking(undefined);
  };
  const back = () => {
    row.current?.querySelector<HTMLElement>("[aria-expanded=true]")?.focus();
    setAsking(undefined);
  };
  // When an order moves a card, the next one slides under the pointer, and a double click must not answer it.
  const press = (choice: Choice, { detail }: MouseEvent) =>
    detail > 1 ? undefined : choice.ask ? setAsking(choice.label) : give(choice);
  return (
    <div class="choices">
      <div class="row" ref={row}>
        {of.map((choice) => (
          <button
            key={choice.label}
            type="button"
            class={choice.primary && !asked ? "primary" : undefined}
            aria-disabled={busy}
            aria-expanded={choice.ask && choice === asked}
            onClick={(event) => press(choice, event)}
          >
            {choice.ask ? `${choice.label}…` : choice.label}
          </button>
        ))}
      </div>
      {asked && <Ask key={asked.label} choice={asked} busy={busy} give={(more) => give(asked, more)} back={back} />}
      <Problem text={error} />
    </div>
  );
}
