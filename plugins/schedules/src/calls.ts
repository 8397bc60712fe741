import type { ServiceContext, TaskInput } from "@docket-agent/core";
import * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { beginFiring, type Dependencies, submitPending, withNextTime } from "./fire.js";
import type { Change, Schedule } from "./schedule.js";
import { cron, timeZone } from "./timing.js";
import { type Listing, viewOf } from "./view.js";

const maxSchedules = 1000;

const name = z
  .string()
  .trim()
  .toLowerCase()
  .regex(
    /^[a-z0-9][a-z0-9_.-]{0,63}$/,
    "must be up to 64 letters, digits, dots, dashes and underscores, such as nightly-backup",
  );
const byName = z.strictObject({ name });
const addition = z.strictObject({
  name,
  cron,
  timeZone,
  task: z.looseObject({
    task: z.string(),
    key: z.undefined("must be left out, since each firing gets a key of its own").optional(),
  }),
  replace: z.boolean().default(false),
});

const titleOf = ({ task }: TaskInput) => [...(task.trim().slice(0, 200).split(/\r?\n/)[0] ?? "")].slice(0, 80).join("");

/** What `callService` answers, by name. */
export function callsOf(deps: Dependencies, checkTask: ServiceContext["checkTask"]) {
  const { host, operator, schedules } = deps;
  const refused = (why: string) => host.error("order_refused", `${why} Nothing was changed.`);

  function parse<Output>(schema: z.ZodType<Output>, input: unknown): Output {
    const parsed = schema.safeParse(input);
    if (parsed.success) return parsed.data;
    const faults = parsed.error.issues.map(({ path, message }) => `${toDotPath(path) || "input"}: ${message}.`);
    throw host.error("input_invalid", `${faults.join("\n")}\nNothing was changed.`);
  }

  async function assertUndamaged(name: string): Promise<void> {
    if (!(await schedules.isDamaged(name))) return;
    throw refused(`A ledger repair set part of ${name} aside. Remove it, and add it under a new name.`);
  }

  function existing(name: string, schedule: Schedule | undefined): Schedule {
    if (schedule && schedule.status !== "removed") return schedule;
    throw host.error("input_invalid", `There is no schedule "${name}". See: docket schedules list`);
  }

  /** An order on a schedule that exists. A firing that was decided before it is submitted first. */
  async function order(input: unknown, decide: (schedule: Schedule) => Promise<Change> | Change | undefined) {
    const { name } = parse(byName, input);
    await assertUndamaged(name);
    await submitPending(deps, name);
    await schedules.change(name, "book", (saved) => decide(existing(name, saved)));
    return existing(name, await submitPending(deps, name));
  }

  const setStatus = (status: "active" | "paused") => async (input: unknown) => {
    const now = host.clock.now();
    const event = { type: status === "active" ? "resumed" : "paused", at: now };
    const decide = (schedule: Schedule) =>
      schedule.status === status ? undefined : { schedule: withNextTime({ ...schedule, status }, now), event };
    return viewOf(operator, await order(input, decide));
  };

  async function add(input: unknown) {
    const { name, task, replace, ...timing } = parse(addition, input);
    await checkTask(task);
    await assertUndamaged(name);
    const before = await submitPending(deps, name);
    const isNew = !before || before.status === "removed";
    if (isNew && (await schedules.all()).schedules.length >= maxSchedules) {
      throw refused(`A ledger holds at most ${maxSchedules} schedules. Remove one first.`);
    }
    const given = { ...timing, taskHash: await schedules.saveTask(task) };
    const added = await schedules.change(name, "book", (saved) => {
      const old = saved?.status === "removed" ? undefined : saved;
      const sameTimes = old?.cron === given.cron && old.timeZone === given.timeZone;
      if (sameTimes && old.taskHash === given.taskHash) return undefined;
      if (old && !replace) throw refused(`The schedule ${name} exists, and differs. To change it, add --replace.`);
      const at = host.clock.now();
      const blank = { name, status: "active", nextAt: null, plannedAt: at, firings: [] } as const;
      const schedule = { ...blank, lastTask: saved?.lastTask, ...old, ...given, title: titleOf(task) };
      return { schedule: sameTimes ? schedule : withNextTime(schedule, at), event: { type: "added", at, ...given } };
    });
    // Until now no schedule used it, so a prune may have taken it.
    await schedules.saveTask(task);
    return viewOf(operator, existing(name, added));
  }

  async function remove(input: unknown) {
    const { name } = parse(byName, input);
    const isDamaged = await schedules.isDamaged(name);
    await schedules.change(name, "book", (saved) => {
      const { lastTask } = isDamaged ? { lastTask: undefined } : existing(name, saved);
      const at = host.clock.now();
      const blank = { cron: "", timeZone: "", title: "", taskHash: "", nextAt: null, plannedAt: at, firings: [] };
      return { schedule: { ...blank, name, status: "removed", lastTask }, event: { type: "removed", at } };
    });
    return { name, status: "removed" };
  }

  return {
    add,
    remove,
    pause: setStatus("paused"),
    resume: setStatus("active"),
    async run(input: unknown) {
      const now = host.clock.now();
      const decide = (schedule: Schedule) => (schedule.pending ? undefined : beginFiring(deps, schedule, now, true));
      return viewOf(operator, await order(input, decide));
    },
    async show(input: unknown) {
      const { name } = parse(byName, input);
      await assertUndamaged(name);
      const schedule = existing(name, await schedules.find(name));
      return { ...(await viewOf(operator, schedule, schedule.firings.length)), task: await schedules.taskOf(schedule) };
    },
    async list(): Promise<Listing> {
      const all = await schedules.all();
      return { ...all, schedules: await Promise.all(all.schedules.map((each) => viewOf(operator, each))) };
    },
  };
}
