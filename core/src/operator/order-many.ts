import pLimit from "p-limit";
import type * as z from "zod";
import { codedError, failureOf, reasonCodes } from "../contract/errors.js";
import type { OrderedMany } from "../contract/operator.js";
import { allHeads } from "../dispatcher/ledger/heads.js";
import { type Journal, taskKind } from "../dispatcher/ledger/journal.js";
import { codeOf } from "../task/allowed.js";
import type { Draft } from "../task/draft.js";
import { cancel, close, refuse, retry } from "../task/orders.js";
import { isLive, isOver } from "../task/state.js";
import type { inputs } from "./inputs.js";

type Input = z.output<typeof inputs.orderMany>;

/** Enough for a store to save many orders with one sync, and few enough that their tasks fit in memory. */
const atOnce = 32;

const invalid = (message: string) => codedError("input_invalid", `${message} Nothing was changed.`);

function check({ order, ids, all, code, note }: Input): void {
  if (ids && all) throw invalid("Name tasks or ask for all of them, not both.");
  if (!ids && !all && !code) throw invalid("Name some tasks, a code, or all of them.");
  // A stray word, as from a note that was not quoted, must not be taken for the start of another task's id.
  const short = ids && ids.length > 1 ? ids.find((id) => id.length < 4) : undefined;
  if (short !== undefined) throw invalid(`"${short}" is too short: with several tasks, give 4 characters of each id.`);
  if (note !== undefined && order !== "close") throw invalid("Only close takes a note.");
  if (code && !Object.hasOwn(reasonCodes, code))
    throw invalid(`There is no code "${code}". The codes of your tasks are in \`docket list --unfinished\`.`);
}

/** Oldest first, so that retried tasks keep their order in the queue. */
async function chosen({ order, code }: Input, journal: Journal): Promise<string[]> {
  const unfinished = order !== "close" || code !== undefined;
  const ids: string[] = [];
  for (const head of await allHeads(journal.store, { kind: taskKind, unfinished })) {
    const { id, status, reason, closed } = await journal.summary(head);
    const applies = { retry: status === "blocked", cancel: status !== "cancelled", close: !closed && head.finished }[
      order
    ];
    if (code ? reason?.code === code : applies) ids.push(id);
  }
  return ids.reverse();
}

/** Each task takes or refuses the order by itself. `orderOf` makes an order for one task. */
export async function orderMany(
  input: Input,
  journal: Journal,
  orderOf: (decide: (draft: Draft) => void) => (input: object) => Promise<{ id: string }>,
): Promise<OrderedMany> {
  check(input);
  const { order, ids, code, note, ifStatus } = input;
  const decide = (draft: Draft) => {
    const seen = ifStatus?.[draft.task.id] ?? draft.task.status.name;
    const isAsSeen = isLive(draft.task) ? seen === "queued" || seen === "running" : seen === draft.task.status.name;
    if (!isAsSeen) refuse(draft.task, `the order was given while it was ${seen}`);
    if (code && codeOf(draft.task) !== code) refuse(draft.task, `the order is only for ${code}`);
    // Closing cancels, which somebody who is tidying the book does not mean. A listed task may have been reopened since.
    if (order === "close" && !ids && !code && !isOver(draft.task))
      refuse(draft.task, "the order is for finished tasks");
    ({ retry, cancel, close })[order](draft, note);
  };
  const give = (id: string) => orderOf(decide)({ id, note }).catch((thrown) => ({ ...failureOf(thrown), id }));
  const answers = await pLimit(atOnce).map(new Set(ids ?? (await chosen(input, journal))), give);
  return {
    done: [...new Set(answers.flatMap((each) => ("code" in each ? [] : each.id)))],
    refused: answers.filter((each) => "code" in each).map(({ id, code, message }) => ({ id, code, message })),
  };
}
