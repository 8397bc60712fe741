import type { AgentTurn } from "../contract/agent.js";
import { codedError, failureOf } from "../contract/errors.js";
import type { ModelReply, ModelRequest, Question, Role, Usage } from "../contract/model.js";
import type { Reason } from "../contract/task.js";
import type { CompleteOptions, Worker, WorkerModel } from "../contract/worker.js";
import type { Scope } from "../gates/rules.js";
import { postponementOf } from "./outages.js";

export interface CallOptions extends CompleteOptions {
  readonly signal: AbortSignal;
  /** A person is waiting for the task. */
  readonly interactive: boolean;
  /** Replaces the provider's timeout. */
  readonly timeoutMs?: number | undefined;
  /** The caller is measuring the window, and wants the reply even if the server dropped part of the request. */
  readonly mayBeDropped?: boolean | undefined;
  /** Hears of each wait under a rate limit, which is not the task's working time. */
  readonly onSleep?: ((ms: number, sleeping: Promise<void>) => void) | undefined;
  /** For an agent. With no scope it works in an empty folder. */
  readonly turn?: (Partial<Omit<AgentTurn, "signal" | "start">> & { readonly scope: Scope }) | undefined;
}

/** A role's one model. */
export interface Model extends WorkerModel {
  /** Present where the role names an outside agent. */
  readonly agent?: { readonly worker: Worker; greet(signal: AbortSignal): Promise<string> };
  readonly reportsCost?: boolean | undefined;
  /** By the config's prices, or else the published ones. */
  price?(usage: Usage): Promise<number | undefined>;
  complete(
    request: Pick<ModelRequest, "system" | "messages" | "tools" | "output">,
    options: CallOptions,
  ): Promise<ModelReply>;
}

export type Models = { readonly [Name in Role]?: Model };

export const notConfigured = (role: Role): Reason => ({
  code: "model_unavailable",
  message: `No model is configured for the ${role} role, and no other is tried. Set roles.${role} in docket.yaml.`,
});

export function modelFor(models: Models, role: Role): Model {
  const model = models[role];
  if (model) return model;
  const { code, message } = notConfigured(role);
  throw codedError(code, message);
}

const noTools = [] as const;

export const requestFor = ({ system, prompt, output }: Question): Parameters<Model["complete"]>[0] => ({
  system,
  messages: [{ role: "user", text: prompt }],
  tools: noTools,
  output,
});

/** Why a task blocks when a planner's or a worker's request has failed. */
export function reasonForFailure(thrown: unknown, role: Role, model: Model): Reason {
  const { code, message } = failureOf(thrown);
  if (code === "plugin_failed") return { code, message };
  if (postponementOf(thrown)) return { code: "model_unavailable", message };
  const tooLarge = code === "input_too_large" || code === "context_exceeded";
  return {
    code: tooLarge ? "input_too_large" : "model_unavailable",
    message: `The request to ${model.name}, the ${role} role's model, failed: ${message}`,
  };
}
