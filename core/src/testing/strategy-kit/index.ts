import assert from "node:assert/strict";
import { inspect, isDeepStrictEqual } from "node:util";
import type { Strategy } from "../../contract/strategy.js";
import type { Case } from "../case.js";
import { inScratch } from "../scratch.js";
import { type Played, play, type Setting } from "./play.js";
import { type Scenario, standardScenarios } from "./scenarios.js";

export type { Scenario };

/** `task`, `answer`, `worker` and `judge` hold in every scenario that has none of its own. */
export interface StrategyHooks extends Omit<Scenario, "name" | "ends"> {
  /** Played after the standard ones. One with the name of a standard scenario takes its place. */
  readonly scenarios?: readonly Scenario[];
}

export interface StrategySubject extends StrategyHooks {
  readonly id: string;
  /** Gives the plugin's strategies with nothing left in memory from the call before. */
  load(home: string): Promise<readonly Strategy[]>;
  /** Crashes only after this commit, counted from 1. */
  readonly crashAt?: number | undefined;
  /** The command that runs one case with one crash point. */
  replay?(name: string, commit: number): string;
}

const shown = (value: unknown) => inspect(value, { depth: 6, breakLength: 110, maxStringLength: 300 });

/** What a crash must not change. It may add a model call, or leave a write unknown. */
const outcomeOf = ({ task, questions }: Played) => ({
  status: task.status,
  reason: task.reason && `${task.reason.code}: ${task.reason.message}`,
  steps: task.steps.map(({ task, evidence, tier, status, report }) => ({ task, evidence, tier, status, report })),
  result: task.result,
  questions,
});

function assertSound({ task: { status, reason } }: Played, { ends }: Scenario): void {
  const ending = reason ? `${status} (${reason.code}): ${reason.message}` : status;
  const atFault = reason?.code === "strategy_failed" || reason?.code === "budget_exhausted";
  if (atFault || (status !== "completed" && status !== "blocked")) throw new Error(`The task ended ${ending}`);
  if (ends && status !== ends) throw new Error(`The task should end ${ends}, and it ended ${ending}`);
}

async function crashEverywhere(setting: Setting, name: string, { crashAt, replay }: StrategySubject): Promise<void> {
  const whole = await play(setting);
  assertSound(whole, setting.scenario);
  const total = whole.commits.length;
  if (crashAt !== undefined && crashAt > total) throw new Error(`This scenario has only ${total} commits.`);
  const expected = outcomeOf(whole);
  for (let commit = crashAt ?? 1; commit <= (crashAt ?? total); commit++) {
    const resumed = await play(setting, commit);
    const actual = outcomeOf(resumed);
    const parts = Object.keys(expected) as (keyof typeof expected)[];
    const part = parts.find((each) => !isDeepStrictEqual(expected[each], actual[each]));
    if (!part) continue;
    const trail = resumed.commits.map((events, at) => `  ${at + 1}. ${events}${at + 1 === commit ? "  <- crash" : ""}`);
    const lines = [
      `After a crash at commit ${commit} of ${total}, the task differs in its ${part}.`,
      `Without the crash: ${shown(expected[part])}`,
      `With it: ${shown(actual[part])}${part === "status" && actual.reason ? ` (${actual.reason})` : ""}`,
      ...trail,
      ...(replay ? [`Replay: ${replay(name, commit)}`] : []),
    ];
    throw new Error(lines.join("\n"));
  }
}

/** Shows a new instance every view again, the last first. This finds state that outlives a module, and chance. */
async function decideAgain(settings: readonly Setting[]): Promise<void> {
  for (const setting of settings) {
    const { decisions } = await play(setting);
    const strategy = await setting.load();
    for (const { view, actions } of decisions.toReversed()) {
      const again = strategy.decide(view);
      if (isDeepStrictEqual(again, actions)) continue;
      throw new Error(
        `One view gave two decisions.\nView: ${shown(view)}\nFirst: ${shown(actions)}\nThen: ${shown(again)}`,
      );
    }
  }
}

/** Plays each scenario on the real dispatcher: once whole, then once for each commit, with a crash right after it. */
export function strategyKit(subject: StrategySubject): Case[] {
  const { id, load, scenarios = [], crashAt: _, replay: __, ...usual } = subject;
  const all = [...new Map([...standardScenarios, ...scenarios].map((each) => [each.name, each])).values()];
  const settingFor = (own: Scenario, workspace: string): Setting => ({
    scenario: { ...usual, ...own, task: { ...usual.task, ...own.task } },
    workspace,
    load: async () =>
      (await load(workspace)).find((each) => each.id === id) ?? assert.fail(`There is no strategy ${id}.`),
  });
  const crashes = all.map((scenario) => {
    const name = `strategy ${id}: survives every crash when ${scenario.name}`;
    return { name, run: () => inScratch((folder) => crashEverywhere(settingFor(scenario, folder), name, subject)) };
  });
  const pure = () => inScratch((folder) => decideAgain(all.map((scenario) => settingFor(scenario, folder))));
  return [...crashes, { name: `strategy ${id}: decides from the view alone`, run: pure }];
}
