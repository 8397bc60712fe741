import type { DayUsage } from "@docket-agent/core";
import type { Context } from "../../context.js";
import { withSession } from "../../host/session.js";
import { grouped, table } from "../../render/text.js";

function sum(rows: readonly DayUsage[]) {
  const total = (key: "calls" | "inputTokens" | "outputTokens" | "costUsd") =>
    rows.reduce((all, row) => all + (row[key] ?? 0), 0);
  const costUsd = rows.some((row) => row.costUsd === null) ? null : total("costUsd");
  const estimated = rows.find((row) => row.estimated)?.estimated;
  return {
    calls: total("calls"),
    inputTokens: total("inputTokens"),
    outputTokens: total("outputTokens"),
    costUsd,
    estimated,
  };
}

const cells = ({ calls, inputTokens, outputTokens, costUsd, estimated }: ReturnType<typeof sum>) => [
  ...[calls, inputTokens, outputTokens].map(grouped),
  costUsd === null ? "unknown" : `$${costUsd.toFixed(4)}`,
  estimated ? "estimated" : "",
];

export function usage(context: Context, { days: limit }: { days?: number }): Promise<void> {
  return withSession(context, "read", async ({ operator }) => {
    const days = await operator.usage({ days: limit });
    const pairs = new Map(days.map(({ role, model }) => [`${role} ${model}`, { role, model }]));
    const models = [...pairs.values()].map(({ role, model }) => ({
      role,
      model,
      ...sum(days.filter((row) => row.role === role && row.model === model)),
    }));
    const total = sum(days);
    const rows = [
      ["ROLE", "MODEL", "CALLS", "TOKENS IN", "TOKENS OUT", "COST", ""],
      ...models.map((row) => [row.role, row.model, ...cells(row)]),
      ["all", "", ...cells(total)],
    ];
    const text = () => `From ${days.at(-1)?.day} to ${days[0]?.day} (UTC)\n${table(rows)}`;
    context.print({ total, models, days }, () => (days.length > 0 ? text() : "No model has been called."));
  });
}
