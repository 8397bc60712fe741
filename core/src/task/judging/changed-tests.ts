import type { Judgment } from "../../contract/judge.js";
import { bounds } from "../rules.js";
import { type JudgeVerdict, ownClarifications, type Step, type Task } from "../state.js";

/** Stands among a step's rejected evidence once its worker has been sent back for changing the checks. */
export const forTests = "tests";

/** Fewer words than this can be found in any request. */
const leastWords = 3;

const wordsOf = (text: string) =>
  text
    .normalize()
    .toLowerCase()
    .match(/\p{Script=Han}|[\p{L}\p{N}]+/gu) ?? [];

/** Whether the operator wrote these words. A plan's never count, and nor do any that somebody else worded or passed on. */
function isInRequest(quote: string, task: Task): boolean {
  const { entry } = task;
  const written = entry.origin === undefined || entry.verbatim ? [entry.task, ...entry.outcomes] : [];
  const quoted = wordsOf(quote);
  return [...written, ...ownClarifications(task)].map(wordsOf).some((words) => {
    const isEnough = quoted.length > 0 && quoted.length >= Math.min(leastWords, words.length);
    return isEnough && ` ${words.join(" ")} `.includes(` ${quoted.join(" ")} `);
  });
}

/** The changes to the checks that a pass rests on, and whether a judge has found that the request calls for them. */
export function changedTests(
  task: Task,
  verdicts: readonly JudgeVerdict[],
): (NonNullable<Judgment["restsOn"]> & { readonly isAskedFor: boolean }) | undefined {
  const all = verdicts.flatMap(({ restsOn }) => restsOn ?? []);
  const restsOn = all.find(({ isExcusable }) => !isExcusable) ?? all[0];
  const isQuoted = () => verdicts.some(({ quote }) => quote !== undefined && isInRequest(quote, task));
  return restsOn && { ...restsOn, isAskedFor: restsOn.isExcusable && isQuoted() };
}

export const maySendBack = ({ plan, reopened, rejected }: Step): boolean =>
  !plan.call && !reopened && !rejected.includes(forTests) && rejected.length < bounds.corrections;
