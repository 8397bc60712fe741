import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  readonly label: ComponentChildren;
  readonly value: string | undefined;
  set(value: string): void;
  readonly hint?: string | undefined;
  /** What is wrong with the value. The field then takes the focus, which also scrolls it into sight. */
  readonly fault?: string | undefined;
  /** Makes it a box of this many lines. */
  readonly rows?: number;
  /** Makes it a choice. */
  readonly options?: readonly (readonly [value: string, label: string])[];
  readonly suggestions?: readonly string[];
  readonly type?: "search" | "date";
  readonly placeholder?: string;
  /** It holds commands or paths, and not prose. */
  readonly isCode?: boolean;
  readonly takesFocus?: boolean;
}

export function Field(props: Props) {
  const { label, value = "", set, hint, fault, rows, options, suggestions, type, placeholder, isCode } = props;
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const focus = () => document.getElementById(id)?.focus({ preventScroll: true });
  useLayoutEffect(() => void (props.takesFocus && focus()), []);
  useLayoutEffect(() => {
    if (!fault) return;
    box.current?.closest("details")?.setAttribute("open", "");
    box.current?.scrollIntoView({ block: "center" });
    focus();
  }, [fault]);
  const common = {
    id,
    value,
    "aria-invalid": !!fault,
    "aria-describedby": `${id}-about`,
    onInput: (event: Event) => set((event.currentTarget as HTMLInputElement).value),
  };
  const typed = { ...common, placeholder, spellcheck: !isCode, ...(isCode && { autocapitalize: "off" as const }) };
  return (
    <div class="field" ref={box}>
      <label for={id}>{label}</label>
      {options ? (
        <select {...common}>
          {options.map(([each, words]) => (
            <option key={each} value={each}>
              {words}
            </option>
          ))}
        </select>
      ) : rows ? (
        <textarea {...typed} rows={rows} />
      ) : (
        <input {...typed} type={type as "text"} list={suggestions && `${id}-list`} />
      )}
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((each) => (
            <option key={each} value={each} />
          ))}
        </datalist>
      )}
      <div id={`${id}-about`}>
        <p class="error" role="alert">
          {fault}
        </p>
        {hint && <p class="hint">{hint}</p>}
      </div>
    </div>
  );
}

interface FormProps {
  readonly class?: string;
  readonly children: ComponentChildren;
  submit(): unknown;
  /** For Escape. */
  readonly leave?: (() => void) | undefined;
}

/** Ctrl+Enter sends it. */
export function Form({ class: name, children, submit, leave }: FormProps) {
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape") leave?.();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onSubmit(event);
  };
  const onSubmit = (event: Event) => {
    event.preventDefault();
    submit();
  };
  return (
    <form class={name} onSubmit={onSubmit} onKeyDown={onKeyDown}>
      {children}
    </form>
  );
}

export const linesOf = (text = ""): string[] => text.split("\n").flatMap((line) => line.trim() || []);
