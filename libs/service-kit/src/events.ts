import type { Operator, TaskEvent } from "@docket-agent/core";

/** A task's events after the first `from`, read by the page and without tool output, which may not fit in memory. */
export async function eventsSince(operator: Operator, id: string, from: number): ReturnType<Operator["events"]> {
  const events: TaskEvent[] = [];
  for (;;) {
    const page = await operator.events({ id, from: from + events.length, paged: true });
    for (const event of page.events) events.push(event.type === "tool_returned" ? { ...event, output: "" } : event);
    if (!page.more) return { ...page, events };
  }
}
