import type { Host, OpenService, ServiceContext, TaskView } from "@docket-agent/core";
import { Loop } from "@docket-agent/kit/service";
import { answerCalls } from "@docket-agent/kit/service/calls";
import { callsOf } from "./calls.js";
import { advance, type Dependencies, needsAdvance } from "./fire.js";
import { forgetHistory } from "./forget.js";
import { previousReport } from "./previous-report.js";
import { Schedules } from "./schedule.js";
import type { ScheduleView } from "./view.js";

export interface ScheduleService extends OpenService {
  /** The section for a worker or, given its room, for a planner. */
  previousReport(task: TaskView, plannerBytes?: number): Promise<string | undefined>;
}

/** How soon a host notices what another host has changed, or that its clock was set. */
const pollEveryMs = 10_000;

/** Fires what is due, and resolves to the time until the next poll. */
async function poll(deps: Dependencies): Promise<number> {
  const { clock, log } = deps.host;
  const { schedules } = await deps.schedules.all();
  const advancing = schedules.map((schedule) =>
    needsAdvance(schedule, clock.now())
      ? advance(deps, schedule.name).catch((err) => {
          log.error({ err, schedule: schedule.name }, "a firing could not be saved, and will be tried again");
        })
      : schedule,
  );
  const dueTimes = (await Promise.all(advancing)).flatMap((schedule) => schedule?.nextAt ?? []);
  return Math.min(pollEveryMs, Math.min(...dueTimes) - clock.now());
}

export function open(host: Host, { operator, records, checkTask, onForget }: ServiceContext): ScheduleService {
  onForget((_, how) => forgetHistory(records, how));
  const deps = { host, operator, schedules: new Schedules(records) };
  const answer = answerCalls(host, "schedules", callsOf(deps, checkTask));
  let loop: Loop | undefined;
  return {
    // Catch-ups are submitted before this resolves, so `serve --until-idle` runs them.
    serve: () =>
      new Promise<void>((polled) => {
        loop = new Loop(host, () => poll(deps).finally(polled));
      }),
    async call(name, input) {
      const result = await answer(name, input);
      // A poll reads every schedule, so one is forced only if the next regular poll would be too late.
      const { nextAt } = result as Partial<ScheduleView>;
      if (nextAt && Date.parse(nextAt) - host.clock.now() < 2 * pollEveryMs) loop?.wake();
      return result;
    },
    previousReport: (task, plannerBytes) => previousReport(deps, task, plannerBytes),
    close: async () => loop?.stop(),
  };
}
