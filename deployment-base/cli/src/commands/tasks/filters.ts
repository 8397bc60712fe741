import type { Operator, TaskStatus } from "@docket-agent/core";

export type Filters = Omit<Parameters<Operator["list"]>[0], "limit" | "cursor">;
export type FilterFlags = Omit<Filters, "status"> & { readonly status?: readonly string[] };

const unitMs = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** Also takes an age, and a time as `docket list` prints it. The host checks the rest. */
function timeOf(given: string | undefined): string | undefined {
  const text = given?.trim().toUpperCase();
  const [, number, unit] = /^(\d{1,5}) ?([MHDW])$/.exec(text ?? "") ?? [];
  if (unit)
    return new Date(Date.now() - Number(number) * unitMs[unit.toLowerCase() as keyof typeof unitMs]).toISOString();
  return text?.replace(
    /^([\d-]{10})[ T](\d\d:\d\d)(:[\d.]+)?(Z|[+-][\d:]+)?$/,
    (_, day, time, seconds = ":00", zone = "Z") => `${day}T${time}${seconds}${zone}`,
  );
}

export function filtersOf({ unfinished, search, project, status, since, until }: FilterFlags): Filters {
  const statuses = status?.flatMap((each) => each.split(",")) as TaskStatus[] | undefined;
  return { unfinished, search, project, status: statuses, since: timeOf(since), until: timeOf(until) };
}
