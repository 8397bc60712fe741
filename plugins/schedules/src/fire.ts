import type { CodedError, Host, Operator, TaskStatus } from "@docket-agent/core";
import { pastEveryEvent, unlessTaskGone } from "@docket-agent/kit/service";
import { isFinished } from "@docket-agent/kit/status";
import type { Change, Firing, Schedule, Schedules } from "./schedule.js";
import { nextAfter } from "./timing.js";

export interface Dependencies {
  readonly host: Host;
  readonly operator: Operator;
  readonly schedules: Schedules;
}

const keptFirings = 10;
/**
 * A clock that goes back further than this was wrong before, and waiting for it to catch up would stop the schedule
 * from firing.
 */
const maxClockSetbackMs = 3 * 3_600_000;
/** These errors would recur on a second try. Any other failure leaves the firing pending. */
const refusals = ["input_invalid", "key_conflict", "config_invalid", "plugin_invalid", "plugin_incompatible"];

function fired(schedule: Schedule, firing: Firing): Change {
  const firings = [firing, ...schedule.firings].slice(0, keptFirings);
  const lastTask = firing.outcome === "submitted" ? firing.task : schedule.lastTask;
  return { schedule: { ...schedule, pending: undefined, lastTask, firings }, event: { type: "fired", ...firing } };
}

/** Decides on one firing: it is skipped while the last task is unfinished, and otherwise becomes pending. */
export async function beginFiring(
  { operator }: Dependencies,
  schedule: Schedule,
  at: number,
  byHand = false,
): Promise<Change> {
  const { name, lastTask } = schedule;
  const status = lastTask && (await statusOf(operator, lastTask));
  if (status && !isFinished(status)) return fired(schedule, { at, outcome: "skipped", task: lastTask });
  const key = `schedule/${name}/${byHand ? "by-hand/" : ""}${new Date(at).toISOString()}`;
  const lastCompleted = status === "completed" ? lastTask : schedule.lastCompleted;
  return { schedule: { ...schedule, lastCompleted, pending: { at, key } }, event: { type: "due", at, key } };
}

/** Undefined for a task that a repair lost. `show` would read its whole record, and ask git for its worktree's diff. */
export async function statusOf(operator: Operator, id: string): Promise<TaskStatus | undefined> {
  return (await unlessTaskGone(operator.events({ id, from: pastEveryEvent })))?.status;
}

async function submit(
  { operator, schedules }: Dependencies,
  schedule: Schedule,
  at: number,
  key: string,
): Promise<Firing> {
  const input = await schedules.taskOf(schedule);
  if (!input) return { at, outcome: "failed", message: "A ledger repair set the schedule's task aside." };
  try {
    const [task] = await operator.submit({
      tasks: [{ ...input, key }],
      origin: `schedule/${schedule.name}`,
      verbatim: true,
    });
    // Core answers with a task of another key when the same request is blocked there.
    return { at, outcome: task?.key === key ? "submitted" : "skipped", task: task?.id ?? "" };
  } catch (thrown) {
    const { code, message, transient } = thrown as CodedError;
    if (transient || !refusals.includes(code)) throw thrown;
    return { at, outcome: "failed", message };
  }
}

/** Submits the pending firing, if there is one. Its key makes this safe after a crash, and on two hosts at once. */
export function submitPending(deps: Dependencies, name: string): Promise<Schedule | undefined> {
  return deps.schedules.change(name, "execution", async (schedule) => {
    if (!schedule?.pending) return undefined;
    const firing = await submit(deps, schedule, schedule.pending.at, schedule.pending.key);
    const level = firing.outcome === "failed" ? "error" : "info";
    deps.host.log[level]({ schedule: name, ...firing }, `firing ${firing.outcome}`);
    return fired(schedule, firing);
  });
}

const isDue = ({ nextAt }: Schedule, now: number) => nextAt !== null && nextAt <= now;
const isAhead = ({ plannedAt }: Schedule, now: number) => plannedAt - now > maxClockSetbackMs;

export const needsAdvance = (schedule: Schedule, now: number) =>
  schedule.pending !== undefined || isDue(schedule, now) || isAhead(schedule, now);

/** Counts from now, so that any number of missed times make one firing. */
export const withNextTime = (schedule: Schedule, now: number): Schedule => ({
  ...schedule,
  plannedAt: now,
  nextAt: schedule.status === "active" ? nextAfter(schedule, now) : null,
});

/** Brings one schedule up to the present. The revision check lets only one host decide each firing. */
export async function advance(deps: Dependencies, name: string): Promise<Schedule | undefined> {
  await submitPending(deps, name);
  await deps.schedules.change(name, "execution", (schedule) => {
    const now = deps.host.clock.now();
    if (!schedule || schedule.pending) return undefined;
    if (isDue(schedule, now)) return beginFiring(deps, withNextTime(schedule, now), schedule.nextAt ?? now);
    if (!isAhead(schedule, now)) return undefined;
    return { schedule: withNextTime(schedule, now), event: { type: "clock_corrected", at: now } };
  });
  return submitPending(deps, name);
}
