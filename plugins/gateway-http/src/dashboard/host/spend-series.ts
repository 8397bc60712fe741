import type { Spend } from "../../openapi/host.js";

export type Measure = "cost" | "tokens";

export interface Series {
  readonly name: string;
  /** One for each day. */
  readonly values: readonly number[];
  readonly total: number;
  readonly calls: number;
  readonly tokens: number;
  readonly costUsd: number;
  /** Some of its calls had no price, so `costUsd` is too low. */
  readonly isUnpriced: boolean;
}

const dayMs = 86_400_000;

/** The last `count` UTC days, oldest first. */
export const lastDays = (count: number, now: number): string[] =>
  Array.from({ length: count }, (_, index) => new Date(now - (count - 1 - index) * dayMs).toISOString().slice(0, 10));

type Row = Spend["rows"][number];

const sum = (rows: readonly Row[], of: (row: Row) => number) => rows.reduce((total, row) => total + of(row), 0);
const measures = { cost: (row: Row) => row.costUsd ?? 0, tokens: (row: Row) => row.inputTokens + row.outputTokens };

/** Largest first. */
export function seriesOf(
  { rows }: Spend,
  days: readonly string[],
  by: "model" | "project",
  measure: Measure,
): Series[] {
  const inRange = rows.filter(({ day }) => days.includes(day));
  const series = [...new Set(inRange.map((row) => row[by]))].map((name) => {
    const own = inRange.filter((row) => row[by] === name);
    return {
      name: name ?? "No project",
      values: days.map((day) =>
        sum(
          own.filter((row) => row.day === day),
          measures[measure],
        ),
      ),
      total: sum(own, measures[measure]),
      calls: sum(own, ({ calls }) => calls),
      tokens: sum(own, measures.tokens),
      costUsd: sum(own, measures.cost),
      isUnpriced: own.some(({ costUsd }) => costUsd === null),
    };
  });
  return series.sort((a, b) => b.total - a.total);
}
