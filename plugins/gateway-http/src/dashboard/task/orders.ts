import type { Applied, Approval, OrderName, TaskDetail, Undone } from "@docket-agent/core";
import { isFinished } from "@docket-agent/kit/status";
import type { Choice, Question } from "../parts/choices.js";
import { count } from "../parts/format.js";

/** A task's buttons. Each is there only if the host lists its order among those that the task takes. */

export type Ordered = Pick<TaskDetail, "id" | "title" | "status" | "reason" | "orders" | "approvals" | "revision"> &
  Partial<Pick<TaskDetail, "checks">>;

const withFiles =
  (verb: string) =>
  ({ files, notes }: Undone | Applied) =>
    [`${verb} ${count(files.length, "file")}.`, ...notes].join(" ");

function choicesFor(task: Ordered) {
  const { id, revision, checks } = task;
  /** Drafts of the same name are one text, so what was typed for a running task is still there once it has ended. */
  const asks = (question: string, field: string, draft: string, optional = false): Question => ({
    question,
    answer: { field, draft: `${id}/${draft}`, optional },
  });
  const choice = (order: OrderName, label: string, done: Choice["done"], more: Partial<Choice> = {}): Choice[] =>
    task.orders.includes(order) ? [{ label, path: `tasks/${id}/${order}`, task, revision, done, ...more }] : [];
  /** For an order that means the same whatever has happened meanwhile. */
  const anyRevision = { revision: undefined };
  return {
    asks,
    anyRevision,
    choice,
    retry: choice("retry", "Retry", "It will go on from where it stopped."),
    recheck: choice("recheck", "Check again", "Its judges will look again."),
    accept: choice("accept", "Accept", "Accepted over its judges.", {
      needsDiff: true,
      ask: asks("Why does the step pass, over its judges?", "note", "accept"),
    }),
    resolve: [true, false].flatMap((happened) => {
      const label = happened ? "It happened" : "It did not happen";
      return choice("resolve", label, `Noted: ${label.toLowerCase()}.`, { body: { happened } });
    }),
    continue: isFinished(task.status)
      ? choice("continue", "Continue", "The follow-up is queued.", {
          ask: asks("What else should change?", "text", "say"),
        })
      : choice("continue", "Steer", "Added to the request.", {
          ask: asks("What should be added to the request?", "text", "say"),
        }),
    answer: choice("continue", "Send answer", "The worker has your answer.", {
      ask: asks("Your answer", "text", "say"),
    }),
    replan: choice("replan", "Send back", "Sent back to be planned again.", {
      ask: asks("What should the planner do differently?", "note", "replan"),
    }),
    renew: choice("amend", "Renew for a day", "Its authority is renewed.", { body: { expires: "24h" } }),
    // The box has a check on each line, so it would split one that has several.
    checks: checks?.every((check) => !/[\r\n]/.test(check))
      ? choice("amend", "Change checks", "Its checks are replaced.", {
          ask: {
            question: "Commands that must succeed, one a line",
            answer: { field: "checks", draft: `${id}/checks`, lines: checks },
          },
        })
      : [],
    apply: choice("apply", "Apply", withFiles("Applied to your checkout:"), {
      needsDiff: true,
      ask: { question: "Merge this work into your checkout, and remove its worktree?" },
      primary: true,
    }),
    undo: choice("undo", "Undo", withFiles("Took back the changes to"), {
      needsDiff: true,
      ask: { question: `Take back all that this task changed?${isFinished(task.status) ? "" : " That cancels it."}` },
    }),
    redo: choice("redo", "Redo", withFiles("Brought back the changes to"), {
      path: `tasks/${id}/undo`,
      body: { redo: true },
    }),
    cancel: choice("cancel", "Cancel task", "Cancelled.", {
      ask: { question: "Stop this task? What it has already changed stays changed." },
    }),
    reopen: choice("reopen", "Reopen", "Reopened.", {
      ask: asks("It starts afresh. Anything to add?", "text", "reopen", true),
    }),
    close: choice("close", "Close", "Closed.", {
      ask: asks("It leaves the task book. A note?", "note", "close", true),
    }),
  };
}

const first = (choices: Choice[]) => choices.map((each) => ({ ...each, primary: true }));

/** A worker that stops with a question gets a box for the answer. */
export const answerFor = (task: Ordered): Choice | undefined =>
  task.status === "blocked" && task.reason?.code === "worker_blocked" ? choicesFor(task).answer[0] : undefined;

/** The order that the task's `reason.next` suggests comes first. */
export function choicesWhenBlocked(task: Ordered): Choice[] {
  const all = choicesFor(task);
  if (answerFor(task)) return [...all.retry, ...all.accept, ...all.cancel];
  if (task.reason?.code === "authority_expired") return [...first(all.renew), ...all.reopen, ...all.cancel];
  const next = task.reason?.next.split(" ")[1];
  const ways =
    next === "recheck"
      ? [...first(all.recheck), ...all.retry]
      : [...(next === "retry" ? first(all.retry) : all.retry), ...all.recheck];
  return [
    ...all.resolve,
    ...ways,
    ...all.accept,
    ...all.checks,
    ...(all.replan.length > 0 ? all.replan : all.continue),
    ...all.cancel,
  ];
}

export function approvalChoices(task: Ordered, { id, subject, expiresAt }: Approval): Choice[] {
  const all = choicesFor(task);
  if (expiresAt <= Date.now() || !task.orders.includes("approve")) return [...first(all.renew), ...all.cancel];
  // An approval's id stands for its exact action.
  return [
    ...all.choice("approve", "Approve", "Approved.", {
      ...all.anyRevision,
      path: `approvals/${id}/approve`,
      primary: true,
    }),
    ...(subject === "plan" ? all.replan : []),
    ...all.choice("deny", "Deny", "Denied.", {
      ...all.anyRevision,
      path: `approvals/${id}/deny`,
      ask: all.asks("Why not?", "note", `deny-${id}`, true),
    }),
  ];
}

/** For the bar above the result. A blocked task has the orders that move it on in its card. */
export function reviewChoices(task: Ordered): Choice[] {
  const all = choicesFor(task);
  const changes = [...all.apply, ...all.undo, ...all.redo];
  if (task.status === "blocked") return changes;
  return isFinished(task.status) ? [...changes, ...all.continue] : [...all.continue, ...changes, ...all.cancel];
}

export function lesserChoices(task: Ordered): Choice[] {
  const all = choicesFor(task);
  return isFinished(task.status) ? [...all.resolve, ...all.recheck, ...all.reopen, ...all.close] : [];
}

export function waiver(task: Ordered, outcome: number): Choice[] {
  const { choice, asks } = choicesFor(task);
  const ask = asks("Why is this outcome no longer required?", "note", `waive-${outcome}`);
  return task.status === "blocked" ? choice("waive", "Waive", "Waived.", { body: { outcome }, ask }) : [];
}

export function attemptChoices(task: Ordered, attempt: number): Choice[] {
  const { choice, asks } = choicesFor(task);
  const ask = asks("Why does it pass, over its judges?", "note", `accept-${attempt}`);
  return choice("accept", `Accept attempt ${attempt}`, `Accepted attempt ${attempt}.`, { body: { attempt }, ask });
}

/** The names of the drafts that some form on the task's page would show. */
export function draftsOffered(task: TaskDetail): Set<string | undefined> {
  const choices = [
    answerFor(task) ?? [],
    task.status === "blocked" ? choicesWhenBlocked(task) : [],
    reviewChoices(task),
    lesserChoices(task),
    ...task.approvals.map((approval) => approvalChoices(task, approval)),
    ...task.book.map((_, index) => waiver(task, index + 1)),
    ...(task.attempts ?? []).map(({ number }) => attemptChoices(task, number)),
  ];
  return new Set(choices.flat().map(({ ask }) => ask?.answer?.draft));
}
