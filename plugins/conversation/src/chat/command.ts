import { isUtf8 } from "node:buffer";
import { createInterface } from "node:readline";
import type { CommandContext, Host, Operator } from "@docket-agent/core";
import { isLive } from "@docket-agent/kit/status";
import type { Entry } from "../orders/orders.js";
import { describeGrants, describeSession, describeTasks } from "../orders/render.js";
import { Chat } from "./chat.js";
import { type Flags, readFlags, usage } from "./flags.js";
import { handle } from "./input.js";
import { Terminal } from "./terminal.js";

const pollMs = 30_000;

export async function runChat(host: Host, args: readonly string[], context: CommandContext): Promise<number> {
  const flags = readFlags(host, args, context);
  if (flags === "help") {
    context.print({ usage }, () => usage);
    return 0;
  }
  const runWith = process.stdin.isTTY && process.stdout.isTTY && !context.json ? chatAtTerminal : chatThroughPipe;
  return context.withWorkers((operator, interrupted) => runWith(context, operator, flags, interrupted));
}

async function chatAtTerminal(context: CommandContext, operator: Operator, flags: Flags, interrupted: Promise<number>) {
  const terminal = new Terminal(context);
  const chat = new Chat(context, operator, flags, terminal);
  const tell = (text: string) => terminal.show({ type: "note" }, text);
  terminal.onInterrupt = () => chat.interrupt();
  const stop = new AbortController();
  const converse = async () => {
    for (;;) {
      const input = await terminal.next();
      if (input === undefined || (await handle(chat, input)) === "quit") return 0;
    }
  };
  const listen = async () => {
    while (!stop.signal.aborted) await chat.catchUp("all", pollMs, stop.signal);
    return 0;
  };
  let exitCode: number;
  try {
    const joined = await chat.join();
    const { noSandbox } = await operator.status();
    tell(`${describeGrants(flags.grants)}\nType /help for commands, and Ctrl-D to leave.`);
    if (noSandbox) tell(`Commands cannot be sandboxed, so each needs --allow or an approval. ${noSandbox}`);
    tell("session" in joined ? describeSession(joined.session) : joined.fault);
    const unfinished = await chat.catchUp("all");
    if (unfinished.length > 0) tell(`Unfinished:\n${describeTasks(unfinished, context)}`);
    exitCode = await Promise.race([converse(), listen(), interrupted]);
  } finally {
    stop.abort();
    terminal.close();
  }
  await leave(chat, "all");
  return exitCode;
}

/**
 * Each line is one input, and the next is read once the tasks that this run started have finished, blocked or begun to
 * wait.
 */
async function chatThroughPipe(
  context: CommandContext,
  operator: Operator,
  flags: Flags,
  interrupted: Promise<number>,
) {
  const entries: Entry[] = [];
  const show = (entry: Entry, text: string) => {
    if (context.json) entries.push(entry);
    if (context.json || entry.type === "error") context.say(text);
    else context.print(entry, () => text);
  };
  const chat = new Chat(context, operator, flags, { show });
  const stop = new AbortController();
  const waitForTasks = async () => {
    await chat.catchUp([]);
    for (let waitMs = 0; ; waitMs = pollMs) {
      const tasks = await chat.catchUp([...chat.touched], waitMs, stop.signal);
      if (stop.signal.aborted || !tasks.some((task) => chat.touched.has(task.id) && isLive(task.status))) return;
    }
  };
  let anyFailed = false;
  const converse = async () => {
    const joined = await chat.join();
    if ("fault" in joined) context.say(joined.fault);
    await waitForTasks();
    let number = 0;
    // Latin-1 keeps each byte, so that a line can be checked before it is decoded.
    const input = process.stdin.setEncoding("latin1");
    for await (const raw of createInterface({ input, crlfDelay: Infinity, signal: stop.signal })) {
      const line = Buffer.from(raw, "latin1");
      number++;
      if (!isUtf8(line) || line.includes(0)) {
        const message = `Line ${number} is not UTF-8, so it and the rest were not read. Save the input as UTF-8.`;
        show({ type: "error", code: "input_invalid", message }, message);
        anyFailed = true;
        break;
      }
      const result = stop.signal.aborted ? "quit" : await handle(chat, line.toString());
      if (result === "quit") break;
      anyFailed ||= result === "failed";
      await waitForTasks();
    }
    return undefined;
  };
  const signalled = await Promise.race([converse(), interrupted]).finally(() => stop.abort());
  await leave(chat, chat.touched);
  const tasks = await Promise.all([...chat.touched].map((id) => operator.show({ id })));
  if (context.json) context.print({ conversation: flags.conversation, entries, tasks }, () => "");
  if (signalled !== undefined) return signalled;
  if (tasks.some(({ reason }) => reason !== null)) return 3;
  return anyFailed || tasks.some(({ status }) => status === "cancelled") ? 1 : 0;
}

async function leave(chat: Chat, attended: ReadonlySet<string> | "all"): Promise<void> {
  const { context, operator, flags } = chat;
  chat.interrupt();
  await chat.flushed();
  const live = (await chat.call("tasks", {})).filter(
    ({ id, status }) => isLive(status) && (attended === "all" || attended.has(id)),
  );
  if (live.length === 0) return;
  for (const { id } of live) await operator.attend({ id, waiting: false });
  const again = context.command(
    `docket chat${flags.conversation === "main" ? "" : ` --conversation ${flags.conversation}`}`,
  );
  const state = (await operator.status()).serving
    ? `The serving host goes on. For the results: ${again}`
    : `Nothing is lost. To go on: ${again}, or ${context.command("docket serve")}`;
  context.say(`Unfinished: ${live.map(({ id }) => id).join(", ")}. ${state}`);
}
