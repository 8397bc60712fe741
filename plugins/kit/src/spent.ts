import type { Spent } from "@docket-agent/core";
import { count, grouped } from "./layout.js";

export const totalSpent = (all: readonly Spent[]): Spent =>
  all.reduce(
    (sum, each) => ({
      modelCalls: sum.modelCalls + each.modelCalls,
      workingMs: sum.workingMs + each.workingMs,
      inputTokens: sum.inputTokens + each.inputTokens,
      outputTokens: sum.outputTokens + each.outputTokens,
      costUsd: sum.costUsd === null || each.costUsd === null ? null : sum.costUsd + each.costUsd,
      ...((sum.estimated ?? each.estimated) && { estimated: true }),
    }),
    { modelCalls: 0, workingMs: 0, inputTokens: 0, outputTokens: 0, costUsd: 0 },
  );

export function describeUsage({ modelCalls, inputTokens, outputTokens, costUsd, workingMs, estimated }: Spent): string {
  const cost = costUsd === null ? "cost unknown" : `$${costUsd.toFixed(4)}`;
  const tokens = `${count(inputTokens, "token")} in, ${grouped(outputTokens)} out`;
  return `Used ${count(modelCalls, "model call")}, ${tokens}, ${(workingMs / 1000).toFixed(1)} s, ${cost}${estimated ? " (estimated)" : ""}`;
}
