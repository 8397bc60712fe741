/** Why a task is waiting or blocked. The value says what the code means. */
export const reasonCodes = {
  approval_needed: "The task waits for the operator's approval.",
  approval_expired: "Nobody answered a request for approval in time.",
  plan_denied: "The operator denied the plan, or one of its steps.",
  check_denied: "The operator denied what a check needed in order to run.",
  tests_denied: "The step passes only with its changes to the tests, and the operator denied those.",
  grant_missing: "The sandbox kept a check from something that it needs.",
  authority_expired: "The task's authority has run out.",
  secret_missing: "A secret that the task was granted is not set where the host runs.",
  setup_failed: "The task's setup command failed.",
  fork_failed: "An attempt's fork could not be made or saved, or could not be merged into the workspace.",
  adoption_conflict:
    "The attempt that passed clashes with what has changed in the workspace since, so nothing was merged.",
  command_failed: "A step's literal command failed, or was refused.",
  plan_malformed: "The planner's answer is not a valid plan.",
  model_unavailable: "A role's model is not configured, or its server did not give a usable reply.",
  replies_unusable: "The worker's model kept giving replies that were cut off, empty, or tool calls written as text.",
  worker_blocked: "The worker reported that it cannot go on.",
  worker_inadequate: "The worker reported that the step is beyond it, and the step may not move up a tier.",
  worker_failed: "A worker plugin threw, did not answer in time, or went on without end.",
  step_incomplete: "The step was still incomplete after its corrections.",
  no_progress: "The same calls, evidence or plan came round again.",
  judge_blocked: "A judge found that the step cannot be done as asked.",
  judge_inconclusive: "A judge could not tell from the evidence.",
  judge_missing: "No judge had anything to examine.",
  judge_timeout: "A judge did not answer in time.",
  judge_http: "A judge's service failed or could not be reached.",
  judge_malformed: "A judge's reply arrived and broke its contract.",
  judge_cut_off: "A judge's reply was cut off by the output limit.",
  judge_failed: "A judge plugin failed in some other way.",
  effect_in_doubt: "A call that could reach outside was interrupted, and may or may not have taken effect.",
  budget_exhausted: "The task, or the day, has used its calls, time, tokens or money.",
  input_too_large: "A request does not fit the limit of its model or judge.",
  strategy_missing: "The strategy version that the task began under is not installed.",
  workspace_missing: "The task's workspace is not there, on this node or on any other that serves.",
  strategy_failed: "The strategy threw, or asked for something that the rules forbid.",
  strategy_blocked: "The strategy stopped the task for a reason of its own.",
  plugin_failed: "A plugin failed while the host prepared a worker's request.",
  record_damaged: "A ledger repair set part of the task's record aside.",
} as const;

/** Why a command failed, and the exit code that it then has. */
export const commandCodes = {
  usage: { exit: 2, meaning: "The command line is wrong." },
  config_invalid: { exit: 2, meaning: "The config is missing or wrong." },
  input_invalid: { exit: 2, meaning: "A task or an order is wrong, or past a limit." },
  task_not_found: { exit: 2, meaning: "The ledger has no task with that id, or it was pruned or erased." },
  key_conflict: { exit: 2, meaning: "The key already belongs to a different task." },
  order_refused: { exit: 2, meaning: "The order does not apply to the task as it stands." },
  apply_conflict: { exit: 2, meaning: "A worktree's work clashes with the checkout, so nothing was merged." },
  task_changed: { exit: 2, meaning: "The order names a revision, and the task has changed since." },
  undo_conflict: { exit: 2, meaning: "Someone has since changed the same lines or branches, so nothing was undone." },
  workspace_failed: { exit: 1, meaning: "A snapshot could not be taken, read or restored." },
  plugin_invalid: { exit: 2, meaning: "A plugin is absent, broken, or clashes with another." },
  plugin_incompatible: { exit: 2, meaning: "A plugin's core range is missing or excludes the running core." },
  ledger_exists: { exit: 2, meaning: "The target already holds a ledger or other files." },
  ledger_missing: { exit: 4, meaning: "The ledger, or a file that it refers to, is not there." },
  ledger_damaged: { exit: 4, meaning: "Stored bytes are not the ones that were written." },
  ledger_unsafe: { exit: 4, meaning: "A ledger file has the wrong type, owner, group or mode." },
  ledger_too_new: { exit: 4, meaning: "A later release wrote the ledger." },
  ledger_stopped: { exit: 4, meaning: "A write or a sync failed, so the store takes no more." },
  ledger_locked: { exit: 1, meaning: "Another process holds the ledger and does not answer." },
  host_gone: { exit: 1, meaning: "The running host went away before it answered." },
  wait_timeout: { exit: 1, meaning: "The task had not settled when the wait ran out." },
  internal: { exit: 1, meaning: "A fault in Docket or in a plugin." },
} as const;

/** How a call to a model, a service or a tool failed. The host turns these into reasons and tool results. */
export type CallCode =
  /** The whole exchange, body included, took longer than its timeout, or the stream stalled. */
  | "call_timeout"
  /** The caller's signal fired. */
  | "call_aborted"
  /** No connection, or the connection or the stream broke before the reply was whole. */
  | "http_network"
  /** The server reported an error, by status or inside a 200. */
  | "http_status"
  /** The reply arrived and breaks the contract, or is past the size limit. */
  | "reply_malformed"
  /** The server says, or its token count shows, that the request does not fit the model's context. */
  | "context_exceeded";

export type ReasonCode = keyof typeof reasonCodes;
export type CommandCode = keyof typeof commandCodes;
/** `images_refused` tells a worker that the server refused its request, most likely for its images. */
export type ErrorCode = ReasonCode | CommandCode | CallCode | "images_refused";

export interface ErrorDetails {
  /** The HTTP status, or the code that an error inside a 200 carries. */
  readonly status?: number | undefined;
  /** The same request may succeed later. */
  readonly transient?: boolean | undefined;
  readonly retryAfterMs?: number | undefined;
  /** The account's quota or credit is spent, so no request will succeed until that changes. */
  readonly outOfQuota?: boolean | undefined;
}

/** Errors cross the plugin boundary by `code` alone, so any error of this shape will do. */
export interface CodedError extends Error, ErrorDetails {
  readonly code: ErrorCode;
}

export function codedError(code: ErrorCode, message: string, details?: ErrorDetails): CodedError {
  return Object.assign(new Error(message), details, { code });
}

/** Reads whatever was thrown. `code` is any string: Node's own codes pass through too. */
export function failureOf(thrown: unknown): ErrorDetails & { readonly code: string; readonly message: string } {
  const { code, message, status, transient, retryAfterMs, outOfQuota } = Object(thrown) as Partial<CodedError>;
  return {
    code: typeof code === "string" ? code : "internal",
    message: typeof message === "string" ? message : String(thrown),
    status,
    transient,
    retryAfterMs,
    outOfQuota,
  };
}

export const isCommandCode = (code: string): code is CommandCode => Object.hasOwn(commandCodes, code);
