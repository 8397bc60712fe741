import { Cron } from "croner";
import * as z from "zod";
import type { Timing } from "./schedule.js";

/** The first due time after `time`, or null if there is none. */
export function nextAfter({ cron, timeZone }: Timing, time: number): number | null {
  return new Cron(cron, { timezone: timeZone }).nextRun(new Date(time))?.getTime() ?? null;
}

const example = 'Write minute, hour, day, month and weekday in quotes, as in "30 2 * * mon-fri", or @daily';

function cronFault(cron: string): string | undefined {
  // Croner would read a date as one run, and a seventh field as a year.
  if (!/^(@[a-z]+|[^\s:]+( [^\s:]+){4,5})$/.test(cron)) return `is not a cron expression. ${example}`;
  try {
    return nextAfter({ cron, timeZone: "UTC" }, 0) === null ? "names no day that exists" : undefined;
  } catch (error) {
    return `${(error as Error).message.replace(/^CronPattern: |\.$/g, "")}. ${example}`;
  }
}

export const cron = z
  .string()
  .max(500)
  .overwrite((text) => text.trim().replace(/\s+/g, " ").toLowerCase())
  .superRefine((text, context) => {
    const fault = cronFault(text);
    if (fault) context.addIssue(fault);
  });

function zoneNamed(given: string): string | undefined {
  // ICU takes abbreviations, and reads them as few would expect: BST is Dhaka, and EST has no summer time.
  if (!/^(utc|gmt|\w+\/[\w/+-]+)$/i.test(given)) return undefined;
  try {
    const known = new Intl.DateTimeFormat("en", { timeZone: given }).resolvedOptions().timeZone;
    return known.toLowerCase() === given.toLowerCase() ? known : given;
  } catch {
    return undefined;
  }
}

export const timeZone = z
  .string()
  .trim()
  .max(100)
  .transform((given, context) => {
    const zone = zoneNamed(given);
    if (!zone) context.addIssue(`"${given}" is not a time zone. Name a region and a city, as in Europe/Berlin, or UTC`);
    return zone ?? z.NEVER;
  });
