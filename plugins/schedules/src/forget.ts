import type { Rewrite } from "@docket-agent/core";
import { allHeads, type Records, withoutHistory } from "@docket-agent/kit/service";
import type { Schedule } from "./schedule.js";

const maxHistory = 50;

/**
 * A schedule holds nothing of its tasks but their ids and the text that they began with. So when tasks are forgotten,
 * removed schedules go with that text, and the others lose the record of old firings.
 */
export async function forgetHistory(records: Records): Promise<Rewrite[]> {
  const rewrites: Rewrite[] = [];
  const [dropped, used] = [new Set<string>(), new Set<string>()];
  for await (const head of allHeads(records, { kind: "schedule" })) {
    const schedule: Schedule | null = JSON.parse(head.summary);
    if (!schedule) continue;
    const isRemoved = schedule.status === "removed";
    (isRemoved ? dropped : used).add(`schedule-task/${schedule.taskHash}`);
    if (isRemoved) rewrites.push({ head });
    else if (head.revision > maxHistory && head.damage === undefined) rewrites.push(withoutHistory(head, schedule));
  }
  for await (const head of allHeads(records, { kind: "schedule-task" })) {
    if (dropped.has(head.stream) && !used.has(head.stream)) rewrites.push({ head });
  }
  return rewrites;
}
