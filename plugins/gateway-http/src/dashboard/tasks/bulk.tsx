import type { OrderedMany, TaskSummary } from "@docket-agent/core";
import { type Choice, Choices } from "../parts/choices.js";
import { count } from "../parts/format.js";
import { plainWords } from "../parts/plain-words.js";

const refusalsShown = 3;

const orders = [
  ["retry", "Retry", "Retried", "They go on from where they stopped."],
  ["cancel", "Cancel", "Cancelled", "What they have already changed stays changed."],
  ["close", "Close", "Closed", "They leave the task book, and those that are unfinished are cancelled."],
] as const;

interface Props {
  /** As the list shows them. One whose status has changed since refuses the order. */
  readonly picked: readonly TaskSummary[];
  /** How many tasks are blocked, where the list shows just those. They can be retried at once, on every page. */
  readonly blocked: number | undefined;
  /** Gets the tasks that have taken the order. */
  taken(ids: readonly string[]): void;
}

export function Bulk({ picked, blocked, taken }: Props) {
  const ids = picked.map(({ id }) => id);
  const ifStatus = Object.fromEntries(picked.map(({ id, status }) => [id, status]));
  const choice = (
    [order, verb, past, effect]: (typeof orders)[number],
    which: object,
    many: string,
    tasks: string,
  ): Choice => ({
    label: `${verb} ${many}`,
    path: "orders",
    body: { order, ...which },
    ask: { question: `${verb} ${tasks}? ${effect}` },
    done({ done, refused }: OrderedMany) {
      taken(done);
      const text = `${past} ${count(done.length, "task")}.`;
      if (refused.length === 0) return text;
      const reasons = refused.slice(0, refusalsShown).map(({ message }) => plainWords(message));
      return { kind: "refused", text: [`${text} ${refused.length} did not take the order:`, ...reasons].join("\n") };
    },
  });
  const forAll = blocked ? [choice(orders[0], { all: true }, `all ${blocked}`, count(blocked, "blocked task"))] : [];
  return (
    <Choices
      of={
        ids.length > 0
          ? orders.map((each) => choice(each, { ids, ifStatus }, String(ids.length), count(ids.length, "task")))
          : forAll
      }
    />
  );
}
