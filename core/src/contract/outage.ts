import type { ModelReply } from "./model.js";
import type { Wait } from "./task.js";

/** One request to a provider's model. */
export interface WatchedCall {
  /** As `provider/model`. */
  readonly model: string;
  /** Somebody is waiting for the answer, so it must be sent even if the provider is down. */
  readonly interactive: boolean;
  readonly signal: AbortSignal;
  /** It may be called again after a failure. */
  send(): Promise<ModelReply>;
  /** Keeps the task's slot, and spends none of its time. Rejects when the signal fires. */
  sleep(ms: number): Promise<void>;
}

/** Tells the task to give up its slot and wait. It is not charged for the call. */
export interface Postponed {
  readonly cause: Extract<Wait["cause"], "outage" | "rate_limit">;
  readonly until: number;
  readonly message: string;
  /** The request went out and failed. A task gets only a few such waits in a row. */
  readonly wasSent: boolean;
}

/** Stands between the host and its providers. */
export interface ProviderWatch {
  call(call: WatchedCall): Promise<ModelReply | Postponed>;
  isDown(model: string): boolean;
}
