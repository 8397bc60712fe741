import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import { standardGraph } from "./langgraph-graph.js";

export async function start(setting) {
  const checkpointer = PostgresSaver.fromConnString(setting.databaseUrl);
  await checkpointer.setup();
  return { runTask: standardGraph(setting, checkpointer), close: () => checkpointer.end() };
}
