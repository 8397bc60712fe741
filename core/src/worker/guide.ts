import type { RecordedCall } from "../contract/judge.js";
import type { Step, Task } from "../task/state.js";

/**
 * Hints for a role that is `guided`. A model of a few billion parameters makes one call and then talks, or claims
 * work that it has not done. It goes on if a short message from the user names the next tool, and does not if the
 * same words are in the system text or in a tool's result.
 */

const fileName = /(?<![\w./-])(?:[\w-]+\/)*(?:[\w-]{2,}(?:\.[\w-]+)*)?\.[a-z]{1,10}(?![\w(])/;

/** The end of a guided worker's brief. With no file to begin at, it must see the failure before it can mend it. */
export function openingHint({ entry }: Task, { plan }: Step): string {
  const file = fileName.exec(`${plan.task}\n${entry.task}`.slice(0, 4000))?.[0];
  const check = plan.check ?? entry.checks[0];
  if (file) return `Start now with a tool call and no text: read_file on ${file}, or write_file if it is a new file.`;
  if (check) return `Start now with a tool call and no text: shell with the command ${JSON.stringify(check)}.`;
  return "Start now with a tool call and no text: search, with no arguments, to list the files.";
}

const hints = {
  listed: (files: string) => `Call read_file now on ${files}.`,
  matched: "Call edit_file now if you can see the line to change. Otherwise call read_file.",
  read: "Nothing is changed by reading. Call edit_file now, with path, old_text and new_text. If the task only asks a question, answer it.",
  readPart: "That is only a part of the file. If the line that you need is not in it, call search now with a pattern.",
  readTest: "That is the test, which must stay as it is. Call read_file now on the file that it imports.",
  changed: "If the task needs another change, make that tool call now. Otherwise say in one sentence what you changed.",
  ran: "If the task is done, say so in one sentence. Otherwise make the next tool call now.",
  editFailed:
    "That edit failed, so nothing changed. Call edit_file again now, with a short old_text copied exactly from the file.",
  rewrite: "That edit failed, so nothing changed. Call write_file now with the whole file, your change included.",
  callFailed: "That call failed. Make a corrected tool call now, with no text.",
  notDone: "The task is not done yet. Call read_file now on the source file at fault.",
};

const test = /(^|[/._-])(tests?|spec)[/._-]/i;
/** Files that a small model reads first, and that are seldom at fault. */
const notSource = /(^|\/)(\.|package(-lock)?\.json$|README|LICENSE)/;
const mostFilesNamed = 3;
const mostRewritten = 1000;

const pathOf = ({ arguments: input }: RecordedCall) => /"(?:path|file_path)":\s*"([^"]+)"/.exec(input)?.[1];

function afterSearch({ output }: RecordedCall): string {
  if (/^[^:\n]+:\d+:/.test(output)) return hints.matched;
  // A file's name is the workspace's text, so only a plain one is put into the host's own words.
  const sources = output.split("\n").filter((path) => !test.test(path) && !notSource.test(path));
  const canName =
    sources.length > 0 && sources.length <= mostFilesNamed && sources.every((path) => /^[\w./-]{1,60}$/.test(path));
  return hints.listed(canName ? sources.join(" or ") : "the source file that the task is about");
}

const isPart = ({ output }: RecordedCall) => /\[Lines? \d+/.test(output);

/** A small model that has missed once repeats the miss, and can write out a short file that it has seen whole. */
function afterFailedEdit(edit: RecordedCall, record: readonly RecordedCall[]): string {
  if (edit.output.includes("does not exist")) return hints.callFailed;
  const read = record.findLast((call) => call.tool === "read_file" && pathOf(call) === pathOf(edit));
  const isShort = read?.outcome === "succeeded" && !isPart(read) && read.output.length <= mostRewritten;
  return isShort ? hints.rewrite : hints.editFailed;
}

function afterCall(call: RecordedCall, record: readonly RecordedCall[], task: string): string | undefined {
  // After a refusal or a doubt, the result itself says what to do.
  if (call.outcome === "refused" || call.outcome === "unknown") return undefined;
  const failed = call.outcome === "failed";
  if (call.tool === "shell") return failed ? hints.notDone : hints.ran;
  if (failed) return call.tool === "edit_file" ? afterFailedEdit(call, record) : hints.callFailed;
  if (call.tool === "search") return afterSearch(call);
  if (call.tool === "edit_file" || call.tool === "write_file") return hints.changed;
  if (call.tool !== "read_file") return hints.ran;
  const path = pathOf(call) ?? "";
  if (test.test(path) && !task.includes(path)) return hints.readTest;
  return isPart(call) ? hints.readPart : hints.read;
}

/** What to tell the worker before its next request, if anything. */
export function nextHint({ messages, record, room }: Step, task: string): string | undefined {
  const [last, call] = [messages.at(-1), record.at(-1)];
  if (room.summarise !== undefined) return undefined;
  if (last?.role === "tool" && call) return afterCall(call, record, task);
  return last?.lasting === "feedback" ? hints.notDone : undefined;
}
