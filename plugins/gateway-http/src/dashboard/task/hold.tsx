import type { Hold } from "@docket-agent/core";
import type { Push } from "../../openapi/host.js";
import { type Choice, Choices } from "../parts/choices.js";
import { ExactText, inSight } from "../parts/exact-text.js";
import { taskLink } from "../parts/format.js";
import type { Notice } from "../state/notices.js";

function whatCameOf({ outcome, pull, problem, isEnded }: Push): Omit<Notice, "task"> {
  const unsent = (why: string) => ({ kind: "refused", text: `Approved, but not sent. ${why}` }) as const;
  if (isEnded) return unsent(`Its ${pull ? "pull request" : "issue"} is closed.`);
  if (problem) return unsent(`${problem} Docket will try again.`);
  switch (outcome?.type) {
    case undefined:
      return unsent("Docket goes on with it.");
    case "sent":
      return { kind: "done", text: `Pushed. The pull request is ${pull?.url}` };
    case "unchanged":
      return { kind: "done", text: "The forge already has this work." };
    case "held":
      return unsent("It is now held for other reasons. Read them, and then decide.");
    case "stopped":
      return unsent(`${outcome.why}\n${outcome.advice}`);
  }
}

const pushChoice = ({ task, title }: Hold, commit: string): Choice => ({
  label: "Approve push",
  path: `tasks/${task}/push`,
  body: { commit },
  task: { id: task, title },
  primary: true,
  needsDiff: true,
  ask: { question: `Push ${commit} and every commit before it? The diff on this page does not show them one by one.` },
  done: whatCameOf,
});

/** A push is approved only on its task's page, beside the diff. Any other hold has only its command. */
export function HoldCard({ hold, isInList = false }: { hold: Hold; isInList?: boolean }) {
  const { commit } = hold;
  return (
    <article class="card need amber">
      <p class="kind">Held for you</p>
      {isInList && (
        <h3>
          <a class="about" href={taskLink(hold.task)}>
            {hold.title}
          </a>
        </h3>
      )}
      <p class="text">{inSight(hold.why)}</p>
      {commit === undefined ? (
        <>
          <p class="hint">Then:</p>
          <ExactText text={hold.next} />
        </>
      ) : isInList ? (
        <p>
          <a href={taskLink(hold.task)}>Review the push</a>
        </p>
      ) : (
        // The key closes an open form when another commit takes this one's place.
        <Choices key={commit} of={[pushChoice(hold, commit)]} />
      )}
    </article>
  );
}
