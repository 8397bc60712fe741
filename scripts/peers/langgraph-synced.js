import { start as startLangGraph } from "./langgraph.js";

export const start = (setting) => startLangGraph(setting, { synced: true });
