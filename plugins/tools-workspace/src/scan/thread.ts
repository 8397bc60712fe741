import { parentPort } from "node:worker_threads";
import { changesSince, snapshot } from "./changes.js";
import type { Query } from "./search-tree.js";

const jobs = {
  snapshot,
  changesSince,
  search: async (query: Query) => (await import("./search-tree.js")).searchTree(query),
};
export type Jobs = typeof jobs;

// A throw ends the thread, and reaches the caller as the thread's error.
parentPort?.on("message", async ({ job, input }: { job: keyof Jobs; input: never }) => {
  parentPort?.postMessage(await jobs[job](input));
});
