import { join } from "node:path";
import { Mastra } from "@mastra/core/mastra";
import { createStep, createWorkflow } from "@mastra/core/workflows";
import { LibSQLStore } from "@mastra/libsql";
import { z } from "zod";
import { standardCalls } from "./standard-task.js";

const state = z.object({ task: z.string(), steps: z.array(z.any()), index: z.number(), messages: z.array(z.any()) });
const schemas = { inputSchema: state, outputSchema: state };

/**
 * Each call is a step, and the run's snapshot is saved after each. As shipped, libSQL does not sync those saves.
 * The chain is written out for the standard task's three steps, which spares Mastra a nested workflow for each.
 */
export async function start(setting) {
  const calls = standardCalls(setting);
  const step = (id, change) =>
    createStep({ id, ...schemas, execute: async ({ inputData }) => ({ ...inputData, ...(await change(inputData)) }) });
  const opening = (planned) => (planned ? [{ role: "user", content: planned.task }] : []);

  const plan = async ({ task }) => {
    const steps = await calls.plan(task);
    return { steps, messages: opening(steps[0]) };
  };
  const work = async ({ messages }) => ({ messages: [...messages, await calls.work(messages)] });
  const tool = ({ messages }) => ({ messages: [...messages, calls.tool(messages.at(-1))] });
  const review = async ({ steps, index, messages }) => {
    await calls.review(steps[index], messages);
    return { index: index + 1, messages: opening(steps[index + 1]) };
  };
  const standard = [plan, ...[1, 2, 3].flatMap(() => [work, tool, work, review])]
    .reduce(
      (chain, each, at) => chain.then(step(`${each.name}-${at}`, each)),
      createWorkflow({ id: "standard", ...schemas }),
    )
    .commit();

  const storage = new LibSQLStore({ id: "bench", url: `file:${join(setting.folder, "mastra.db")}` });
  const mastra = new Mastra({ workflows: { standard }, storage, logger: false });
  return {
    async runTask() {
      const run = await mastra.getWorkflow("standard").createRun();
      const { status, error } = await run.start({
        inputData: { task: "Read the notes.", steps: [], index: 0, messages: [] },
      });
      if (status !== "success") throw new Error(`The run is ${status}: ${error?.message}`);
    },
    close: () => mastra.shutdown(),
  };
}
