import * as z from "zod";
import {
  bookEvents,
  cost,
  decisions,
  event,
  intents,
  type Result,
  results,
  type TaskEvent,
} from "../contract/events.js";
import { listOf, type Parsed } from "../contract/fields.js";
import { json } from "../contract/model.js";
import { reason } from "../contract/task.js";

/** Saved with each event. Raise it when an older release would misread one, and extend `upgrade`. */
export const eventVersion = 2;

const step = z.int();

/** The host's own bookkeeping. Plugins and the API see each as an `internal` event. */
const internalEvents = [
  event("worker_noted", { step, data: json, text: z.string().optional() }),
  // A worker's request was too large, or its `images` were refused. Unless the server refused it, it was never sent.
  event("request_refused", { ...cost, step, sent: z.boolean(), images: z.boolean().optional(), message: z.string() }),
  // The `beforeToolCall` hook is asked about a call that needs approval, and then has no objection.
  event("veto_asked", { step }),
  event("veto_passed", { ...cost, step }),
  // The operator has approved that the task writes with no snapshot.
  event("unsaved_allowed", { step }),
  // The operator has approved that these checks run unconfined.
  event("checks_allowed", { step, commands: listOf(z.string()) }),
  // A result that came after the operator had changed what it was about. Counted, never applied.
  event("discarded", { ...cost, step: step.optional(), result: z.string() }),
  // The same, from before the task was reopened.
  event("late_result", { ...cost, result: z.string(), changed: listOf(z.string()).optional() }),
  // The strategy failed or gave up while the task could not yet block. It is not asked again before a retry.
  event("halted", { reason }),
  event("woken", {}),
  // The task is back in the queue: it waits for its turn, or for a host. With a `reason`, it sleeps.
  event("paused", { reason: reason.optional() }),
] as const;

export const eventSchema = z.discriminatedUnion("type", [
  ...bookEvents,
  ...intents,
  ...results,
  ...decisions,
  ...internalEvents,
]);

export type EventBody = Parsed<typeof eventSchema>;
/** An `implied` event has no place in the ledger: `upgrade` works it out from the one before. */
export type Event = EventBody & { readonly at: number; readonly implied?: true };
export type EventOf<Type extends Event["type"]> = Extract<EventBody, { readonly type: Type }>;
/** How a call ended. */
export type Ending = Result | EventOf<"request_refused" | "veto_passed">;

/** An event as plugins and the API see it. */
export function publicEvent(given: Event): TaskEvent {
  const internal = (text?: string): TaskEvent => {
    const { at, step, ms, usage, servedBy, model } = given as Event & Partial<EventOf<"discarded">>;
    return { type: "internal", name: given.type, at, step, text, ms, usage, servedBy, model };
  };
  switch (given.type) {
    case "worker_noted":
      return internal(given.text);
    case "request_refused":
      if (given.images) return internal(given.message);
      return internal(given.sent ? "The request did not fit the model's window." : undefined);
    case "discarded":
    case "late_result":
      return internal("A result came after the task had changed, and was not applied.");
    case "halted":
      return internal(`No further step starts. ${given.reason.message}`);
    case "woken":
      return internal("Going on by itself.");
    case "unsaved_allowed":
    case "checks_allowed":
    case "veto_asked":
    case "veto_passed":
      return internal();
    case "paused":
      return internal(given.reason && "Waiting, and will go on by itself.");
    default:
      return given;
  }
}
