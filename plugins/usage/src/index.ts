import type { Meter, Plugin, Service } from "@docket-agent/core";
import { answerCalls, parseInput } from "@docket-agent/kit/service/calls";
import * as z from "zod";
import { DailyTotals, usageKind, withoutOldEvents } from "./daily-totals.js";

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

const period = z.strictObject({ days: z.int().min(1).max(1000).default(30) });

export default {
  name: "usage",
  setup(host) {
    const { hooks, clock } = host;
    let totals: DailyTotals | undefined;
    const open: Meter["open"] = async (store, options) => {
      totals = new DailyTotals(store, options, clock);
      if (options.capped) await totals.follow();
      return totals;
    };
    const opened = () => {
      if (totals) return totals;
      throw host.error("input_invalid", "This host does not count its usage with the usage plugin.");
    };
    const call = answerCalls(host, "usage", {
      async today() {
        await opened().refresh();
        return opened().today();
      },
      async spend(input) {
        const { days } = parseInput(host, period, input ?? {});
        return { rows: (await opened().byProject(days)).flat() };
      },
      async include(input) {
        await opened().include(parseInput(host, z.array(row), input));
        return null;
      },
    });
    const openService: Service["open"] = ({ records, onForget }) => {
      onForget(() => withoutOldEvents(records));
      return { call };
    };
    hooks.meters.tap("usage", (register) => register({ id: usageKind, open }));
    hooks.services.tap("usage", (register) => register({ id: usageKind, open: openService }));
  },
} satisfies Plugin;
