import type { Reason, TaskEvent, TaskStatus, TaskSummary } from "@docket-agent/core";
import { truncate } from "@docket-agent/kit/text";
import * as z from "zod";
import type { Status } from "./config.js";

/** One time that a task waited, blocked or completed. It holds no credential, so a receiver cannot act on the task. */
export interface TaskNotice {
  /** Made of the task's id and the event's place in its record, so every host finds the same one. */
  readonly id: string;
  readonly status: Status;
  readonly at: number;
  readonly task: string;
  readonly title: string;
  readonly origin?: string | undefined;
  readonly reason: (Reason & { readonly next?: string | undefined }) | null;
  /** Set when the task had left that status by the time the notice was made. */
  readonly movedOnTo?: TaskStatus | undefined;
}

/** What another service has to say of the whole host. The same `id` is delivered once. */
export const announcement = z.strictObject({
  id: z.string().regex(/^[a-z0-9-]{1,80}$/),
  type: z.string().max(80),
  title: z.string().transform((text) => cut(text)),
  message: z.string().transform((text) => cut(text)),
  next: z.string().max(200).optional(),
});
export type Announcement = z.infer<typeof announcement> & { readonly at: number };

export type Notice = TaskNotice | Announcement;

/** Escaped, a notice then fits Slack's 3,000 characters a block and ntfy's 4,096 bytes. */
const maxMessageLength = 450;

/** Tasks that give up on a provider do so together, and that has one notice. */
export const isNotifiable = (event: TaskEvent): event is TaskEvent & { type: Status } =>
  event.type === "waiting" || (event.type === "blocked" && !event.gaveUp) || event.type === "completed";

const cut = (text: string) => truncate(text, maxMessageLength);

/** `events` follow the task's first `from`, and `task` is how they leave it. */
export function noticesIn(events: readonly TaskEvent[], from: number, task: TaskSummary): TaskNotice[] {
  const latest = events.findLast(isNotifiable);
  return events.flatMap((event, index) => {
    if (!isNotifiable(event)) return [];
    const isCurrent = event === latest && event.type === task.status;
    const next = isCurrent ? task.reason?.next : undefined;
    return {
      id: `msg_${task.id}_${from + index + 1}`,
      status: event.type,
      at: event.at,
      task: task.id,
      title: task.title,
      origin: task.origin,
      reason: "reason" in event ? { code: event.reason.code, message: cut(event.reason.message), next } : null,
      movedOnTo: isCurrent ? undefined : task.status,
    };
  });
}
