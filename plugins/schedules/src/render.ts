import type { FiringView, ScheduleView } from "./view.js";

/** In the schedule's own zone, as its cron expression is. */
function localTime(time: string, timeZone: string): string {
  return new Date(time).toLocaleString("sv-SE", { timeZone }).replace(/:00$/, "");
}

const oneLine = (text: string) => text.replace(/\s+/g, " ");

function outcomeOf({ outcome, task, taskStatus, message = "" }: FiringView): string {
  switch (outcome) {
    case "submitted":
      return `task ${task}, ${taskStatus ?? "lost"}`;
    case "skipped":
      return `skipped, since task ${task} was unfinished (now ${taskStatus ?? "lost"})`;
    case "failed":
      return `NOT SUBMITTED: ${oneLine(message)}`;
  }
}

export function describe({ name, status, cron, timeZone, title, nextAt, firings }: ScheduleView): string {
  const next = nextAt === null ? status : localTime(nextAt, timeZone);
  const past = firings.map(
    (firing, index) => `  ${index === 0 ? "Last:" : "     "}  ${localTime(firing.at, timeZone)}  ${outcomeOf(firing)}`,
  );
  return [`${name}  ${cron}  ${timeZone}`, `  Task:  ${oneLine(title)}`, `  Next:  ${next}`, ...past].join("\n");
}
