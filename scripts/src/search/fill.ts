import type { LedgerStore } from "@docket-agent/core";
import type { Sample } from "../bench/history-tasks.js";

const [vocabulary, atOnce, spanMs] = [50_000, 256, 365 * 86_400_000];

/** The word of that rank. In the tasks' text, a word's share falls with its rank, as in prose. */
export const word = (rank: number): string =>
  (Math.imul(rank + 1, 2_654_435_761) >>> 0)
    .toString(26)
    .slice(0, 2 + Math.log2(rank + 2) / 2)
    .replace(/\d/g, (digit) => "qrstuvwxyz".charAt(Number(digit)));

/** Commits copies of the sample from over a year, each with a request of 80 words and three reports of 80. */
export async function fill(store: LedgerStore, sample: Sample, count: number): Promise<void> {
  let seed = 1;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  const anyWord = () => word(Math.floor(vocabulary ** random()) - 1) + (random() < 0.1 ? "," : "");
  const prose = () => `${Array.from({ length: 79 }, anyWord).join(" ")} src/${random().toString(36).slice(2, 9)}.ts`;
  const start = Date.now() - spanMs;

  async function add(number: number) {
    const [id, at] = [`t${number}`.padEnd(12, "z"), Math.floor(start + (spanMs * number) / count)];
    const [request, project] = [`${prose()} ticket-${number}.`, `project${number % 20}`];
    const events = sample.commits.flat().map(({ half, json }) => {
      const event = { ...JSON.parse(json), at };
      if (event.type === "submitted")
        Object.assign(event.entry, { task: request, project: { name: project, submitted: "" } });
      if (event.type === "reported") event.text = `${prose()} done-${number}.`;
      return { half, json: JSON.stringify(event) };
    });
    const summary = {
      ...JSON.parse(sample.summary),
      id,
      project,
      title: request.slice(0, 80),
      createdAt: new Date(at),
    };
    const state = { summary: JSON.stringify(summary), wakeAt: null, finished: true };
    const result = await store.append({ stream: `task/${id}`, expected: 0, events, state });
    if (result !== "committed") throw new Error(`Task ${id} met a ${result}.`);
  }
  for (let from = 0; from < count; from += atOnce) {
    await Promise.all(Array.from({ length: Math.min(atOnce, count - from) }, (_, index) => add(from + index)));
  }
}
