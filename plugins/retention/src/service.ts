import type { Forgotten, Host, OpenService, ServiceContext, TaskSummary } from "@docket-agent/core";
import { allHeads, Loop, type Records } from "@docket-agent/kit/service";
import { answerCalls, parseInput } from "@docket-agent/kit/service/calls";
import * as z from "zod";
import { elsewhere } from "./elsewhere.js";
import type { Config } from "./index.js";

const dayMs = 86_400_000;

const flags = { unmerged: z.boolean().default(false), dryRun: z.boolean().default(false) };
const inputs = {
  /** `before` is in epoch milliseconds. */
  prune: z.strictObject({ before: z.number(), ...flags }),
  erase: z.strictObject({
    id: z
      .string()
      .trim()
      .toLowerCase()
      .regex(/^[0-9a-z]{1,12}$/, "That is not a task's id."),
    ...flags,
  }),
};

/** The finished tasks that nothing has happened to since then, oldest first. */
async function finishedBefore(records: Records, before: number): Promise<string[]> {
  const ids: string[] = [];
  for await (const { stream, summary, finished, revision } of allHeads(records, { kind: "task" })) {
    const task: TaskSummary | null = finished ? JSON.parse(summary) : null;
    if (!task || Date.parse(task.createdAt) >= before) continue;
    const last = (await records.read(stream, revision - 1))?.events.at(-1);
    if (last && JSON.parse(last.json).at < before) ids.push(task.id);
  }
  return ids.reverse();
}

export function open(host: Host, { olderThan, unmerged }: Config, context: ServiceContext): OpenService {
  const { clock, log } = host;
  const prune = async ({ before, ...rest }: z.output<typeof inputs.prune>): Promise<Forgotten> =>
    context.forget({ tasks: await finishedBefore(context.records, before), how: "pruned", ...rest });

  /** The limit moves a day at a time, since a prune rewrites files however few tasks it removes. */
  function pruneDaily(ageMs: number): Loop {
    const stepMs = Math.min(dayMs, ageMs);
    let done: number | undefined;
    const limit = () => Math.floor((clock.now() - ageMs) / stepMs) * stepMs;
    return new Loop(host, async () => {
      // The limit may move while a prune runs.
      for (let before = limit(); before !== done; before = limit()) {
        const { removed, spared, left } = await prune({ before, unmerged, dryRun: false });
        done = before;
        if (removed.length + spared.length > 0)
          log.info({ pruned: removed.length, spared: spared.length }, "old tasks pruned");
        for (const message of left) log.warn(message);
      }
      return stepMs;
    });
  }

  let loop: Loop | undefined;
  return {
    async serve() {
      if (olderThan === undefined) return;
      const refusal = await context.forget({ tasks: [], how: "pruned", dryRun: true }).then(
        () => undefined,
        ({ message }: Error) => message,
      );
      if (refusal) log.warn(`plugins.retention is set, and no task will be pruned. ${refusal}`);
      else loop = pruneDaily(olderThan);
    },
    call: answerCalls(host, "retention", {
      prune: (given) => prune(parseInput(host, inputs.prune, given)),
      async erase(given) {
        const { id, ...rest } = parseInput(host, inputs.erase, given);
        // Only the task says which its folder is, so this comes first.
        const others = await elsewhere(id, host.home, context.operator);
        return { ...(await context.forget({ tasks: [id], how: "erased", ...rest })), elsewhere: others };
      },
    }),
    close: async () => loop?.stop(),
  };
}
