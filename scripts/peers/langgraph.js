import { join } from "node:path";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { standardGraph } from "./langgraph-graph.js";

/** As shipped, SQLite does not sync its saves. */
export async function start(setting, { synced = false } = {}) {
  const checkpointer = SqliteSaver.fromConnString(join(setting.folder, "checkpoints.db"));
  checkpointer.setup();
  if (synced) checkpointer.db.pragma("synchronous = FULL");
  return { runTask: standardGraph(setting, checkpointer), close: async () => checkpointer.db.close() };
}
