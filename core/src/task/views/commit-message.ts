import { ownClarifications, type Task } from "../state.js";

const maxSubjectLength = 72;

const tidy = (text: string) => text.replace(/[^\P{Cc}\n\t]/gu, "").trim();

/** The first line, or else its first sentence, or else as many of its words as fit. */
function subjectOf(text: string): string {
  const line = (text.split("\n", 1)[0] ?? "").trim();
  if (line.length <= maxSubjectLength) return line;
  const start = line.slice(0, maxSubjectLength);
  const sentence = /^.{10,}?[.!?](?= \p{Lu})/u.exec(start)?.[0];
  return sentence ?? `${/^.*\S(?= )/.exec(start)?.[0] ?? start.slice(0, -1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/**
 * The request, with all that the operator added. Git hosts act on words in a commit message, such as `[skip ci]`, so of
 * a request that came from elsewhere it has only the first paragraph, and of others' follow-ups nothing.
 */
export function commitMessage(task: Task, holds: "round" | "all"): string {
  const { id, entry, earlier } = task;
  const request = tidy(entry.origin === undefined ? entry.task : entry.task.replace(/\n\s*\n.*/s, ""));
  const added = ownClarifications(task);
  // The rounds up to a completed one have their commit already.
  const before = holds === "round" ? earlier?.at(-1) : undefined;
  const subject = subjectOf(before?.wasCompleted && added.includes(before.followUp) ? tidy(before.followUp) : request);
  const [first = "", ...rest] = [request, ...added.map(tidy)];
  const body = [`${first}\n`.startsWith(`${subject}\n`) ? first.slice(subject.length).trim() : first, ...rest];
  return `${[subject, ...body.filter((text) => text && text !== subject), `Docket-Task: ${id}`].join("\n\n")}\n`;
}
