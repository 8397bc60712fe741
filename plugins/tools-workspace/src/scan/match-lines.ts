import { shorten } from "../text.js";
import { ResultLines } from "./result-lines.js";

const maxMatches = 200;
const maxLineLength = 240;

/** Collects the lines that one expression matches. */
class Matches extends ResultLines {
  /** Tries a whole file at once, which is sound and quick only for an expression that stays within a line. */
  readonly #anywhere: RegExp | undefined;

  constructor(private readonly expression: RegExp) {
    super(maxMatches);
    const mayCrossLines = /\[\^|\(\?<?!|\\[nsDPW]/.test(expression.source);
    this.#anywhere = mayCrossLines ? undefined : new RegExp(expression, `${expression.flags}m`);
  }

  scan(path: string, text: string, beforeShowing: () => void): void {
    if (this.full || this.#anywhere?.test(text) === false) return;
    const lines = text.split(/\r?\n/);
    if (lines.at(-1) === "") lines.pop();
    for (const [index, line] of lines.entries()) {
      const at = line.search(this.expression);
      if (at === -1) continue;
      beforeShowing();
      if (!this.add(`${path}:${index + 1}:${shorten(line, maxLineLength, at)}`)) return;
    }
  }
}

function compile(source: string, flags: string): RegExp | undefined {
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}

/** Models often send code such as `items[0]` unescaped, so a pattern that finds nothing is also tried as plain text. */
export class LineSearch {
  readonly #asExpression: Matches | undefined;
  readonly #asText: Matches | undefined;

  constructor(given: string, ignoreCase: boolean) {
    const pattern = given.replace(/^\(\?i\)/, "");
    const flags = ignoreCase || pattern !== given ? "i" : "";
    // A leading `.*` selects the same lines, in quadratic time.
    const source = pattern.replace(/^\.\*\??/, "");
    const expression = compile(source, `${flags}u`) ?? compile(source, flags);
    const escaped = pattern.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    this.#asExpression = expression && new Matches(expression);
    this.#asText = escaped === pattern ? undefined : new Matches(new RegExp(escaped, flags));
  }

  get full(): boolean {
    return (this.#asExpression ?? this.#asText)?.full ?? false;
  }

  /** `beforeShowing` may throw to keep the file's lines out of the result. */
  scan(path: string, text: string, beforeShowing: () => void): void {
    this.#asExpression?.scan(path, text, beforeShowing);
    if (!this.#asExpression?.lines.length) this.#asText?.scan(path, text, beforeShowing);
  }

  /** The matching lines and any notes on them. */
  result(): { lines: string[]; notes: string[] } {
    const found = [this.#asExpression, this.#asText].find((matches) => matches?.lines.length);
    const notes: string[] = [];
    if (!this.#asExpression) {
      notes.push("[The pattern is not a valid regular expression, so it was read as plain text.]");
    } else if (found && found === this.#asText) {
      notes.push("[The pattern matched only as plain text.]");
    }
    if (found?.full) notes.push("[There are more matches. Narrow the pattern, path or glob.]");
    return { lines: found?.lines ?? [], notes };
  }
}
