import type { ForgetRequest, Rewrite } from "@docket-agent/core";
import { allHeads, type Records, withoutHistory } from "@docket-agent/kit/service";
import type { Schedule } from "./schedule.js";

/** An earlier state may have a replaced text as its title, so an erase keeps none. */
const maxHistory = { pruned: 50, erased: 1 };

/**
 * A schedule holds nothing of its tasks but their ids and the text that they began with. So when tasks are forgotten,
 * removed schedules go, as does every text that no schedule uses, and the others lose the record of old firings.
 */
export async function forgetHistory(records: Records, how: ForgetRequest["how"]): Promise<Rewrite[]> {
  // These are read first, so that a schedule which takes one up later makes a conflict.
  const unused = new Map<string, Rewrite>();
  for await (const head of allHeads(records, { kind: "schedule-task" })) unused.set(head.stream, { head });
  const rewrites: Rewrite[] = [];
  for await (const head of allHeads(records, { kind: "schedule" })) {
    const schedule: Schedule | null = JSON.parse(head.summary);
    if (!schedule) continue;
    unused.delete(`schedule-task/${schedule.taskHash}`);
    if (schedule.status === "removed") rewrites.push({ head });
    else if (head.revision > maxHistory[how] && head.damage === undefined)
      rewrites.push(withoutHistory(head, schedule));
  }
  return [...rewrites, ...unused.values()];
}
