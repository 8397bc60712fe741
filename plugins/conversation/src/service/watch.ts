import type { Operator, Reason, TaskDetail, TaskSummary } from "@docket-agent/core";
import { receiptText } from "@docket-agent/kit/receipt";
import { eventsSince, unlessTaskGone } from "@docket-agent/kit/service";
import { isFinished } from "@docket-agent/kit/status";
import { truncate } from "@docket-agent/kit/text";
import { type Input, limits, type Notice } from "../protocol.js";
import { type ConversationEvent, newConversation, type Reported } from "./conversation-state.js";
import type { Conversations } from "./conversations.js";

const maxTextLength = 10_000;
const maxFiles = 100;
/** A model that comes and goes is reported this often at most. */
const quietMs = 15 * 60_000;

const noticed = (notice: Notice): ConversationEvent => ({ type: "noticed", notice });

/** Under a rate limit a task still moves, so that is no news. */
const isNewDelay = ({ wait }: Reason, { delayedSince = -quietMs }: Reported) =>
  wait !== undefined && wait.cause !== "rate_limit" && wait.since >= delayedSince + quietMs;

/**
 * Turns the state of a conversation's tasks into notices. A notice and the record that it was given are saved in one
 * commit, so it is given once, however late and on whichever host.
 */
export class Watch {
  readonly #conversations: Conversations;
  readonly #operator: Operator;
  readonly #wake: (conversation: string) => void;
  /** A task that goes on again is added in the background. A scan that missed it would not have it run. */
  readonly #adding = new Set<Promise<void>>();

  constructor(conversations: Conversations, operator: Operator, wake: (conversation: string) => void) {
    this.#conversations = conversations;
    this.#operator = operator;
    this.#wake = wake;
  }

  async hasRoomFor(conversation: string, key: string): Promise<boolean> {
    const { watched, lastKey } = await this.#conversations.stateOf(conversation);
    return lastKey === key || Object.keys(watched).length < limits.openTasks;
  }

  /** With a `key`, the task is newly delegated. Without, it was finished and goes on again. */
  async add(conversation: string, { id, title }: TaskSummary, key?: string): Promise<void> {
    const adding = this.#conversations.change(conversation, (saved) => {
      const state = saved?.state ?? newConversation;
      if (!saved || (key ? state.lastKey === key : id in state.watched)) return { state, events: [] };
      return {
        state: { ...state, watched: { [id]: { approvals: [] }, ...state.watched }, lastKey: key ?? state.lastKey },
        events: [key ? noticed({ type: "delegated", task: id, title }) : { type: "watched", task: id }],
      };
    });
    this.#adding.add(adding);
    await adding.finally(() => this.#adding.delete(adding));
    this.#wake(conversation);
  }

  /** Saves the notices that are due, and gives the unfinished tasks, oldest first. */
  async scan(conversation: string, attend: Input<"news">["attend"]): Promise<TaskSummary[]> {
    await Promise.allSettled(this.#adding);
    let unfinished: TaskSummary[] = [];
    await this.#conversations.change(conversation, async (saved) => {
      const state = saved?.state ?? newConversation;
      const watched = { ...state.watched };
      const notices: Notice[] = [];
      unfinished = [];
      for (const [id, reported] of Object.entries(state.watched).reverse()) {
        const isAttended = attend === "all" || attend.includes(id);
        const asked = isAttended ? this.#operator.attend({ id, waiting: true }) : this.#operator.show({ id });
        const task = await unlessTaskGone(asked);
        if (!task) {
          notices.push({ type: "lost", task: id, title: "" });
          delete watched[id];
          continue;
        }
        const due = await this.#due(task, reported);
        notices.push(...due);
        if (isFinished(task.status)) {
          delete watched[id];
          continue;
        }
        const blockedAt = due.some(({ type }) => type === "blocked") ? task.revision : reported.blockedAt;
        const delayedSince = due.some(({ type }) => type === "delayed")
          ? task.reason?.wait?.since
          : reported.delayedSince;
        watched[id] = { approvals: task.approvals.map((approval) => approval.id), blockedAt, delayedSince };
        unfinished.push(task);
      }
      return { state: { ...state, watched }, events: notices.map(noticed) };
    });
    return unfinished;
  }

  async #due(task: TaskDetail, reported: Reported): Promise<Notice[]> {
    const { id, title, status, reason, result, filesChanged, approvals } = task;
    const about = { task: id, title };
    if (status === "cancelled") return [{ type: "cancelled", ...about }];
    if (status === "completed") {
      const text = truncate(result ?? "", maxTextLength);
      const receipt = task.receipt && receiptText(task.receipt);
      return [{ type: "completed", ...about, text, filesChanged: filesChanged.slice(0, maxFiles), receipt }];
    }
    const fresh = approvals.filter((approval) => !reported.approvals.includes(approval.id));
    const due = fresh.map((approval): Notice => ({ type: "approval", ...about, approval: approval.id }));
    if (status === "blocked" && reason && (await this.#blockedSince(task, reported.blockedAt))) {
      const { code, message, next } = reason;
      due.push({ type: "blocked", ...about, code, text: truncate(message, maxTextLength), next });
    }
    if (status === "queued" && reason && isNewDelay(reason, reported)) {
      due.push({ type: "delayed", ...about, text: truncate(reason.message, maxTextLength) });
    }
    return due;
  }

  async #blockedSince({ id, revision }: TaskDetail, from: number | undefined): Promise<boolean> {
    if (from === undefined || from === revision) return from === undefined;
    const { events } = await eventsSince(this.#operator, id, from);
    return events.slice(0, revision - from).some(({ type }) => type === "blocked");
  }
}
