import { DBOS } from "@dbos-inc/dbos-sdk";
import { standardCalls } from "./standard-task.js";

/** One workflow a task, started directly and not through a queue. Each call is a step, saved before the next. */
export async function start(setting) {
  const calls = standardCalls(setting);
  const step = (name, work) => DBOS.runStep(async () => work(), { name });

  async function standardTask(task) {
    for (const planned of await step("plan", () => calls.plan(task))) {
      const messages = [{ role: "user", content: planned.task }];
      for (;;) {
        const reply = await step("work", () => calls.work(messages));
        messages.push(reply);
        if (!reply.tool_calls) break;
        messages.push(await step("tool", () => calls.tool(reply)));
      }
      await step("review", () => calls.review(planned, messages));
    }
  }
  const workflow = DBOS.registerWorkflow(standardTask);

  DBOS.setConfig({
    name: "bench",
    systemDatabaseUrl: setting.databaseUrl,
    enableOTLP: false,
    tracingEnabled: false,
    runAdminServer: false,
    logLevel: "error",
  });
  await DBOS.launch();
  return { runTask: () => workflow("Read the notes."), close: () => DBOS.shutdown() };
}
