import type { Operator, TaskDetail, ToolCall, ToolSpec } from "@docket-agent/core";
import { eventsSince } from "@docket-agent/kit/service";
import { isFinished } from "@docket-agent/kit/status";
import { truncate } from "@docket-agent/kit/text";
import * as z from "zod";
import { limits } from "../protocol.js";
import { codeOf, messageOf } from "../thrown.js";
import { originOf } from "./conversation-state.js";
import { reportLength } from "./prompt.js";
import type { Said } from "./sessions.js";
import type { Watch } from "./watch.js";

/**
 * The assistant gives only text and a tier, which grants nothing. It cannot give `checks`, since those run without
 * approval.
 */
const delegation = z.strictObject({
  task: z.string().describe("The whole request, with all that the worker needs to know."),
  outcomes: z.array(z.string()).nullish().describe("Results that the operator named, for the judges to confirm."),
  tier: z.enum(["simple", "medium", "high"]).nullish().describe("How hard the thinking is. Usually left out."),
});
const question = z.strictObject({
  id: z.string().nullish().describe("The task's id. Leave it out to list the unfinished ones."),
});
/** It has no text, since only the operator's own words may change a task's request. */
const telling = z.strictObject({ id: z.string().describe("The task's id.") });

function spec(name: string, description: string, input: z.ZodType): ToolSpec {
  const { $schema: _, ...parameters } = z.toJSONSchema(input);
  return { name, description, parameters };
}

export const tools = [
  spec("delegate", "Hands work to a worker as a task, and returns at once with the task's id.", delegation),
  spec("task_status", "How a task of this conversation stands, with its report if it has one.", question),
  spec("tell_task", "Adds the operator's latest message, word for word, to an unfinished task's request.", telling),
];

export interface CallScope {
  readonly conversation: string;
  /** The message that the assistant is answering. */
  readonly said: Said;
  /** The same whenever this call is made again. */
  readonly key: string;
  /** How many tasks this message has led to so far. */
  readonly delegated: number;
  readonly operator: Operator;
  readonly watch: Watch;
}

export interface Returned {
  readonly text: string;
  readonly failed: boolean;
  /** The task that got the operator's message. */
  readonly told?: string;
}

const failure = (text: string): Returned => ({ text, failed: true });
const success = (value: object): Returned => ({ text: JSON.stringify(value), failed: false });
const notOurs = failure("That task was not delegated in this conversation.");

async function delegate({ task, outcomes, tier }: z.output<typeof delegation>, scope: CallScope): Promise<Returned> {
  const { conversation, key, operator, watch } = scope;
  const { grants } = scope.said;
  if (scope.delegated >= limits.tasksPerMessage) {
    return failure(`One message can lead to ${limits.tasksPerMessage} tasks at most.`);
  }
  if (!(await watch.hasRoomFor(conversation, key))) {
    return failure(
      `This conversation has ${limits.openTasks} unfinished tasks. See /dispatch status, and /cancel some.`,
    );
  }
  const input = { ...grants, task, outcomes, tier: grants.tier ?? tier ?? undefined, key };
  const [saved] = await operator.submit({ tasks: [input], origin: originOf(conversation) });
  if (saved?.key !== key) {
    return failure(`The same request is already blocked as task ${saved?.id}, so it was not submitted again.`);
  }
  await watch.add(conversation, saved, key);
  return success({ id: saved.id, status: saved.status });
}

async function status({ id }: z.output<typeof question>, scope: CallScope): Promise<Returned> {
  const { conversation, operator, watch } = scope;
  if (!id) return success((await watch.scan(conversation, [])).map(({ id, title, status }) => ({ id, title, status })));
  const { id: whole, origin, title, status, reason, steps, result } = await operator.show({ id });
  if (origin !== originOf(conversation)) return notOurs;
  const report = result === null ? undefined : truncate(result, reportLength);
  const why = reason ? truncate(reason.message, 1000) : undefined;
  return success({ id: whole, title, status, why, steps: steps.map((step) => step.status), report });
}

/** The call may be made twice, by the assistant or after a crash, and the task must get the message once. */
async function wasTold({ id, clarifications }: TaskDetail, { said, operator }: CallScope): Promise<boolean> {
  if (!clarifications.includes(said.text)) return false;
  const { events } = await eventsSince(operator, id, 0);
  return events.some((event) => event.type === "clarified" && event.text === said.text && event.at >= (said.at ?? 0));
}

async function tell({ id }: z.output<typeof telling>, scope: CallScope): Promise<Returned> {
  const { conversation, said, operator } = scope;
  const task = await operator.show({ id });
  if (task.origin !== originOf(conversation)) return notOurs;
  if (!(await wasTold(task, scope))) {
    // A clarification also retries a blocked task. But for the answer to a worker, that is the operator's to decide.
    const isStopped = task.status === "blocked" && task.reason?.code !== "worker_blocked";
    if (isStopped || isFinished(task.status)) {
      return failure(`That task is ${task.status}. The operator can type: /continue ${task.id} TEXT`);
    }
    // The assistant chose the task, and in a room the words may be anybody's who is listed.
    await operator.clarify({ id: task.id, text: said.text, origin: task.origin });
  }
  return { ...success({ id: task.id, told: true }), told: task.id };
}

const refusals = [
  "input_invalid",
  "order_refused",
  "key_conflict",
  "task_not_found",
  "plugin_invalid",
  "plugin_incompatible",
];

/** What the assistant got wrong is a result that it sees. A failure of the host throws, and the call stays open. */
export async function runCall(call: ToolCall, scope: CallScope): Promise<Returned> {
  try {
    if (call.name === "delegate") return await delegate(delegation.parse(JSON.parse(call.arguments)), scope);
    if (call.name === "task_status") return await status(question.parse(JSON.parse(call.arguments)), scope);
    if (call.name === "tell_task") return await tell(telling.parse(JSON.parse(call.arguments)), scope);
    return failure("There is no such tool.");
  } catch (thrown) {
    if (thrown instanceof z.ZodError) return failure(truncate(`The call is wrong: ${z.prettifyError(thrown)}`, 1000));
    if (thrown instanceof SyntaxError) return failure("The call's arguments are not JSON.");
    if (refusals.includes(codeOf(thrown) ?? "")) return failure(messageOf(thrown));
    throw thrown;
  }
}
