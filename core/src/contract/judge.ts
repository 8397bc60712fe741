import * as z from "zod";
import { listOf, type Parsed } from "./fields.js";
import {
  json,
  type ModelReply,
  type ModelRequest,
  type Question,
  type Role,
  type ToolCall,
  type ToolSpec,
  usage,
} from "./model.js";
import type { Request } from "./task.js";
import type { Outcome, RunCommand } from "./tool.js";
import type { FileChange, Fork } from "./workspace.js";

export const verdicts = ["completed", "incomplete", "blocked", "inconclusive"] as const;
export type Verdict = (typeof verdicts)[number];

/** What is to be judged. Never cut. Waived outcomes are left out. */
export interface Brief extends Request {
  readonly step: {
    readonly number: number;
    readonly of: number;
    readonly task: string;
    readonly evidence: string;
    /** The text of the outcomes that the step serves. */
    readonly outcomes: readonly string[];
    /** The step's own check command. */
    readonly check?: string | undefined;
  };
  /** Every other step has passed, so this verdict also covers the whole task and all its outcomes. */
  readonly final: boolean;
  /** How many hidden checks the task has, if any. */
  readonly hiddenChecks?: number | undefined;
}

/** The host saw this call made, and how it ended. The text of `arguments` and `output` is untrusted. */
export interface RecordedCall {
  readonly step: number;
  readonly tool: string;
  /** A cut falls inside its strings, so what was JSON still is. */
  readonly arguments: string;
  readonly outcome: Outcome;
  readonly output: string;
  /** Present for an edit, a command or any other call that is more than a read. */
  readonly mayChange?: true | undefined;
  /** An outside agent says that it made this call. The host did not see it, so it proves nothing. */
  readonly claimed?: true | undefined;
}

/** What the host's snapshots show of the work. Paths and the diff are untrusted, and secrets are masked. */
export interface ChangeEvidence {
  /** Every one. */
  readonly files: readonly FileChange[];
  /** What changed among the installed dependencies, which no diff shows. */
  readonly dependencies: readonly string[];
  readonly notes: readonly string[];
  readonly diff: string;
  /** The judge had no room for all of `diff`. */
  readonly isCut: boolean;
}

/**
 * Bounded as JSON, with each cut marked. Pass it on as JSON: then no text in it can pose as part of the record.
 */
export interface Evidence {
  /** The step's change, or for a final verdict the task's. Absent where nothing changed. */
  readonly change?: ChangeEvidence | undefined;
  /** What judges that call no model have just found, such as the results of the task's check commands. */
  readonly findings: readonly { readonly judge: string; readonly reason: string }[];
  /** Present when the checks pass only with the changes to these files. The judge may answer with a `quote`. */
  readonly passRestsOn?: readonly string[] | undefined;
  /** Oldest first. A final verdict gets the calls of every step. */
  readonly calls: readonly RecordedCall[];
  /** How many calls there was no room for. */
  readonly callsLeftOut: number;
  /** The reports of the steps that have passed. Untrusted. */
  readonly passedSteps: readonly { readonly step: number; readonly task: string; readonly report: string }[];
  /** The worker's own claim. Untrusted. */
  readonly report: string;
}

const ranAs = z.enum(["passed", "failed"]);

const checkResult = z.object({
  command: z.string(),
  /** No worker and no other judge gets its command or its output. */
  hidden: z.boolean().optional(),
  /** `flaky` has both passed and failed on the same files. `denied` lacked a grant. */
  now: z.enum([...ranAs.options, "flaky", "denied"]),
  /** On the workspace as it was before the task, where that was tried. */
  before: ranAs.optional(),
  /** On the new code with the check as it was before the task, where that was tried. */
  original: z.enum([...ranAs.options, "unproved"]).optional(),
  /** With the task's new tests on the old code, where that was tried. */
  newTestsOnOldCode: ranAs.optional(),
  output: z.string().optional(),
});
export type CheckResult = Parsed<typeof checkResult>;

export const judgment = z.object({
  verdict: z.enum(verdicts),
  /** For `incomplete`, what is missing: the worker gets this text. */
  reason: z.string(),
  /** The model that was asked for, and the one that answered. The host fills these in for `context.ask`. */
  model: z.string().optional(),
  servedBy: z.string().optional(),
  usage: usage.optional(),
  checks: listOf<CheckResult>(checkResult).optional(),
  /** The changed files that are part of a check. */
  testsChanged: listOf(z.string()).optional(),
  /**
   * The verdict `completed` holds only if these changes to the checks are allowed. The worker gets `why`, and the
   * operator `diff` too. Unless it `isExcusable`, no `quote` will do.
   */
  restsOn: z
    .object({ why: z.string(), paths: listOf(z.string()), diff: z.string(), isExcusable: z.boolean() })
    .optional(),
  /** The words of the request that call for the changes in `evidence.passRestsOn`. The host looks for them there. */
  quote: z.string().optional(),
  /** Saved with the verdict, such as probabilities. */
  detail: json.optional(),
});
export type Judgment = Parsed<typeof judgment>;

/** The workspace without the task's work, or with it. */
export type When = "before" | "after";

export interface ForkOptions {
  readonly at: When;
  /** Files and folders that are as they are at the other time. One that is absent then is removed. */
  readonly swapped?: readonly string[] | undefined;
  /** New texts for files that the fork has, such as a manifest with only its test script put back. */
  readonly rewritten?: ReadonlyMap<string, string> | undefined;
  /** By default it has the installed packages of the task's start as they were, and those that were added. */
  readonly packages?: "original" | "present" | undefined;
}

/** A throwaway copy of the workspace, with caches and services of its own. It ends with the judge's session. */
export interface JudgeFork extends Pick<Fork, "added" | "reverted" | "altered" | "missing" | "dispose"> {
  /** Its commands see it at the workspace's own path. Otherwise one of them might be testing the real workspace. */
  readonly isInPlace: boolean;
  /** A check has the task's grants. Any other command runs only in the sandbox, with no network and no secret. */
  readonly run: RunCommand;
  /** The task's tools. A call that would need an approval, or reach outside, is refused. */
  readonly tools: readonly ToolSpec[];
  call(call: ToolCall, maxShown?: number): Promise<{ readonly outcome: Outcome; readonly output: string }>;
}

/** A judge's session. Nothing in it works once the judge has answered or has been stopped. */
export interface JudgeContext {
  readonly taskId: string;
  /** Fires on cancellation, on shutdown, at the judge's deadline and when the budget is spent. Stop, and throw. */
  readonly signal: AbortSignal;
  /** One tool-free request, never retried. Each counts against the task's budget and the day's. */
  ask(role: Role, question: Question, timeoutMs: number): Promise<ModelReply>;
  /** The same, for a conversation with tools. */
  complete(
    role: Role,
    request: Pick<ModelRequest, "system" | "messages" | "tools" | "output">,
    timeoutMs: number,
  ): Promise<ModelReply>;
  /** Runs in the workspace, and refuses any command but the checks of the task and the step. */
  readonly run: RunCommand;
  /**
   * The task's change, with up to 2 MB of diff. With `paths`, only in those files and folders. Without `all` it only
   * names the checks' output, which a later run of a check may read.
   */
  change(paths?: readonly string[], all?: boolean): Promise<ChangeEvidence | undefined>;
  /** Equal ids mean equal files. Undefined if the task has no snapshots, and then `list`, `read` and `fork` throw. */
  snapshots(): Promise<Readonly<Record<When, string>> | undefined>;
  /** The paths of the saved files and links, without git's own. */
  list(when: When): Promise<readonly string[]>;
  /** Each file's bytes, or nothing where there is no such file. Unmasked, so they must not go to a model. */
  read(when: When, paths: readonly string[]): Promise<(Uint8Array | undefined)[]>;
  /** The time that this takes, and the first run of each command in it, do not count against the deadline. */
  fork(options: ForkOptions): Promise<JudgeFork>;
  /** Whether the check could have effects beyond the workspace. False once it has run and used no granted host. */
  reachesOutside(check: string): boolean;
  /** What workers may have left outside the task's change, such as `a service` or `caches`. No fork has it. */
  marks(): Promise<readonly string[]>;
  /** They run only in a fork. Empty for every judge but the one that runs the checks. */
  readonly hiddenChecks: readonly string[];
}

export interface Judge {
  readonly id: string;
  /** It is asked after the judges that cost nothing, and counts as one model call even if it uses no `context.ask`. */
  readonly callsModel: boolean;
  /** Its verdict says nothing of outcomes, so a step that serves any needs another judge as well. */
  readonly ignoresOutcomes?: boolean | undefined;
  /** It must not pass a diff that it has seen only a part of. The host asks a judge that `readsChange` in its place. */
  readonly needsWholeDiff?: boolean | undefined;
  /** It reads the change through its context, so where even the paths do not fit, its evidence leaves the change out. */
  readonly readsChange?: boolean | undefined;
  /** The most that brief and evidence may take together, as JSON. */
  readonly maxInputBytes?: number | undefined;
  /** What a JSON text counts against that limit, where it is more than its own bytes. Pure. */
  inputBytes?(json: string): number;
  /** Its one deadline, 120 s by default. The first `context.ask` and the first run of each check do not count. */
  readonly timeoutMs?: number | undefined;
  /** True when there is nothing for this judge to examine. Pure. */
  abstains?(brief: Brief): boolean;
  /**
   * A failure is a throw, never a verdict. Throw a `judge_*` code, or let the errors of `host.http` and
   * `context.ask` pass: the host files them as `judge_timeout`, `judge_http` and `judge_malformed`.
   */
  judge(brief: Brief, evidence: Evidence, context: JudgeContext): Promise<Judgment>;
}
