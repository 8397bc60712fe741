import type { AgentNews } from "../../contract/agent.js";
import { failureOf } from "../../contract/errors.js";
import { permit } from "../../gates/agent-requests.js";
import { scopeOf } from "../../gates/scope-of.js";
import { hasUsedItsCalls } from "../../task/attempts/rules.js";
import { clip } from "../../task/clip.js";
import { writesOf } from "../../task/declared-paths.js";
import type { Draft } from "../../task/draft.js";
import type { Ending, EventBody } from "../../task/events.js";
import { mayReachOutside } from "../../task/rules.js";
import { addCost, overBudget } from "../../task/spend.js";
import { isLive, type Step, type Task } from "../../task/state.js";
import { unjudged } from "../../task/writes.js";
import { type Call, mayNotCall } from "../call.js";
import { reasonForFailure } from "../model.js";
import type { Performing } from "../perform.js";
import type { Runtime } from "../runtime.js";
import { changesFor } from "../workspace/stretches.js";

const maxTextLength = 8000;

/** A follow-up goes on with its step's conversation. An attempt's files may be gone by then, so it has its own. */
function keyOf({ id, generation, earlier = [] }: Task, { number, tier, attempt }: Step): string {
  return attempt
    ? `${id}-${generation}-attempt-${attempt.number}`
    : `${id}-${generation - earlier.length}-${number}-${tier}`;
}

/** One turn of an outside agent's at a step. It throws only once the signal has fired. */
export async function runAgent(
  { model, request: { request }, saved }: Extract<Call, { type: "agent" }>,
  task: Task,
  own: Step,
  runtime: Runtime,
  { signal, interactive, commit, workspaces }: Performing,
): Promise<Ending> {
  const [{ clock, toolbox, secrets, dailyCap }, { number: step, tier }] = [runtime, own];
  const { authority } = task.entry;
  const scope = { ...scopeOf(task, toolbox.policy), writes: writesOf(own.plan), saved };
  const started = clock.now();
  const timeoutMs = authority.budget.workingMs - task.used.workingMs;
  const shown = (text: string) => clip(secrets.maskFound(text), maxTextLength);
  let costUsd = 0;

  function mayGoOn({ task: latest, now }: Draft): boolean {
    const usage = { inputTokens: 0, outputTokens: 0, costUsd };
    const used = addCost(latest.used, { type: "model_replied", ms: now - started, usage });
    const isAsGiven = latest.clarifications.length === task.clarifications.length;
    const hasCallsLeft = !hasUsedItsCalls(latest.steps[step - 1] as Step);
    return isAsGiven && hasCallsLeft && !mayNotCall({ task: { ...latest, used }, now }, runtime, true);
  }

  function eventFor(news: Exclude<AgentNews, { type: "spent" }>): EventBody {
    if (news.type === "said") return { type: "agent_said", step, text: shown(news.text) };
    const [tool, title, output] = [clip(shown(news.tool), 100), shown(news.title), shown(news.output)];
    return { type: "agent_claimed", step, tool, title, outcome: news.outcome, output };
  }

  async function tell(news: AgentNews): Promise<boolean> {
    if (news.type === "spent") costUsd = news.costUsd;
    let goesOn = false;
    await commit((draft) => {
      const isWanted = isLive(draft.task) && draft.task.generation === task.generation && !signal.aborted;
      if (isWanted && news.type !== "spent") draft.add(eventFor(news));
      goesOn = isWanted && mayGoOn(draft);
    });
    return goesOn;
  }

  async function startAgain(): Promise<boolean> {
    // In the user's own folder, what they edited during the turn cannot be told from the agent's work.
    if (!(own.attempt?.fork ?? authority.worktree) || mayReachOutside(own)) return false;
    const { open, wentUnsaved } = task.writes;
    if (!open || wentUnsaved) return false;
    const { whole } = await changesFor(task, [...unjudged(task), { ...open, to: undefined }], step, workspaces);
    const plan = await (await workspaces()).planUndo(authority, whole);
    if (plan.conflicts.length === 0) await (await workspaces()).restore(authority, plan, false);
    return plan.conflicts.length === 0;
  }

  try {
    const reply = await model.complete(request, {
      signal,
      interactive,
      timeoutMs,
      turn: {
        scope,
        key: keyOf(task, own),
        tell,
        startAgain,
        permit: (asked) => permit(asked, scope, toolbox, task.id, signal),
      },
    });
    dailyCap.count(tier, model.name, reply.usage, task);
    return { type: "model_replied", step, ms: clock.now() - started, ...reply };
  } catch (thrown) {
    signal.throwIfAborted();
    const usage = costUsd > 0 ? { inputTokens: 0, outputTokens: 0, costUsd } : undefined;
    if (usage) dailyCap.count(tier, model.name, usage, task);
    const isOutOfTime = failureOf(thrown).code === "call_timeout";
    const ms = Math.max(clock.now() - started, isOutOfTime ? timeoutMs : 0);
    // With `model` and no usage, the cost counts as unknown.
    const failed = { type: "model_failed", step, ms, usage, model: isOutOfTime ? model.name : undefined } as const;
    const spentOut = overBudget({ ...task, used: addCost(task.used, failed) }, false);
    return { ...failed, reason: spentOut ?? reasonForFailure(thrown, tier, model) };
  }
}
