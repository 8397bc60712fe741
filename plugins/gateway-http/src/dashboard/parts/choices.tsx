import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { setDraft, useDraft, useDrafts } from "../state/drafts.js";
import { isDiffBehind, type Order, useOrder } from "../state/order.js";
import { Field, Form, linesOf } from "./field.js";
import { faultsByField, plainWords } from "./plain-words.js";

/** A button that gives an order. With `ask`, it first opens a form, which also serves to confirm. */
export interface Choice extends Order<never> {
  readonly primary?: boolean;
  /** It is decided on the diff, so its button waits while the page's is out of date. */
  readonly needsDiff?: boolean;
  readonly ask?: Question;
}

export interface Question {
  readonly question: string;
  /** The key that the answer gets in the order, and the name of its draft. With `lines`, it is a list of commands that begins as those. */
  readonly answer?: {
    readonly field: string;
    readonly draft: string;
    readonly optional?: boolean;
    readonly lines?: readonly string[];
  };
}

interface AskProps {
  readonly choice: Choice;
  readonly takesFocus?: boolean;
  /** Absent for a form that is always open. */
  readonly close?: () => void;
}

export function Ask({ choice, takesFocus, close }: AskProps) {
  const { question, answer } = choice.ask ?? {};
  const { give, busy, fault } = useOrder();
  const [hasTyped, setTyped] = useState(false);
  const text = useDraft(answer?.draft ?? "") ?? (hasTyped ? "" : answer?.lines?.join("\n"));
  const [isMissing, setMissing] = useState(false);
  const back = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => void (answer || back.current?.focus()), []);
  async function submit() {
    const said = text?.trim();
    if (answer && !answer.optional && !said) return setMissing(true);
    const body = { ...choice.body, ...(answer && said && { [answer.field]: answer.lines ? linesOf(said) : said }) };
    if ((await give({ ...choice, body, onStale: () => close?.() }, !!answer)) === undefined) return;
    if (answer) setDraft(answer.draft, undefined);
    close?.();
  }
  const refusal = fault && (faultsByField(fault.message)[answer?.field ?? ""] ?? plainWords(fault.message));
  const type = (value: string) => {
    setMissing(false);
    setTyped(true);
    if (answer) setDraft(answer.draft, value);
  };
  return (
    <Form class={close && "ask"} submit={submit} leave={close}>
      {answer ? (
        <Field
          label={answer.optional ? `${question} (optional)` : question}
          rows={Math.max(2, answer.lines?.length ?? 0)}
          isCode={!!answer.lines}
          value={text}
          set={type}
          fault={isMissing ? "Write a few words first." : refusal}
          takesFocus={takesFocus}
        />
      ) : (
        <p class="text">{question}</p>
      )}
      <div class="row">
        <button type="submit" class="primary" aria-disabled={busy}>
          {choice.label}
        </button>
        {close && (
          <button type="button" onClick={close} ref={back}>
            Back
          </button>
        )}
      </div>
    </Form>
  );
}

export function Choices({ of }: { of: readonly Choice[] }) {
  const { give, busy } = useOrder();
  const drafts = useDrafts();
  const hasDraft = ({ ask }: Choice) => !!ask?.answer && ask.answer.draft in drafts;
  const isBehind = isDiffBehind.use();
  const mustWait = ({ needsDiff = false }: Choice) => needsDiff && isBehind;
  // A form that has a draft opens by itself, as after a reload. It keeps the revision at which it opened.
  const [asking, setAsking] = useState(() => ({ opened: of.find(hasDraft), wasPressed: false }));
  const row = useRef<HTMLDivElement>(null);
  const asked = of.find(({ label }) => label === asking.opened?.label);
  const close = () => {
    row.current?.querySelector<HTMLElement>("[aria-expanded=true]")?.focus();
    setAsking({ opened: undefined, wasPressed: false });
  };
  const press = (choice: Choice, { detail }: MouseEvent) => {
    // When an order moves a card, the next one slides under the pointer, and a double click must not answer it.
    if (detail > 1 || mustWait(choice)) return;
    if (choice.ask) setAsking({ opened: choice, wasPressed: true });
    else void give(choice);
  };
  if (of.length === 0) return null;
  return (
    <div class="choices">
      <div class="row" ref={row}>
        {of.map((choice) => (
          <button
            key={choice.label}
            type="button"
            class={choice.primary && !asked ? "primary" : hasDraft(choice) ? "drafted" : undefined}
            aria-disabled={busy || mustWait(choice)}
            aria-expanded={choice.ask && choice === asked}
            onClick={(event) => press(choice, event)}
          >
            {choice.ask ? `${choice.label}…` : choice.label}
          </button>
        ))}
      </div>
      {asked && (
        <Ask
          key={asked.label}
          choice={{ ...asked, revision: asking.opened?.revision }}
          takesFocus={asking.wasPressed}
          close={close}
        />
      )}
    </div>
  );
}
