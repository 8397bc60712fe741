import { clip } from "./clip.js";

/** How test runners and compilers begin to tell of a failure. */
const failure = /^\s*(not ok|[✖✗×●]|FAIL|--- FAIL|E {2,}|Traceback)|\b(\w*Error|error(\[\w+\]| TS\d+)?):|panicked at/;
/** Lines that are kept from a failure's first line on. */
const linesOfFailure = 14;

const linesCut = (count: number) => `[… ${count} lines cut …]`;

/** In a stack trace, the frames of the runtime itself say nothing about the project. */
const withoutRuntimeFrames = (text: string) => text.replace(/^.*\bnode:(internal\/|async_hooks).*\n/gm, "");

/**
 * A long output in about `maxLength` characters. Its start and its end are kept, and between them the first
 * failures, since a test run that prints much buries the one thing that its reader needs.
 */
export function excerpt(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const lines = withoutRuntimeFrames(text).split("\n");
  const kept = new Set<number>();
  let used = 0;
  /** Keeps whole lines until all that are kept would take more than that share of the room. */
  const keep = (from: number, direction: 1 | -1, share: number, most = lines.length) => {
    for (let at = from, taken = 0; taken < most; at += direction, taken++) {
      const line = lines[at];
      if (line === undefined) return;
      const cost = kept.has(at) ? 0 : line.length + 1;
      if (used + cost > maxLength * share) return;
      used += cost;
      kept.add(at);
    }
  };
  for (let at = 0; at < lines.length && used < maxLength * 0.5; at++) {
    if (!kept.has(at) && failure.test((lines[at] as string).slice(0, 300))) keep(at, 1, 0.6, linesOfFailure);
  }
  if (kept.size === 0) return clip(text, maxLength);
  keep(0, 1, used / maxLength + 0.1);
  keep(lines.length - 1, -1, Math.min(1, used / maxLength + 0.3));

  const parts: string[] = [];
  let next = 0;
  for (const at of [...[...kept].sort((a, b) => a - b), lines.length]) {
    if (at > next) parts.push(linesCut(at - next));
    parts.push(lines[at] ?? "");
    next = at + 1;
  }
  return parts.join("\n").trimEnd();
}
