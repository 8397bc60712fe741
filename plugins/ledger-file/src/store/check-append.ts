/// <reference lib="es2024.string" />
import type { Append } from "@docket-agent/core";
import { failure } from "../faults.js";
import { sha256Hex } from "../format/digest.js";

const streamName = /^[a-z0-9_.-]+\/[a-z0-9_.-]+$/;
const maxAppendCharacters = 128 * 1024 * 1024;

const refuse = (stream: string, why: string) =>
  failure("input_invalid", `The append to ${JSON.stringify(stream.slice(0, 200))} was refused: ${why}.`);

function lengthOfLine(stream: string, json: string): number {
  if (json.includes("\n") || !json.isWellFormed()) throw refuse(stream, "its JSON is not one line of well-formed text");
  return json.length;
}

/** Throws for an append that would not read back as it was given. Returns its size in characters. */
export function checkAppend({ stream, expected, events, values, state }: Append): number {
  if (stream.length > 200 || !streamName.test(stream)) throw refuse(stream, "that is not the name of a stream");
  if (events.length === 0) throw refuse(stream, "it has no events");
  if (!Number.isSafeInteger(expected) || expected < 0) throw refuse(stream, `${expected} is not a revision`);
  if (expected === 0 && !state) throw refuse(stream, "a new stream needs a state");
  if (state && ((state.wakeAt !== null && !Number.isFinite(state.wakeAt)) || typeof state.finished !== "boolean")) {
    throw refuse(stream, "its state needs a time or null for `wakeAt`, and a boolean for `finished`");
  }

  let size = state ? lengthOfLine(stream, state.summary) : 0;
  for (const { json } of events) size += lengthOfLine(stream, json);
  for (const { hash, json } of values ?? []) {
    size += lengthOfLine(stream, json);
    if (size > maxAppendCharacters) break;
    if (sha256Hex(json) !== hash) throw refuse(stream, `${hash} is not the SHA-256 of its value`);
  }
  if (size > maxAppendCharacters) throw refuse(stream, `it is longer than ${maxAppendCharacters} characters`);
  return size;
}
