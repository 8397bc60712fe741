import * as z from "zod";

const unitMs = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 } as const;
const hint = "write an age with its unit, such as 12h, 30d or 8w";

/** In milliseconds. A capital M may mean months, so it is not read as minutes. */
export const age = z
  .string(hint)
  .trim()
  .regex(/^\d{1,5}(\.\d+)? ?[smhdwSHDW]$/, hint)
  .transform((text) =>
    Math.round(Number.parseFloat(text) * unitMs[text.slice(-1).toLowerCase() as keyof typeof unitMs]),
  );
