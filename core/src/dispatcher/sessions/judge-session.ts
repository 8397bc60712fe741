import * as z from "zod";
import { type CallCode, codedError, failureOf, type ReasonCode } from "../../contract/errors.js";
import type { Cost, Result } from "../../contract/events.js";
import { compiled } from "../../contract/fields.js";
import {
  type Brief,
  type Evidence,
  type ForkOptions,
  type Judge,
  type JudgeContext,
  judgment,
} from "../../contract/judge.js";
import type { Role, Usage } from "../../contract/model.js";
import type { Reason, Wait } from "../../contract/task.js";
import type { CommandResult } from "../../contract/tool.js";
import { type Deadline, handled, withDeadline } from "../../gates/deadline.js";
import { OutsideWatch } from "../../gates/outside-watch.js";
import { reachOfCheck } from "../../gates/rules.js";
import { clip } from "../../task/clip.js";
import { isJudgeOutage } from "../../task/rules.js";
import type { Task } from "../../task/state.js";
import { type CallOptions, modelFor, requestFor } from "../model.js";
import { postponementOf } from "../outages.js";
import type { Runtime } from "../runtime.js";
import type { Work } from "../workspace/work.js";
import { evidenceFor } from "./evidence-for.js";
import { openFork } from "./judge-fork.js";

const defaultTimeoutMs = 120_000;
const maxExcusedForks = 500;
const maxReasonLength = 12_000;
const verdict = compiled(judgment);
const ended = codedError("call_aborted", "The judge's session has ended.");

export interface JudgeCall {
  readonly lane: number;
  readonly judge: Judge;
  readonly brief: Brief;
  readonly record: Evidence;
}

/** What a judge's session needs of the task. */
export interface JudgeMeans {
  readonly runtime: Runtime;
  readonly task: Task;
  readonly work: Work;
  runCheck(command: string, timeoutMs: number, signal: AbortSignal): Promise<CommandResult>;
  /** Saves the intent of one more model call, or gives the reason against it. `soFar` is not in the ledger yet. */
  mayAsk(judge: Judge, role: Role, soFar: Cost): Promise<Reason | undefined>;
}

const filedAs: Record<Exclude<CallCode, "call_aborted"> | "model_unavailable" | "input_too_large", ReasonCode> = {
  call_timeout: "judge_timeout",
  http_network: "judge_http",
  http_status: "judge_http",
  reply_malformed: "judge_malformed",
  context_exceeded: "input_too_large",
  input_too_large: "input_too_large",
  model_unavailable: "model_unavailable",
};

function reasonCodeFor(code: string): ReasonCode {
  if (isJudgeOutage(code as ReasonCode)) return code as ReasonCode;
  return Object.hasOwn(filedAs, code) ? filedAs[code as keyof typeof filedAs] : "judge_failed";
}

function sum(a: Usage | undefined, b: Usage | undefined): Usage | undefined {
  if (!a || !b) return a ?? b;
  const costUsd = a.costUsd === undefined || b.costUsd === undefined ? undefined : a.costUsd + b.costUsd;
  const [inputTokens, outputTokens] = [a.inputTokens + b.inputTokens, a.outputTokens + b.outputTokens];
  return { inputTokens, outputTokens, costUsd, estimated: a.estimated ?? b.estimated };
}

/** One judge's verdict, or its failure under the right code. Throws only once the signal has fired. */
export async function askJudge(call: JudgeCall, means: JudgeMeans, options: CallOptions): Promise<Result> {
  const { lane: step, brief, record } = call;
  const { runtime, task, work } = means;
  const { models, secrets, clock, dailyCap, outages } = runtime;
  const started = clock.now();
  let { judge } = call;
  let asked: Omit<Cost, "ms"> = {};
  let sleptMs = 0;
  let wait: Wait | undefined;
  const soFar = (): Cost => ({ ms: Math.max(0, clock.now() - started - sleptMs), ...asked });
  // The judge's own intent has counted one call.
  let isCounted = judge.callsModel;
  let refusal: Reason | undefined;
  let deadline: Deadline | undefined;
  const forks: ReturnType<typeof openFork>[] = [];
  const intent = task.steps[step - 1]?.open?.intent;
  const watch = new OutsideWatch(runtime.toolbox, task.createdAt);
  const stayedInside = () => (intent?.type === "judge_called" && intent.reach ? watch.runsOutside === 0 : undefined);

  const contextFor = (given: Deadline): JudgeContext => {
    const { signal } = given;
    const hiddenChecks = (judge === runtime.checksJudge && task.entry.hiddenChecks) || [];
    const fork = (how: ForkOptions) => {
      signal.throwIfAborted();
      const [{ toolbox }, stepCheck] = [runtime, brief.step.check];
      const gated = openFork(how, { task, work, toolbox, deadline: given, watch, stepCheck, hiddenChecks });
      return given.excuse(`fork ${Math.min(forks.push(gated), maxExcusedForks)}`, gated);
    };
    const request: JudgeContext["complete"] = async (role, content, timeoutMs) => {
      const model = modelFor(models, role);
      const mustCount = !isCounted;
      isCounted = false;
      if (mustCount && !signal.aborted) refusal ??= await means.mayAsk(judge, role, soFar());
      if (refusal) given.expire(codedError(refusal.code, refusal.message));
      signal.throwIfAborted();
      const copy = model.agent && (await work.snapshots()) ? await fork({ at: "after" }) : undefined;
      const turn = copy && { scope: copy.scope, hasCopy: true };
      const onSleep = (ms: number, sleeping: Promise<void>) => {
        sleptMs += ms;
        given.excuse(`sleep ${sleptMs}`, sleeping);
      };
      const how = { interactive: options.interactive, timeoutMs, signal, turn, onSleep };
      const reply = await model.complete(content, how).catch((thrown) => {
        // Kept here, since the judge may throw an error of its own. Any other failure gets the usual rechecks.
        if (postponementOf(thrown)) wait = outages.waitAfter(thrown, model.name, task);
        throw thrown;
      });
      dailyCap.count("judge", model.name, reply.usage, task);
      asked = { model: model.name, servedBy: reply.servedBy, usage: sum(asked.usage, reply.usage) };
      return reply;
    };
    const complete: JudgeContext["complete"] = (...all) => given.excuse("ask", request(...all));
    return {
      taskId: task.id,
      signal,
      complete,
      ask: (role, question, timeoutMs) => complete(role, requestFor(question), timeoutMs),
      run(command, timeoutMs) {
        const running = means.runCheck(command, timeoutMs, signal);
        return given.excuse(`run ${command}`, watch.during(command, task, running));
      },
      change: (paths, all) => work.change({ paths, all }),
      snapshots: () => work.snapshots(),
      list: (when) => work.list(when),
      read: (when, paths) => work.read(when, paths),
      fork: (how) => handled(fork(how).then(({ fork }) => fork)),
      reachesOutside: (check) =>
        !watch.ranInside.has(check) && reachOfCheck(check, task, runtime.toolbox.policy) !== "workspace",
      marks: () => work.marks(started, runtime.toolbox.sandbox),
      hiddenChecks,
    };
  };

  try {
    const change = await (judge === runtime.checksJudge
      ? work.change({ step: brief.final ? undefined : step })
      : work.changeAfterChecks(step, brief.final));
    const fitted = await evidenceFor(call, change, runtime);
    const { evidence } = fitted;
    judge = fitted.judge;
    const answer = await withDeadline(judge.timeoutMs ?? defaultTimeoutMs, options.signal, (given) => {
      deadline = given;
      return judge.judge(brief, evidence, contextFor(given));
    });
    // A judge that was stopped half-way has not examined the evidence, whatever it says.
    options.signal.throwIfAborted();
    const { data, error } = verdict.safeParse(answer);
    if (error) throw codedError("judge_malformed", `It returned no valid verdict.\n${z.prettifyError(error)}`);
    // A judge with a service of its own counts that itself.
    if (!asked.model && (data.model ?? data.usage)) dailyCap.count("judge", data.model ?? judge.id, data.usage, task);
    const said = secrets.maskAll(data);
    return {
      type: "judge_answered",
      step,
      judge: judge.id,
      ...said,
      reason: clip(said.reason, maxReasonLength),
      ...soFar(),
      insteadOf: judge === call.judge ? undefined : call.judge.id,
      given: evidence === record && record.findings.length === 0 ? undefined : evidence,
      stayedInside: stayedInside(),
    };
  } catch (thrown) {
    options.signal.throwIfAborted();
    const { code, message } = failureOf(thrown);
    const said = clip(secrets.mask(message), 2000);
    const reason = { code: reasonCodeFor(code), message: `The ${judge.id} judge gave no verdict: ${said}`, wait };
    const unsent = (!deadline && isCounted) || undefined;
    return {
      type: "judge_failed",
      step,
      judge: judge.id,
      ...soFar(),
      ...(wait && { ms: 0 }),
      reason: refusal ?? reason,
      unsent,
      stayedInside: stayedInside(),
    };
  } finally {
    deadline?.expire(ended);
    if (forks.length > 0) await Promise.allSettled(forks.map(async (each) => (await each).fork.dispose()));
  }
}
