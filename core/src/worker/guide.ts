import { dirname, join } from "node:path";
import type { RecordedCall } from "../contract/judge.js";
import type { Step, Task } from "../task/state.js";

/**
 * Hints for a role that is `guided`. A model of a few billion parameters makes one call and then talks, or claims
 * work that it has not done. It goes on if a short message from the user names the next tool and its file, and does
 * not if the same words are in the system text or in a tool's result.
 */

const hints = {
  startAt: (file: string) =>
    `Start now with a tool call and no text: read_file on ${file}, or write_file if it is a new file.`,
  startWith: (check: string) =>
    `Start now with a tool call and no text: shell with the command ${JSON.stringify(check)}.`,
  startLooking: "Start now with a tool call and no text: search, with no arguments, to list the files.",
  listed: (files = "the source file that the task is about") => `Call read_file now on ${files}.`,
  matched: "Call edit_file now if you can see the line to change. Otherwise call read_file.",
  read: "Nothing is changed by reading. Call edit_file now, with path, old_text and new_text. If the task only asks a question, answer it.",
  readPart: "That is only a part of the file. If the line that you need is not in it, call search now with a pattern.",
  readTest: (file = "the file that it tests") =>
    `That is the test, which must stay as it is. Call read_file now on ${file}.`,
  changed: "If the task needs another change, make that tool call now. Otherwise say in one sentence what you changed.",
  ran: "If the task is done, say so in one sentence. Otherwise make the next tool call now.",
  editFailed:
    "That edit failed, so nothing changed. Call edit_file again now, with a short old_text copied exactly from the file.",
  rewrite: "That edit failed, so nothing changed. Call write_file now with the whole file, your change included.",
  callFailed: "That call failed. Make a corrected tool call now, with no text.",
  notDone: (file = "the source file at fault") => `The task is not done yet. Call read_file now on ${file}.`,
};

const fileName = /(?<![\w./-])(?:[\w-]+\/)*(?:[\w-]{2,}(?:\.[\w-]+)*)?\.[a-z]{1,10}(?![\w(])/;
const test = /(^|[/._-])(tests?|spec)[/._-]/i;
/** Files that a small model reads first, and that are seldom at fault. */
const notSource = /(^|\/)(\.|package(-lock)?\.json$|README|LICENSE)/;
const relativeImport = /["'](\.\.?\/[\w./-]+)["']/;
const mostFilesNamed = 3;
const mostRewritten = 1000;

/** A file's name is the workspace's text, so only a plain one is put into the host's own words. */
const plain = (path: string | undefined) =>
  path && /^\w[\w./-]{0,79}$/.test(path) && !path.includes("..") ? path : undefined;
const pathOf = (call: RecordedCall | undefined) => /"(?:path|file_path)":\s*"([^"]+)"/.exec(call?.arguments ?? "")?.[1];
const isPart = ({ output }: RecordedCall) => /\[Lines? \d+/.test(output);
const isChange = ({ tool, outcome }: RecordedCall) =>
  outcome === "succeeded" && ["edit_file", "write_file"].includes(tool);
const namedFile = ({ entry }: Task, { plan }: Step) => fileName.exec(`${plan.task}\n${entry.task}`.slice(0, 4000))?.[0];

/** The end of a guided worker's brief. With no file to begin at, it must see the failure before it can mend it. */
export function openingHint(task: Task, step: Step): string {
  const [file, check] = [namedFile(task, step), step.plan.check ?? task.entry.checks[0]];
  return file ? hints.startAt(file) : check ? hints.startWith(check) : hints.startLooking;
}

/** The file that was last changed, or that the task names, or else the first of the workspace's in the failure. */
function afterFailure(output: string, task: Task, step: Step): string {
  const inWorkspace = `${task.entry.authority.workspace}/`;
  const changed = pathOf(step.record.findLast(isChange))?.replace(inWorkspace, "");
  const mentioned = /^[\w./-]+/.exec(output.split(inWorkspace, 2)[1] ?? "")?.[0];
  return hints.notDone(plain(changed ?? namedFile(task, step) ?? mentioned));
}

function afterSearch({ output }: RecordedCall): string {
  if (/^[^:\n]+:\d+:/.test(output)) return hints.matched;
  const sources = output.split("\n").filter((path) => !test.test(path) && !notSource.test(path));
  const canName = sources.length > 0 && sources.length <= mostFilesNamed && sources.every(plain);
  return hints.listed(canName ? sources.join(" or ") : undefined);
}

function afterRead(call: RecordedCall, { entry }: Task): string {
  const path = pathOf(call)?.replace(`${entry.authority.workspace}/`, "") ?? "";
  if (!test.test(path) || entry.task.includes(path)) return isPart(call) ? hints.readPart : hints.read;
  const imported = relativeImport.exec(call.output)?.[1];
  return hints.readTest(plain(imported && join(dirname(path), imported)));
}

/** A small model that has missed once repeats the miss, and can write out a short file that it has seen whole. */
function afterFailedEdit(edit: RecordedCall, { record }: Step): string {
  if (edit.output.includes("does not exist")) return hints.callFailed;
  const read = record.findLast((call) => call.tool === "read_file" && pathOf(call) === pathOf(edit));
  const isShort = read?.outcome === "succeeded" && !isPart(read) && read.output.length <= mostRewritten;
  return isShort ? hints.rewrite : hints.editFailed;
}

function afterCall(call: RecordedCall, task: Task, step: Step): string | undefined {
  const { tool, outcome } = call;
  // After a refusal or a doubt, the result itself says what to do.
  if (outcome === "refused" || outcome === "unknown") return undefined;
  if (outcome === "failed") {
    if (tool === "shell") return afterFailure(call.output, task, step);
    return tool === "edit_file" ? afterFailedEdit(call, step) : hints.callFailed;
  }
  if (tool === "search") return afterSearch(call);
  if (tool === "read_file") return afterRead(call, task);
  return isChange(call) ? hints.changed : hints.ran;
}

/** What to tell the worker before its next request, if anything. */
export function nextHint(task: Task, step: Step): string | undefined {
  const [last, call] = [step.messages.at(-1), step.record.at(-1)];
  if (step.room.summarise !== undefined) return undefined;
  const hasSlipped = step.phase.name === "thinking" && step.phase.slips.length > 0;
  if (hasSlipped) return step.messages.at(-2)?.role === "assistant" && call ? afterCall(call, task, step) : undefined;
  if (last?.role === "tool" && call) return afterCall(call, task, step);
  return last?.lasting === "feedback" ? afterFailure(last.text, task, step) : undefined;
}
