import { randomUUID } from "node:crypto";
import type { Json, ToolCall } from "@docket-agent/core";
import { jsonIn } from "@docket-agent/kit/json";
import type { CallDelta } from "./chunk.js";
import type { JsonObject } from "./echo.js";

interface Draft {
  index: number | undefined;
  id: string;
  name: string;
  arguments: string;
  extra?: Json;
}

/** The host's limit. It also bounds the search for the call that a fragment belongs to. */
export const maxCalls = 1000;

/** Puts tool calls together from their fragments, on servers that may omit or reuse both ids and indexes. */
export class Calls {
  readonly #drafts: Draft[] = [];

  get tooMany(): boolean {
    return this.#drafts.length > maxCalls;
  }

  /** `whole` says that the delta is a call of its own, as in a reply that was not streamed. */
  add(delta: CallDelta, whole: boolean): void {
    if (this.tooMany) return;
    const given = delta.function?.arguments ?? "";
    const piece: Draft = {
      index: delta.index ?? undefined,
      id: delta.id ?? "",
      name: delta.function?.name ?? "",
      arguments: typeof given === "string" ? given : JSON.stringify(given),
    };
    let draft = whole ? undefined : this.#latestLike(piece);
    if (draft && !startsAnother(draft, piece)) {
      draft.id ||= piece.id;
      draft.name ||= piece.name;
      draft.arguments += piece.arguments;
    } else {
      draft = piece;
      this.#drafts.push(draft);
    }
    if (delta.extra_content) draft.extra = delta.extra_content as Json;
  }

  #latestLike({ index, id }: Draft): Draft | undefined {
    const hasSameIndex = (draft: Draft) => index === undefined || draft.index === undefined || draft.index === index;
    const named = id ? this.#drafts.findLast((draft) => draft.id === id && hasSameIndex(draft)) : undefined;
    return named ?? this.#drafts.findLast(hasSameIndex);
  }

  finish(): { calls: ToolCall[]; extras: JsonObject | undefined } {
    const calls: ToolCall[] = [];
    let extras: JsonObject | undefined;
    for (const { id: given, name, arguments: written, extra } of this.#drafts) {
      if (!given && !name && !written) continue;
      const id = given && !calls.some((call) => call.id === given) ? given : `call_${randomUUID().slice(-12)}`;
      calls.push({ id, name, arguments: written.trim() ? written : "{}" });
      if (extra) extras = { ...extras, [id]: extra };
    }
    return { calls, extras };
  }
}

function startsAnother(draft: Draft, piece: Draft): boolean {
  if (piece.id && draft.id && piece.id !== draft.id) return Boolean(piece.name) || isCompleteJson(draft.arguments);
  if (!piece.name || !draft.name) return false;
  // Some servers repeat the name in every fragment, so the same name alone proves nothing.
  return piece.name !== draft.name || (piece.arguments.trimStart().startsWith("{") && isCompleteJson(draft.arguments));
}

const isCompleteJson = (written: string) => written.trimEnd().endsWith("}") && jsonIn(written) !== undefined;
