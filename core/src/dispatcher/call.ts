import type { Brief, Evidence, Judge } from "../contract/judge.js";
import type { Question, Role } from "../contract/model.js";
import type { Strategy } from "../contract/strategy.js";
import type { Reason } from "../contract/task.js";
import type { Snapshot } from "../contract/workspace.js";
import type { AdmittedCall } from "../gates/toolbox.js";
import type { AttemptStep } from "../task/attempts/rules.js";
import type { Draft } from "../task/draft.js";
import { expired } from "../task/rules.js";
import { overBudget } from "../task/spend.js";
import type { Step, Task } from "../task/state.js";
import type { Model } from "./model.js";
import type { Runtime } from "./runtime.js";
import type { Sessions } from "./sessions/sessions.js";
import type { ModelCall } from "./sessions/worker-session.js";

/** What holds a slot and has at most one call open: a step or an attempt by its number, or the strategy's question. */
export type Lane = number;
export const questionLane: Lane = 0;

/** Something to perform once its intent is durable. */
export type Call = { readonly lane: Lane } & (
  | {
      readonly type: "ask";
      readonly role: Role;
      readonly model: Model;
      readonly question: Question;
      readonly seesProject?: boolean | undefined;
    }
  | { readonly type: "model"; readonly model: Model; readonly request: ModelCall }
  | { readonly type: "agent"; readonly model: Model; readonly request: ModelCall; readonly saved: Snapshot | undefined }
  | { readonly type: "setup"; readonly command: string; readonly saved: Snapshot | undefined }
  | { readonly type: "adopt" }
  | { readonly type: "veto"; readonly admitted: AdmittedCall }
  /** Several only when none of them changes anything. */
  | { readonly type: "tool"; readonly admitted: readonly AdmittedCall[] }
  | {
      readonly type: "judge";
      readonly judge: Judge;
      readonly brief: Brief;
      /** Whole, and without the change. */
      readonly record: Evidence;
      readonly saved: Snapshot | undefined;
    }
);

/** One round of deciding, which ends in one commit. */
export interface Round {
  readonly draft: Draft;
  readonly runtime: Runtime;
  /** The installed strategy with the task's id, whatever its version. */
  readonly strategy: Strategy | undefined;
  readonly sessions: Sessions;
  /** A person is waiting for the task. */
  readonly isAttended: boolean;
  /** See `Writer.mayWrite`. */
  writer(task: Task, since?: number): boolean | string;
  /** See `Writer.askForSnapshot`. */
  askForSnapshot(): void;
  /** See `Forks.isOpen`. */
  fork(task: Task, step: AttemptStep): boolean | string;
  /** The latest of the workspace or the fork that the step works in, once it may write. */
  snapshot(step: Step): Snapshot | undefined;
  /** Gathers the calls whose intents the draft holds. */
  readonly calls: Call[];
  /** True if the lane holds a slot or gets one now. */
  takeSlot(lane: Lane): boolean;
}

/** Why the task may make no call now, if it may not. */
export function mayNotCall(
  { task, now }: { readonly task: Task; readonly now: number },
  runtime: Runtime,
  callsModel: boolean,
): Reason | undefined {
  const missing = runtime.secrets.whyMissing(task.entry.authority.secrets);
  if (missing) return { code: "secret_missing", message: missing };
  return expired(task, now) ?? overBudget(task, callsModel) ?? (callsModel ? runtime.dailyCap.exceeded() : undefined);
}
