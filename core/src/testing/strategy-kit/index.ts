import assert from "node:assert/strict";
import { inspect, isDeepStrictEqual } from "node:util";
import type { Strategy } from "../../contract/strategy.js";
import type { Case } from "../case.js";
import { inScratch } from "../scratch.js";
import { type Played, play, type Setting } from "./play.js";
import { type Scenario, standardScenarios } from "./scenarios.js";
import { decisionOn } from "./stage.js";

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

/** What a crash must not change. It may add a model call, or leave a write or a literal step's output unknown. */
const outcomeOf = ({ task, questions }: Played) => ({
  status: task.status,
  reason: task.reason && `${task.reason.code}: ${task.reason.message}`,
  steps: task.steps.map(({ task, evidence, tier, status, report, call }) => {
    return { task, evidence, tier, status, report: call ? undefined : report };
  }),
  result: task.steps.some(({ call, report }) => call && report === task.result) ? undefined : task.result,
  questions,
});

function assertSound({ task: { status, reason }, decisions }: Played, { ends }: Scenario): void {
  // The task would fail for either of these too, but without showing the view.
  for (const { view, decision } of decisions) {
    if ("threw" in decision) throw new Error(`It threw: ${decision.threw}\nView: ${shown(view)}`);
    const finishes = [decision.actions].flat().some((action) => action?.type === "finish");
    if (finishes && view.steps.some(({ status }) => status !== "completed" && status !== "dropped")) {
      throw new Error(`It asked to finish before every step had passed its judges.\nView: ${shown(view)}`);
    }
  }
  const ending = reason ? `${status} (${reason.code}): ${reason.message}` : status;
  const atFault = reason?.code === "strategy_failed" || reason?.code === "budget_exhausted";
  if (atFault || (status !== "completed" && status !== "blocked")) throw new Error(`The task ended ${ending}`);
  if (ends && status !== ends) throw new Error(`The task should end ${ends}, and it ended ${ending}`);
}

function differenceBetween(whole: Played, resumed: Played): string | undefined {
  const runs = ({ commands }: Played, command: string) => commands.filter((each) => each === command).length;
  const repeated = resumed.commands.find((command) => runs(resumed, command) > runs(whole, command));
  if (repeated) return `This command ran more often than without the crash: ${repeated}`;
  const [expected, actual] = [outcomeOf(whole), outcomeOf(resumed)];
  const parts = Object.keys(expected) as (keyof typeof expected)[];
  const part = parts.find((each) => !isDeepStrictEqual(expected[each], actual[each]));
  if (!part) return undefined;
  const why = part === "status" && actual.reason ? ` (${actual.reason})` : "";
  return `The task differs in its ${part}.\nWithout the crash: ${shown(expected[part])}\nWith it: ${shown(actual[part])}${why}`;
}

/** Shows the resumed strategy every view again, the last first. This finds chance, and state that did no harm by luck. */
function changeOfMind({ strategy, decisions }: Played): string | undefined {
  for (const { view, decision } of decisions.toReversed()) {
    const again = decisionOn(view, strategy);
    if (isDeepStrictEqual(again, decision)) continue;
    return `One view gave two decisions.\nView: ${shown(view)}\nFirst: ${shown(decision)}\nThen: ${shown(again)}`;
  }
  return undefined;
}

async function crashEverywhere(setting: Setting, name: string, { crashAt, replay }: StrategySubject): Promise<void> {
  const whole = await play(setting);
  assertSound(whole, setting.scenario);
  const total = whole.commits.length;
  if (crashAt !== undefined && crashAt > total) throw new Error(`This scenario has only ${total} commits.`);
  let wavering: string | undefined;
  for (let commit = crashAt ?? 1; commit <= (crashAt ?? total); commit++) {
    const resumed = await play(setting, commit);
    const report = (fault: string) =>
      [
        `After a crash at commit ${commit} of ${total}: ${fault}`,
        ...resumed.commits.map((events, at) => `  ${at + 1}. ${events}${at + 1 === commit ? "  <- crash" : ""}`),
        ...(replay ? [`Replay: ${replay(name, commit)}`] : []),
      ].join("\n");
    const difference = differenceBetween(whole, resumed);
    if (difference) throw new Error(report(difference));
    const change = wavering ? undefined : changeOfMind(resumed);
    if (change) wavering = report(change);
  }
  // Held back, since a changed outcome tells the author more.
  if (wavering) throw new Error(wavering);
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
  return all.map((scenario) => {
    const name = `strategy ${id}: survives every crash when ${scenario.name}`;
    return { name, run: () => inScratch((folder) => crashEverywhere(settingFor(scenario, folder), name, subject)) };
  });
}
