import { standardCalls } from "./standard-task.js";

/** No harness, and nothing saved: what the calls themselves cost, which no contender can go far below. */
export async function start(setting) {
  const calls = standardCalls(setting);
  async function runTask() {
    for (const planned of await calls.plan("Read the notes.")) {
      const messages = [{ role: "user", content: planned.task }];
      messages.push(await calls.work(messages));
      messages.push(calls.tool(messages.at(-1)));
      messages.push(await calls.work(messages));
      await calls.review(planned, messages);
    }
  }
  return { runTask, close: async () => {} };
}
