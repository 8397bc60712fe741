import type { FileChange, TaskDetail } from "@docket-agent/core";
import { clip } from "../excerpt.js";
import { count } from "../layout.js";
import { type Quoted, quoted, receiptLines } from "./words.js";

/** All that Docket did not write stands in code, where no link, image, tag, mention or closing keyword works. */

const mostFiles = 40;
/** GitHub takes 65,536 characters in the text of a pull request. */
const maxReportLength = 20_000;

/** More backticks than the text has in a row. */
const fenceFor = (text: string, least: number) =>
  "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));

function span(word: string | Quoted): string {
  if (typeof word === "string") return word;
  const fence = fenceFor(word.quoted, 1);
  const space = fence.length > 1 || word.quoted === "" ? " " : "";
  return `${fence}${space}${word.quoted}${space}${fence}`;
}

export const codeBlock = (text: string): string => `${fenceFor(text, 3)}text\n${text}\n${fenceFor(text, 3)}`;

function fileList(files: readonly FileChange[]): string {
  const listed = files.slice(0, mostFiles).map(({ status, path, added, removed }) => {
    return `- ${status} ${span(quoted(path, 300))}${added === null ? "" : ` +${added} -${removed}`}`;
  });
  return [...listed, ...(files.length > mostFiles ? [`- and ${files.length - mostFiles} more`] : [])].join("\n");
}

/** One for each round whose work is in the change. */
function reports({ receipt, result }: TaskDetail): string[] {
  const all = [...(receipt?.earlier ?? []), { round: receipt?.round, report: result }];
  const maxLength = Math.floor(maxReportLength / all.length);
  return all.flatMap(({ round, report }) =>
    report ? `### The worker's report${round ? `, round ${round}` : ""}\n\n${codeBlock(clip(report, maxLength))}` : [],
  );
}

/** A task and its receipt, for a pull request. It names no hidden check, and no path outside the workspace of its own. */
export function receiptMarkdown(task: TaskDetail, files: readonly FileChange[]): string {
  const { id, status, reason, title, receipt, undone } = task;
  const lines =
    receipt && receiptLines(receipt).map(({ label, words }) => `- **${label}:** ${words.map(span).join("")}`);
  return [
    `Docket task ${span(quoted(id))} is **${status}**${reason ? ` (${span(quoted(reason.code))})` : ""}: ${span(quoted(title))}`,
    undone && `The operator has since undone ${undone.includes("all") ? "it" : `step ${undone.join(", ")}`}.`,
    ...reports(task),
    files.length > 0 && `### Changed ${count(files.length, "file")}\n\n${fileList(files)}`,
    `### Receipt\n\n${lines?.join("\n") ?? "No judge has given a verdict, so nothing is proved."}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
