import { failureOf } from "../contract/errors.js";
import type { Lease } from "../contract/ledger.js";
import type { Question } from "../contract/model.js";
import type { Clock } from "../contract/plugin.js";
import type { Reason } from "../contract/task.js";
import type { Workspaces } from "../contract/workspace.js";
import { wentOutside } from "../gates/outside-watch.js";
import { inScope } from "../gates/scope-of.js";
import { type AdmittedCall, refused, type Toolbox, viewOfCall } from "../gates/toolbox.js";
import { clip } from "../task/clip.js";
import type { Draft } from "../task/draft.js";
import type { Ending } from "../task/events.js";
import { jsonBytes } from "../task/judging/evidence.js";
import { bounds } from "../task/rules.js";
import { addCost, isProvidersFault } from "../task/spend.js";
import { isLive, type Step, type Task } from "../task/state.js";
import { type Call, mayNotCall, questionLane } from "./call.js";
import { type CallOptions, reasonForFailure, requestFor } from "./model.js";
import { postponementOf } from "./outages.js";
import type { Runtime } from "./runtime.js";
import { runAgent } from "./sessions/agent-turn.js";
import { askJudge, type JudgeMeans } from "./sessions/judge-session.js";
import { adoptInto } from "./workspace/adopt.js";
import { Work } from "./workspace/work.js";

type Of<Type> = Extract<Call, { type: Type }>;

const maxProjectBytes = 24_000;

/** A timer can end a little early, and `started` is moved on by each sleep's whole length. */
const since = (started: number, clock: Clock) => Math.max(0, clock.now() - started);

export interface Performing extends CallOptions {
  readonly lease?: Lease | undefined;
  workspaces(): Promise<Workspaces>;
  /** Commits what `decide` adds to the task. */
  commit(decide: (draft: Draft) => void): Promise<unknown>;
}

/**
 * Makes a call whose intent is durable. Every failure is a result, and it throws only once the signal has fired.
 * A call that gives no result counts as interrupted.
 */
export async function perform(call: Call, whole: Task, runtime: Runtime, performing: Performing): Promise<Ending[]> {
  const { signal, interactive, lease } = performing;
  const step = whole.steps[call.lane - 1] as Step;
  const task = call.lane === questionLane ? whole : inScope(whole, step, runtime.toolbox.policy);
  switch (call.type) {
    case "ask":
      return [await askRole(call, task, runtime, { signal, interactive })];
    case "model":
      return [await callModel(call, task, step, runtime, { signal, interactive })];
    case "agent":
      lease?.check();
      return [await runAgent(call, task, step, runtime, performing)];
    case "veto": {
      const why = await runtime.toolbox.veto(viewOfCall(call.admitted, task.id), signal);
      const about = { step: step.number, ms: 0 };
      return [
        why === undefined ? { type: "veto_passed", ...about } : { type: "tool_returned", ...about, ...refused(why) },
      ];
    }
    case "setup":
      lease?.check();
      return [await runSetup(call, task, runtime, signal)];
    case "adopt":
      lease?.check();
      return [await adoptInto(task, step, performing.workspaces, runtime)];
    case "tool":
      return runTools(call, task, step, runtime, performing);
    case "judge":
      lease?.check();
      return [await askJudge(call, meansFor(call, task, step, runtime, performing), { signal, interactive })];
  }
}

/** The project takes half of the room that the question leaves, up to a limit. */
async function withProject({ model, question }: Of<"ask">, task: Task, runtime: Runtime): Promise<Question> {
  const room = Math.floor((model.maxInputBytes - jsonBytes(question)) / 2);
  const context = await runtime.context(task, Math.min(room, maxProjectBytes));
  return context ? { ...question, prompt: `${question.prompt}\n\n${context}` } : question;
}

async function askRole(call: Of<"ask">, task: Task, runtime: Runtime, options: CallOptions): Promise<Ending> {
  const [{ role, model }, { clock, dailyCap, outages }] = [call, runtime];
  let started = clock.now();
  const onSleep = (ms: number) => (started += ms);
  try {
    const question = call.seesProject ? await withProject(call, task, runtime) : call.question;
    const { text, finish, usage, servedBy } = await model.complete(requestFor(question), { ...options, onSleep });
    dailyCap.count(role, model.name, usage, task);
    return { type: "answered", ms: since(started, clock), text, finish, usage, servedBy };
  } catch (thrown) {
    options.signal.throwIfAborted();
    const reason = { ...reasonForFailure(thrown, role, model), wait: outages.waitAfter(thrown, model.name, task) };
    return { type: "ask_failed", ms: isProvidersFault(reason) ? 0 : since(started, clock), reason };
  }
}

/** One request of a worker's. A failure never leads to another model. */
async function callModel(
  { model, request: { request, fits, counted } }: Of<"model">,
  task: Task,
  { number: step, tier, phase }: Step,
  { clock, dailyCap, outages, retryDelayMs }: Runtime,
  { signal, interactive }: CallOptions,
): Promise<Ending> {
  const { failures, retryAt } = phase.name === "working" ? phase : { failures: 0, retryAt: 0 };
  const waitMs = Math.min(retryAt - clock.now(), bounds.retryAfterMs);
  if (waitMs > 0) await clock.sleep(waitMs, signal);
  let started = clock.now();
  const onSleep = (ms: number) => (started += ms);
  try {
    const reply = await model.complete(request, { signal, interactive, fits, counted, onSleep });
    dailyCap.count(tier, model.name, reply.usage, task);
    const aside = request.tools.length === 0 || undefined;
    return { type: "model_replied", step, ms: since(started, clock), ...reply, aside };
  } catch (thrown) {
    signal.throwIfAborted();
    const now = clock.now();
    const { code, transient, retryAfterMs = 0 } = failureOf(thrown);
    const reason = reasonForFailure(thrown, tier, model);
    const about = { step, ms: postponementOf(thrown) ? 0 : since(started, clock) };
    if (reason.code === "input_too_large") {
      return { type: "request_refused", ...about, sent: code === "context_exceeded", message: reason.message };
    }
    if (code === "images_refused") {
      return { type: "request_refused", ...about, sent: true, images: true, message: reason.message };
    }
    const failed = { type: "model_failed", ...about } as const;
    const wait = outages.waitAfter(thrown, model.name, task, failures > 0);
    const gaveUp = (why: string) => ({ ...failed, reason: { ...reason, message: `${reason.message} (${why})`, wait } });
    if (!transient) return { ...failed, reason: { ...reason, wait } };
    if (failures >= bounds.modelRetries) return gaveUp(`tried ${failures + 1} times`);
    if (retryAfterMs > bounds.retryAfterMs) return gaveUp(`the server asks for a wait of ${retryAfterMs / 1000} s`);
    // Jitter keeps the tasks that one outage hit from all coming back at once.
    const backoffMs = retryDelayMs * 2 ** failures * (1 + Math.random() / 4);
    return { ...failed, reason, retryAt: now + Math.ceil(Math.max(backoffMs, retryAfterMs)) };
  }
}

async function runSetup(
  { lane: step, command, saved }: Of<"setup">,
  task: Task,
  { clock, toolbox }: Runtime,
  signal: AbortSignal,
): Promise<Ending> {
  const started = clock.now();
  const { succeeded, ending, output } = await toolbox
    .runCheck({ command, timeoutMs: bounds.setupMs }, task, { stepCheck: command, saved }, signal)
    .catch((thrown) => ({ succeeded: false, ending: failureOf(thrown).message, output: "" }));
  signal.throwIfAborted();
  const message = `The setup \`${command}\` failed (${ending}).\n${clip(output, 2000)}`.trim();
  const reason = succeeded ? undefined : ({ code: "setup_failed", message } as const);
  return { type: "setup_returned", step, ms: clock.now() - started, output: clip(output, 20_000), reason };
}

async function runTools(
  { admitted }: Of<"tool">,
  task: Task,
  { number: step, tier, phase, plan, seen, attempt }: Step,
  { clock, toolbox, models }: Runtime,
  { signal, lease }: Performing,
): Promise<Ending[]> {
  const started = clock.now();
  const maxShown = phase.name === "acting" ? phase.maxShown : undefined;
  const guided = plan.call ? undefined : models[tier]?.guided;
  const allSeen = seen.map(({ data }) => data);
  const outcomes = await Promise.all(
    admitted.map((call) =>
      toolbox.run(call, task.id, signal, lease, {
        maxShown,
        guided,
        allSeen,
        seen: seen.flatMap(({ target, data }) => (target === call.target ? [data] : [])),
      }),
    ),
  );
  if (admitted[0]?.reach === "outside" && outcomes[0]?.outcome === "unknown") return [];
  const ms = clock.now() - started;
  const stayedInside = attempt && (await hasStayedInside(admitted[0] as AdmittedCall, started, task, toolbox));
  return outcomes.map((outcome, at) => ({
    type: "tool_returned",
    step,
    ms: at === 0 ? ms : 0,
    stayedInside,
    ...outcome,
  }));
}

/** Most commands of a task that may reach a host do not. A service may do so later. */
async function hasStayedInside(call: AdmittedCall, started: number, task: Task, { sandbox }: Toolbox) {
  const { reach, access, scope } = call;
  if (reach !== "outside" || (access.type === "command" && access.service)) return undefined;
  return !(await wentOutside(call, scope, { started, taskStart: task.createdAt }, sandbox)) || undefined;
}

function meansFor(
  { saved }: Of<"judge">,
  task: Task,
  step: Step,
  runtime: Runtime,
  { commit, workspaces }: Performing,
): JudgeMeans {
  const { secrets, toolbox } = runtime;
  return {
    runtime,
    task,
    work: new Work(task, workspaces, secrets),
    runCheck: (command, timeoutMs, signal) =>
      toolbox.runCheck({ command, timeoutMs }, task, { stepCheck: step.plan.check, saved }, signal),
    async mayAsk(judge, role, soFar) {
      let reason: Reason | undefined;
      await commit((draft) => {
        const { generation, steps, used } = draft.task;
        const isWanted = isLive(draft.task) && generation === task.generation && !steps[step.number - 1]?.open?.stale;
        const withCost = { ...draft.task, used: addCost(used, { type: "judge_asked", ...soFar }) };
        reason = isWanted
          ? mayNotCall({ task: withCost, now: draft.now }, runtime, true)
          : { code: "judge_failed", message: "The task changed while it was being judged." };
        if (!reason) draft.add({ type: "judge_asked", step: step.number, judge: judge.id, role });
      });
      return reason;
    },
  };
}
