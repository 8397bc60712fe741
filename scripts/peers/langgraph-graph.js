import { randomUUID } from "node:crypto";
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { standardCalls } from "./standard-task.js";

const State = Annotation.Root({ task: Annotation(), steps: Annotation(), index: Annotation(), messages: Annotation() });

/** Gives the function that runs one task. Each node is saved before the next runs. */
export function standardGraph(setting, checkpointer) {
  const calls = standardCalls(setting);
  const opening = (step) => (step ? [{ role: "user", content: step.task }] : []);

  const graph = new StateGraph(State)
    .addNode("plan", async ({ task }) => {
      const steps = await calls.plan(task);
      return { steps, index: 0, messages: opening(steps[0]) };
    })
    .addNode("work", async ({ messages }) => ({ messages: [...messages, await calls.work(messages)] }))
    .addNode("tool", ({ messages }) => ({ messages: [...messages, calls.tool(messages.at(-1))] }))
    .addNode("review", async ({ steps, index, messages }) => {
      await calls.review(steps[index], messages);
      return { index: index + 1, messages: opening(steps[index + 1]) };
    })
    .addEdge(START, "plan")
    .addEdge("plan", "work")
    .addConditionalEdges("work", ({ messages }) => (messages.at(-1).tool_calls ? "tool" : "review"))
    .addEdge("tool", "work")
    .addConditionalEdges("review", ({ steps, index }) => (index < steps.length ? "work" : END))
    .compile({ checkpointer });

  return () =>
    graph.invoke({ task: "Read the notes." }, { configurable: { thread_id: randomUUID() }, durability: "sync" });
}
