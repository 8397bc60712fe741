import type { Approval, TaskSummary } from "@docket-agent/core";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Ask, Choices } from "../parts/choices.js";
import { ExactText } from "../parts/exact-text.js";
import { count, spaced, taskLink, until } from "../parts/format.js";
import { useDraft } from "../state/drafts.js";
import { answerFor, approvalChoices, choicesWhenBlocked, type Ordered } from "./orders.js";
import { planDraftName } from "./plan-draft.js";

interface Props {
  readonly task: Ordered & Pick<TaskSummary, "workspace">;
  /** Names the task, where the page does not. */
  readonly about?: ComponentChildren;
}

/** Among other tasks' cards, a longer action is folded away, together with the button that approves it. */
const isLong = (action: string) => action.length > 1000 || action.split("\n").length > 12;

function ApprovalCard({ approval, task, about }: Props & { approval: Approval }) {
  const { subject, step, attempt, tool, action, why, expiresAt } = approval;
  const [isFolded, setFolded] = useState(!!about && isLong(action));
  const isBeingEdited = useDraft(planDraftName(task)) !== undefined && task.orders.includes("editPlan");
  const [, redraw] = useState({});
  useEffect(() => {
    const timer = setInterval(() => redraw({}), 1000);
    return () => clearInterval(timer);
  }, []);
  const where = attempt ? `attempt ${attempt}` : `step ${step}`;
  const what = {
    call: `${tool} in ${where}`,
    step: where,
    plan: "the plan",
    tests: `the changes to the tests in ${where}`,
  }[subject];
  const lines = count(action.split("\n").length, "line");
  const hasExpired = expiresAt <= Date.now() || !task.orders.includes("approve");
  return (
    <article class={`card need ${hasExpired ? "red" : "amber"}`}>
      <p class="kind">{hasExpired ? `Expired: the request to approve ${what}` : `Approve ${what}?`}</p>
      {about}
      <p class="text">{why}</p>
      {!isFolded && <ExactText text={action} isDiff={subject === "tests"} />}
      <p class="hint">
        {action.includes("\n") && `${lines}. `}In <code>{task.workspace}</code>.{" "}
        {!hasExpired && `Expires ${until(expiresAt)}.`}{" "}
        {about && task.orders.includes("editPlan") && <a href={taskLink(task.id)}>Edit the plan</a>}
      </p>
      {isFolded ? (
        <div class="row">
          <button type="button" class="primary" onClick={() => setFolded(false)}>
            Read all of it: {lines}
          </button>
        </div>
      ) : isBeingEdited ? (
        <p>You are editing this plan. Save or discard your edits first.</p>
      ) : (
        <Choices of={approvalChoices(task, approval)} />
      )}
    </article>
  );
}

function BlockedCard({ task, about }: Props) {
  const [answer, wait] = [answerFor(task), task.reason?.wait];
  return (
    <article class="card need red">
      <p class="kind">{answer ? "The worker needs an answer" : `Blocked: ${spaced(task.reason?.code ?? "")}`}</p>
      {about}
      <p class={about ? "text clamped" : "text"}>{task.reason?.message}</p>
      {wait && <p class="hint">It goes on by itself {until(wait.until)}.</p>}
      {answer && <Ask choice={answer} />}
      <Choices of={choicesWhenBlocked(task)} />
    </article>
  );
}

/** What a task needs of the operator: a card for each approval, and one if it is blocked. A new reason makes a new card. */
export const cardsFor = ({ task, about }: Props): VNode[] => [
  ...task.approvals.map((approval) => <ApprovalCard key={approval.id} approval={approval} task={task} about={about} />),
  ...(task.status === "blocked"
    ? [<BlockedCard key={`${task.id} ${task.reason?.message}`} task={task} about={about} />]
    : []),
];
