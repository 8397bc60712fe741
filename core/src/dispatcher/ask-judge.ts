import * as z from "zod";
import { type CallCode, codedError, failureOf, type ReasonCode } from "../contract/errors.js";
import type { Cost, Result } from "../contract/events.js";
import { type Brief, type Evidence, type Judge, type JudgeContext, verdicts } from "../contract/judge.js";
import type { Usage } from "../contract/model.js";
import type { RunCommand } from "../contract/tool.js";
import { clip } from "../task/clip.js";
import { excerpt } from "../task/excerpt.js";
import { isJudgeOutage } from "../task/rules.js";
import { withDeadline } from "../worker/deadline.js";
import { ask, type CallOptions, modelFor } from "../worker/model.js";
import type { Runtime } from "./runtime.js";

const defaultTimeoutMs = 120_000;
const maxReasonLength = 12_000;

const count = z.number().nonnegative();
const judgment = z.object({
  verdict: z.enum(verdicts),
  reason: z.string(),
  model: z.string().optional(),
  servedBy: z.string().optional(),
  usage: z
    .object({
      inputTokens: count,
      outputTokens: count,
      cachedTokens: count.optional(),
      cacheWriteTokens: count.optional(),
      costUsd: count.optional(),
      estimated: z.boolean().optional(),
    })
    .optional(),
  // As it will be saved, without the keys whose value is undefined.
  detail: z.preprocess((value) => JSON.parse(JSON.stringify(value) ?? "null"), z.json()).optional(),
});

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
export async function askJudge(
  { judge, brief, evidence }: { readonly judge: Judge; readonly brief: Brief; readonly evidence: Evidence },
  run: RunCommand,
  { models, secrets, clock }: Pick<Runtime, "models" | "secrets" | "clock">,
  options: CallOptions,
): Promise<Result> {
  const { signal } = options;
  const started = clock.now();
  const about = { step: brief.step.number, judge: judge.id };
  let asked: Omit<Cost, "ms"> = {};
  const question: JudgeContext["ask"] = async (role, content, timeoutMs) => {
    const model = modelFor(models, role);
    const reply = await ask(model, content, { timeoutMs, ...options });
    asked = { model: model.name, servedBy: reply.servedBy, usage: sum(asked.usage, reply.usage) };
    return reply;
  };
  try {
    const answer = await withDeadline(judge.timeoutMs ?? defaultTimeoutMs, signal, (excused) =>
      judge.judge(brief, evidence, {
        signal,
        ask: (role, content, timeoutMs) => excused(question(role, content, timeoutMs)),
        run: (command, timeoutMs) => excused(run(command, timeoutMs)),
      }),
    );
    // A judge that was stopped half-way has not examined the evidence, whatever it says.
    signal.throwIfAborted();
    const { data, error } = judgment.safeParse(answer);
    if (error) throw codedError("judge_malformed", `It returned no valid verdict.\n${z.prettifyError(error)}`);
    const reason = excerpt(secrets.mask(data.reason), maxReasonLength);
    return { type: "judge_answered", ...about, ms: clock.now() - started, ...asked, ...data, reason };
  } catch (thrown) {
    signal.throwIfAborted();
    const { code, message } = failureOf(thrown);
    const said = clip(secrets.mask(message), 2000);
    const reason = { code: reasonCodeFor(code), message: `The ${judge.id} judge gave no verdict: ${said}` };
    return { type: "judge_failed", ...about, ms: clock.now() - started, ...asked, reason };
  }
}
