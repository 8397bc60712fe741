import * as z from "zod";
import { failureOf } from "../../contract/errors.js";
import type { Judge } from "../../contract/judge.js";
import { type ModelReply, type Role, roles, type Tier } from "../../contract/model.js";
import type { Action, Strategy } from "../../contract/strategy.js";
import type { TaskView } from "../../contract/task.js";
import type { Tool } from "../../contract/tool.js";
import { Meter } from "../../dispatcher/meter.js";
import type { Runtime } from "../../dispatcher/runtime.js";
import { systemClock } from "../../host/clock.js";
import type { Model } from "../../worker/model.js";
import { Secrets } from "../../worker/secrets.js";
import { Toolbox } from "../../worker/toolbox.js";
import { type Scenario, usualAnswer, usualWorker } from "./scenarios.js";

/** What a strategy made of one view. */
export type Decision = { readonly actions: readonly Action[] } | { readonly threw: string };

export function decisionOn(view: TaskView, strategy: Strategy): Decision {
  try {
    return { actions: strategy.decide(view) };
  } catch (thrown) {
    return { threw: failureOf(thrown).message };
  }
}

/** What was seen from outside the ledger. It lasts across a crash. */
export interface Seen {
  readonly decisions: { readonly view: TaskView; readonly decision: Decision }[];
  readonly questions: string[];
}

const writeFile: Tool<{ path: string }> = {
  name: "write_file",
  description: "Stands for a change to the workspace.",
  input: z.object({ path: z.string() }),
  access: ({ path }) => ({ type: "write", path }),
  run: ({ path }) => ({ text: `Wrote ${path}.`, changed: [path] }),
};

const said = (text: string): ModelReply => ({ text, calls: [], finish: "stop" });

function scriptedModel(role: Role, { answer = usualAnswer, worker = usualWorker }: Scenario, seen: Seen): Model {
  return {
    name: `scripted/${role}`,
    maxInputBytes: 400_000,
    async complete({ system, messages, tools, output }) {
      const prompt = messages[0]?.text ?? "";
      if (tools.length === 0) {
        seen.questions.push(`${role}: ${prompt}`);
        return said(answer({ system, prompt, output }, seen.decisions.at(-1)?.view as TaskView, role));
      }
      const step = Number([...prompt.matchAll(/^# Your step \((\d+)/gm)].at(-1)?.[1]);
      const turn = messages.filter((message) => message.role === "assistant").length;
      const reply = worker({ step, tier: role as Tier, turn });
      if (typeof reply === "string") return said(reply);
      const call = { id: `call_${turn}`, name: writeFile.name, arguments: JSON.stringify({ path: reply.write }) };
      return { ...said(""), calls: [call] };
    },
  };
}

/** All that the dispatcher takes from a host, with the scenario's script in place of the models and the judge. */
export function runtimeFor(strategy: Strategy, scenario: Scenario, seen: Seen): Runtime {
  const secrets = new Secrets({});
  const judge: Judge = {
    id: "scripted",
    callsModel: false,
    judge: async (brief, evidence) => ({
      verdict: scenario.judge?.(brief, evidence) ?? "completed",
      reason: "As scripted.",
    }),
  };
  const watched: Strategy = {
    id: strategy.id,
    version: strategy.version,
    decide(view) {
      const decision = decisionOn(view, strategy);
      seen.decisions.push({ view, decision });
      if ("threw" in decision) throw new Error(decision.threw);
      return decision.actions;
    },
  };
  return {
    strategy: async () => watched,
    judges: [judge],
    secondOpinion: undefined,
    models: Object.fromEntries(roles.map((role) => [role, scriptedModel(role, scenario, seen)])),
    toolbox: new Toolbox([writeFile], { secrets }),
    meter: new Meter({}, systemClock),
    secrets,
    clock: systemClock,
    workerContext: () => undefined,
    capacity: 4,
    retryDelayMs: 1,
    recheckDelayMs: 1,
    evidenceBytes: 24_000,
    approvalTimeoutMs: 60_000,
    maintainAt: 0.75,
  };
}
