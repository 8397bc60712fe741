import * as z from "zod";

const written = /^(\d+(?:\.\d+)?) ?([kmgt])(i?)b?$/i;
const none = /^none$/i;

function bytesIn(text: string): number {
  const [, number, unit = "", binary] = written.exec(text) ?? [];
  return Math.round(Number(number) * (binary ? 1024 : 1000) ** ("kmgt".indexOf(unit.toLowerCase()) + 1));
}

function limit(read: (text: string) => number, least: number, error: string) {
  return z
    .union([z.string(), z.number()], { error })
    .transform((given) => `${given}`.trim())
    .transform((text) => (none.test(text) ? Number.POSITIVE_INFINITY : read(text)))
    .refine((value) => value >= least, { error })
    .optional();
}

const size = limit(bytesIn, 1e6, "must be a size of at least 1MB with its unit, such as 500MB or 8GiB, or none");
const wholeNumber = (text: string) => (/^\d+$/.test(text) ? Number(text) : 0);

/** Sizes become bytes, and `none` infinity. A limit that is absent follows the machine. */
export const resourceSettings = z.strictObject({
  memory: size,
  processes: limit(wholeNumber, 1, "must be a whole number above 0, or none"),
  temporarySpace: size,
});

export type ResourceSettings = z.output<typeof resourceSettings>;

export const showSize = (bytes: number): string =>
  bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${Number((bytes / 1e9).toFixed(1))} GB`;
