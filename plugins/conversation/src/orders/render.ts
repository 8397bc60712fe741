import type { TaskSummary } from "@docket-agent/core";
import { oneLine } from "@docket-agent/kit/layout";
import { indented } from "@docket-agent/kit/safe-text";
import { truncate } from "@docket-agent/kit/text";
import type { Grants, Notice, Outputs, SessionView } from "../protocol.js";

/** Docket's own lines start at the margin. A model's or a worker's never do, so they cannot imitate Docket's. */

/** How the reader types commands. */
export interface Typing {
  /** A `docket …` command line. */
  command(line: string): string;
  /** What starts one of the conversation's commands. A slash, unless it is given. */
  readonly mark?: string;
}

export const describeRefusal = (text: string): string => `Not delegated: ${oneLine(text, 500)}`;

export const describeTold = (task: string): string => `Your message was added to task ${task}, word for word.`;

/** `id` is what the commands are shown with, if anything. */
export const describeRequest = ({ task, title }: Notice, action: string, id: string, { mark = "/" }: Typing): string =>
  [
    `Task ${task} waits for you: ${oneLine(title)}`,
    action,
    `Answer with ${mark}approve${id && ` ${id}`}, or ${mark}deny${id && ` ${id}`} and a note.`,
  ].join("\n");

export const describeAnswer = (text: string): string => `Assistant:\n${indented(text)}`;

export function describeNotice(notice: Exclude<Notice, { type: "approval" }>, typing: Typing): string {
  const head = (what: string) => `Task ${notice.task} ${what}: ${oneLine(notice.title)}`;
  switch (notice.type) {
    case "delegated":
      return head("delegated");
    case "cancelled":
      return head("was cancelled");
    case "lost":
      return `Task ${notice.task} is no longer in the ledger. A repair may have set it aside.`;
    case "completed": {
      const files = notice.filesChanged.length > 0 && `Files changed: ${oneLine(notice.filesChanged.join(", "), 300)}`;
      const whole = notice.text.endsWith("…") && `The whole report: ${typing.command(`docket show ${notice.task}`)}`;
      const receipt = notice.receipt && `Receipt\n${notice.receipt}`;
      return [head("completed"), indented(notice.text), files, whole, receipt].filter(Boolean).join("\n");
    }
    case "delayed":
      return [head("waits for its model"), indented(notice.text), "It goes on by itself once the model answers."].join(
        "\n",
      );
    case "blocked": {
      const next = `Next: ${nextStep(notice.next, typing)}`;
      const answer =
        notice.code === "worker_blocked" && `To answer: ${nextStep(`docket continue ${notice.task} TEXT`, typing)}`;
      return [head(`is blocked (${notice.code})`), indented(notice.text), next, answer].filter(Boolean).join("\n");
    }
  }
}

/** Shows the next step as one of the conversation's commands, where there is one. */
const nextStep = (next: string, { command, mark = "/" }: Typing) =>
  /^docket (approve|retry|cancel|continue) /.test(next) ? next.replace("docket ", mark) : command(next);

export function describeTasks(tasks: readonly TaskSummary[], typing: Typing): string {
  const lines = tasks.map(({ id, status, reason, title }) => {
    const line = `${id}  ${status.padEnd(7)}  ${oneLine(title, 56)}`;
    if (status === "queued" && reason?.wait) return `${line}\n  It waits for its model, and goes on by itself.`;
    return reason ? `${line}\n  ${reason.code}. Next: ${nextStep(reason.next, typing)}` : line;
  });
  return lines.join("\n") || "This conversation has no unfinished task.";
}

export function describeSession({ id, title, last }: SessionView): string {
  if (!last) return `Session ${id}, new.`;
  const answer = last.answer === null ? "That message got no answer." : describeAnswer(truncate(last.answer, 600));
  return `Session ${id}: ${title}\nYou last said: ${oneLine(last.said, 200)}\n${answer}`;
}

export const describeSessions = ({ current, sessions }: Outputs["sessions"]): string =>
  sessions
    .map(({ id, title, updatedAt }) => {
      const time = new Date(updatedAt).toISOString().slice(0, 16).replace("T", " ");
      return `${id === current ? "*" : " "} ${id}  ${time} UTC  ${title || "(empty)"}`;
    })
    .join("\n");

export function describeGrants({ workspace, allow, allowOutside, read, network, secrets }: Grants): string {
  const lists = { allow, "allow-outside": allowOutside, read, network, secret: secrets };
  const flags = Object.entries(lists).flatMap(([flag, items]) => (items ?? []).map((item) => `\n  --${flag} ${item}`));
  return `Tasks work in ${workspace}${flags.length > 0 ? `, with:${flags.join("")}` : ""}`;
}
