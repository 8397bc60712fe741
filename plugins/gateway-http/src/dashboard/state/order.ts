import { useRef, useState } from "preact/hooks";
import { plainWords } from "../parts/plain-words.js";
import { post, Refused } from "./api.js";
import { announce, type Notice } from "./notices.js";
import { store } from "./store.js";

/** Goes up after each order, so that the whole page shows its effect at once. */
export const ordersGiven = store(0);

/** The page shows a task with the diff of an earlier revision, and is fetching the new one. */
export const isDiffBehind = store(false);

export interface Order<Answer = unknown> {
  /** As on its button. */
  readonly label: string;
  readonly path: string;
  readonly body?: object | undefined;
  readonly task?: Notice["task"];
  /** The task's, as the operator saw it. The host refuses the order if the task has changed since. */
  readonly revision?: number | undefined;
  /** Called after such a refusal. */
  onStale?(): void;
  /** What the operator is told once the host has carried it out. */
  readonly done: string | ((answer: Answer) => string | Omit<Notice, "task">);
}

/**
 * Gives orders one at a time, and announces what came of each. With `isInForm`, input that the host refuses is not
 * announced but kept as `fault`, for the form to show beside its field.
 */
export function useOrder() {
  const isBusy = useRef(false);
  const [busy, setBusy] = useState(false);
  const [fault, setFault] = useState<Refused>();
  async function give<Answer>(order: Order<Answer>, isInForm = false): Promise<Answer | undefined> {
    if (isBusy.current) return undefined;
    const { label, path, body, task, revision, done } = order;
    isBusy.current = true;
    setBusy(true);
    setFault(undefined);
    try {
      const answer = await post<Answer>(path, { ...body, ifRevision: revision });
      const said = typeof done === "string" ? done : done(answer);
      announce({ task, ...(typeof said === "string" ? { kind: "done", text: said } : said) });
      return answer;
    } catch (thrown) {
      if (!(thrown instanceof Refused)) {
        announce({ kind: "lost", task, text: `No answer came to “${label}”, so it may or may not have gone through.` });
      } else if (isInForm && (thrown.code === "input_invalid" || thrown.code === "key_conflict")) setFault(thrown);
      else announce({ kind: "refused", task, text: `“${label}” did not go through. ${whyNot(path, thrown)}` });
      if (isStale(thrown)) order.onStale?.();
      return undefined;
    } finally {
      isBusy.current = false;
      setBusy(false);
      ordersGiven.set(ordersGiven.get() + 1);
    }
  }
  return { give, busy, fault };
}

const isStale = (thrown: unknown) => thrown instanceof Refused && thrown.code === "task_changed";

function whyNot(path: string, refusal: Refused): string {
  if (isStale(refusal)) return "The task has changed since you saw it. Read it again, and then decide.";
  return path.startsWith("approvals/") && refusal.message.includes("is not pending")
    ? "The request was answered elsewhere, or withdrawn. If it was approved, the action goes ahead."
    : plainWords(refusal.message);
}
