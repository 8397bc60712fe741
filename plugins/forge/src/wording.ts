import type { FileChange, ReasonCode, TaskDetail } from "@docket-agent/core";
import { clip } from "@docket-agent/kit/excerpt";
import { codeBlock, receiptMarkdown } from "@docket-agent/kit/receipt/markdown";
import { digestOf, type Link } from "./records.js";
import type { Note } from "./turns.js";

/** All that Docket publishes. `mask` hides the secrets that the host knows. */
type Mask = (text: string) => string;

const maxQuoteLength = 10_000;

/**
 * Breaks mentions and references to issues with a space of no width. Code blocks are not enough: a title has none, and a
 * squash merge makes a commit message of the body, where they mean nothing.
 */
export const defused = (text: string): string =>
  text.replace(/(?<![a-z\d])@(?=\w)|(?:[#!]|gh-|\/(?:issues|pulls?)\/)(?=\d)/gi, "$&\u200b");

export const quote = (text: string, mask: Mask): string => codeBlock(defused(clip(mask(text), maxQuoteLength)));

export function pullBody({ issue }: Link, task: TaskDetail, commit: string, files: readonly FileChange[], mask: Mask) {
  const receipt = defused(mask(receiptMarkdown(task, files)));
  return `${issue ? `Closes #${issue}\n\n` : ""}${receipt}\n\nThis receipt is for commit ${commit}.`;
}

/** The token's user may be a person, who opens pull requests of their own too. */
export const isPullBodyFor = (issue: number, body: string): boolean =>
  new RegExp(`^Closes #${issue}\\s+Docket task \``, "m").test(body);

/** Reasons that are about the work. The others may name the operator's servers, folders or hidden checks. */
const publishable: readonly ReasonCode[] = [
  "worker_blocked",
  "worker_inadequate",
  "step_incomplete",
  "no_progress",
  "judge_blocked",
  "judge_inconclusive",
  "budget_exhausted",
];

/** What the task's thread should be told of it as it stands. `takesReply` is set if a comment can move it on. */
export function noteFor(link: Link, task: TaskDetail, mask: Mask): (Note & { takesReply?: boolean }) | undefined {
  const { id, status, reason, generation, clarifications } = task;
  const note = (about: unknown, ...parts: string[]) => ({
    key: digestOf(id, generation, about),
    text: parts.join("\n\n"),
  });
  const [subject, show] = [`Docket task \`${id}\``, `\`docket show ${id}\``];

  if (status === "cancelled") return note(status, `${subject} was cancelled.`);
  if (status === "waiting" && reason?.code === "approval_needed") {
    return note(status, `${subject} waits for its operator's approval, which a comment cannot give. See ${show}.`);
  }
  if (status === "blocked" && reason) {
    const [about, blocked] = [[reason.code, clarifications.length], `${subject} is blocked (\`${reason.code}\`).`];
    if (!publishable.includes(reason.code)) {
      return {
        ...note(about, `${blocked} Its operator can see why with ${show}. A reply tries again.`),
        takesReply: true,
      };
    }
    // A task that the operator has retried may block with another question.
    return {
      ...note([about, reason.message], blocked, quote(reason.message, mask), "Reply here to answer it."),
      takesReply: true,
    };
  }

  const { outcome } = link;
  if (status !== "completed" || outcome?.revision !== task.revision) return undefined;
  switch (outcome.type) {
    case "sent":
      return undefined;
    case "unchanged": {
      const said = note(outcome.type, `${subject} completed with no new commit.`, quote(task.result ?? "", mask));
      return { ...said, takesReply: true };
    }
    case "held": {
      const held = `${subject} is completed. Its work is not pushed until its operator approves it: see \`docket forge\`.`;
      return { ...note(outcome.commit, held, quote(outcome.concerns.join("\n"), mask)), takesReply: true };
    }
    case "stopped":
      return note(outcome.why, `${subject} was not pushed. ${outcome.why} Its operator can see \`docket forge\`.`);
  }
}
