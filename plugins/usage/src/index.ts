import type { Meter, OpenService, Plugin } from "@docket-agent/core";
import * as z from "zod";
import { DailyTotals } from "./daily-totals.js";

const count = z.number().nonnegative();
const row = z.object({
  day: z.iso.date(),
  role: z.string(),
  model: z.string(),
  calls: count,
  inputTokens: count,
  outputTokens: count,
  costUsd: count.nullable(),
  estimated: z.literal(true).exactOptional(),
});

const period = z.strictObject({ days: z.int().min(1).max(366).default(30) });

export default {
  name: "usage",
  setup({ hooks, clock, error }) {
    let totals: DailyTotals | undefined;
    const open: Meter["open"] = async (store, options) => {
      totals = new DailyTotals(store, options, clock);
      if (options.capped) await totals.follow();
      return totals;
    };
    const call: NonNullable<OpenService["call"]> = async (name, input) => {
      if (name === "today" && totals) {
        await totals.refresh();
        return totals.today();
      }
      const { data: asked } = period.safeParse(input ?? {});
      if (name === "spend" && asked && totals) return { rows: (await totals.byProject(asked.days)).flat() };
      const { data: rows } = z.array(row).safeParse(input);
      if (name !== "include" || !rows || !totals) {
        throw error(
          "input_invalid",
          'The usage service takes "today", "spend", with `days` from 1 to 366, and "include", with rows.',
        );
      }
      await totals.include(rows);
      return null;
    };
    hooks.meters.tap("usage", (register) => register({ id: "usage", open }));
    hooks.services.tap("usage", (register) => register({ id: "usage", open: () => ({ call }) }));
  },
} satisfies Plugin;
