/// <reference lib="es2024.string" />
import { hash } from "node:crypto";
import type { Append, Rewrite } from "@docket-agent/core";

/** One set of rules for every bundled store, so that whatever one store accepts can be migrated to another. */

export const maxRevision = 2 ** 31 - 1;
const maxCharacters = 128 * 1024 * 1024;

export const isStreamName = (name: string): boolean => name.length <= 200 && /^[a-z0-9_.-]+\/[a-z0-9_.-]+$/.test(name);

const isLine = (json: string) => !json.includes("\n") && !json.includes("\0") && json.isWellFormed();
const holdsLine = ({ json }: { readonly json: string }) => isLine(json);

/** In characters. */
export function sizeOf({ events, values = [], state, seen = "" }: Append): number {
  let size = seen.length + (state?.summary.length ?? 0);
  for (const { json } of events) size += json.length;
  for (const { json } of values) size += json.length;
  return size;
}

function problemWith(append: Append): string | undefined {
  const { stream, expected, seen = "", events, values = [], state } = append;
  if (!isStreamName(stream)) return "that is not the name of a stream";
  if (events.length === 0 || (expected === 0 && !state)) return "it needs events, and a new stream needs a state";
  if (!Number.isInteger(expected) || expected < 0 || expected + events.length > maxRevision) {
    return "its revision is out of range";
  }
  if (state && !(typeof state.finished === "boolean" && (state.wakeAt === null || Number.isFinite(state.wakeAt)))) {
    return "its state needs a time or null for `wakeAt`, and a boolean for `finished`";
  }
  if (sizeOf(append) > maxCharacters) return `it is longer than ${maxCharacters} characters`;
  if (!events.every(holdsLine) || !values.every(holdsLine) || ![seen, state?.summary ?? ""].every(isLine)) {
    return "its JSON is not one line of well-formed text";
  }
  const wrong = values.find((value) => hash("sha256", value.json) !== value.hash);
  return wrong && `${wrong.hash} is not the SHA-256 of its value`;
}

/** Throws `input_invalid` for an append that would not read back as it was given. */
export function checkAppend(append: Append): void {
  const problem = problemWith(append);
  if (!problem) return;
  const message = `The append to ${JSON.stringify(append.stream.slice(0, 200))} was refused: ${problem}.`;
  throw Object.assign(new Error(message), { code: "input_invalid" });
}

/** The same for the content that rewrites give their streams, each of which is named once. */
export function checkRewrites(rewrites: readonly Rewrite[]): void {
  for (const { head, content } of rewrites) if (content) checkAppend({ stream: head.stream, expected: 0, ...content });
  if (new Set(rewrites.map(({ head }) => head.stream)).size === rewrites.length) return;
  throw Object.assign(new Error("A rewrite was refused: it names a stream twice."), { code: "input_invalid" });
}
