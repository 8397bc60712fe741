import type { Judgment } from "./judge.js";
import type { ModelReply, Role, Tier, Usage } from "./model.js";
import type { Answer, Approval, Authority, PlannedStep, Reason, WrittenStep } from "./task.js";
import type { Access, Reach } from "./tool.js";

/** A task as it was submitted. */
export interface BookEntry {
  readonly task: string;
  readonly outcomes: readonly string[];
  readonly checks: readonly string[];
  readonly authority: Authority;
  readonly strategy: { readonly id: string; readonly version: number };
  readonly tier?: Tier | undefined;
  readonly key?: string | undefined;
  readonly steps?: readonly WrittenStep[] | undefined;
  /** What needs the operator's consent before it starts. */
  readonly approve?: "plan" | "steps" | undefined;
  /** Who submitted it on the operator's behalf, such as `conversation/main`. */
  readonly origin?: string | undefined;
}

/** What only the operator can say. */
export type BookEvent =
  | { readonly type: "submitted"; readonly entry: BookEntry }
  | { readonly type: "clarified"; readonly text: string }
  | { readonly type: "retried" }
  | { readonly type: "rechecked" }
  | { readonly type: "accepted"; readonly step: number; readonly note: string }
  | { readonly type: "resolved"; readonly step: number; readonly happened: boolean }
  | { readonly type: "waived"; readonly outcome: number; readonly note: string }
  /** The consent lapses at `expiresAt` if it has not been used. */
  | { readonly type: "approved"; readonly approval: string; readonly expiresAt: number }
  | { readonly type: "denied"; readonly approval: string; readonly note?: string | undefined }
  | { readonly type: "plan_edited"; readonly steps: readonly PlannedStep[] }
  | { readonly type: "cancelled" }
  | { readonly type: "closed"; readonly note?: string | undefined }
  /** Starts the next generation, with no plan and a fresh budget. */
  | { readonly type: "reopened" };

/** What a call cost. `ms` counts as working time. */
export interface Cost {
  readonly ms: number;
  readonly usage?: Usage | undefined;
  readonly servedBy?: string | undefined;
  /** A judge's model, where the intent could not name it. */
  readonly model?: string | undefined;
}

/** Saved before the call that it names is made. */
export type Intent =
  | { readonly type: "asked"; readonly role: Role; readonly model: string }
  /** `hint` is what the host tells a guided worker before this request. */
  | { readonly type: "model_called"; readonly step: number; readonly model: string; readonly hint?: string | undefined }
  | {
      readonly type: "tool_called";
      readonly step: number;
      readonly tool: string;
      readonly access: Access;
      readonly reach: Reach;
    }
  | {
      readonly type: "judge_called";
      readonly step: number;
      readonly judge: string;
      readonly final: boolean;
      readonly callsModel: boolean;
    };

/** Why a reply without a tool call is not the step's report. */
export type Slip = "empty" | "call_as_text";

/** How a call ended. A tool result answers the first call of the last reply that has no result yet. */
export type Result = Cost &
  (
    | ({ readonly type: "answered" } & Answer)
    | { readonly type: "ask_failed"; readonly reason: Reason }
    | ({
        readonly type: "model_replied";
        readonly step: number;
        /** A digest of what came before the conversation: the model, the system text, the tools and the brief. */
        readonly basis?: string | undefined;
        readonly slip?: Slip | undefined;
      } & ModelReply)
    | {
        readonly type: "model_failed";
        readonly step: number;
        readonly reason: Reason;
        /** When the same model is tried again. Absent when the step blocks. */
        readonly retryAt?: number | undefined;
      }
    | {
        readonly type: "tool_returned";
        readonly step: number;
        readonly outcome: "succeeded" | "failed" | "refused" | "unknown";
        readonly output: string;
        /** How much of a long output the worker is shown. */
        readonly shown?: number | undefined;
        readonly changed?: readonly string[] | undefined;
      }
    /** A request of `bytes` is near or past `limit`. Unless the server refused it, it was never sent. */
    | {
        readonly type: "context_full";
        readonly step: number;
        readonly bytes: number;
        readonly limit: number;
        readonly sent: boolean;
      }
    /** With `failed`, the model wrote no summary, and the turns are kept. */
    | { readonly type: "summarised"; readonly step: number; readonly text: string; readonly failed?: true | undefined }
    /** A result from before the task was reopened. Recorded, never applied. */
    | { readonly type: "late_result"; readonly result: string; readonly changed?: readonly string[] | undefined }
    | ({ readonly type: "judge_answered"; readonly step: number; readonly judge: string } & Judgment)
    | { readonly type: "judge_failed"; readonly step: number; readonly judge: string; readonly reason: Reason }
    /** A result that came after the operator had changed what it was about. Counted, never applied. */
    | { readonly type: "discarded"; readonly step?: number | undefined; readonly result: string }
  );

/** What the strategy and the rules decided. */
export type Decision =
  | { readonly type: "planned"; readonly steps: readonly PlannedStep[] }
  | { readonly type: "revised"; readonly steps: readonly PlannedStep[] }
  | { readonly type: "approval_requested"; readonly approval: Approval }
  | { readonly type: "approval_expired"; readonly approval: string }
  /** Tool output in the first `upTo` messages gives way to references. With `summarise`, those messages go next. */
  | { readonly type: "context_eased"; readonly step: number; readonly upTo: number; readonly summarise: boolean }
  | { readonly type: "step_started"; readonly step: number; readonly tier: Tier; readonly context?: string | undefined }
  | { readonly type: "step_passed"; readonly step: number }
  /** `missing` is cut to what the worker has room for. `evidence` is a digest of what was rejected. */
  | { readonly type: "step_returned"; readonly step: number; readonly missing: string; readonly evidence: string }
  | { readonly type: "step_blocked"; readonly step: number; readonly reason: Reason }
  /** A call has no result, because its host stopped. Without `step`, it is the strategy's question. */
  | { readonly type: "interrupted"; readonly step?: number | undefined }
  /** `wakeAt` is when the host looks again by itself. */
  | { readonly type: "blocked" | "waiting"; readonly reason: Reason; readonly wakeAt?: number | undefined }
  /** The strategy failed or gave up while the task could not yet block. It is not asked again before a retry. */
  | { readonly type: "halted"; readonly reason: Reason }
  | { readonly type: "woken" }
  /** The task is back in the queue: it waits for its turn, or for a host. */
  | { readonly type: "paused" }
  | { readonly type: "completed" };

export type EventBody = BookEvent | Intent | Result | Decision;

/** One line of a task's audit trail. `at` is in epoch milliseconds, and `step` counts from 1. */
export type TaskEvent = EventBody & { readonly at: number };
