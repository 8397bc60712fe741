import { randomUUID } from "node:crypto";
import type { CommandContext, Operator, TaskSummary } from "@docket-agent/core";
import { type Asker, pendingApproval, type Screen } from "../orders/orders.js";
import { describeAnswer, describeNotice, describeRefusal, describeRequest, describeTold } from "../orders/render.js";
import type { CallName, Input, Notice, Outputs } from "../protocol.js";
import { codeOf } from "../thrown.js";
import type { Flags } from "./flags.js";

/** The client's side of a conversation. It keeps nothing that a crash could lose. */
export class Chat implements Asker {
  readonly conversation: string;
  readonly context: CommandContext;
  readonly operator: Operator;
  readonly flags: Flags;
  readonly screen: Screen;
  /** The tasks that were delegated or acted on in this run. */
  readonly touched = new Set<string>();
  #after = 0;
  #showing: Promise<unknown> = Promise.resolve();
  #answering: string | undefined;

  constructor(context: CommandContext, operator: Operator, flags: Flags, screen: Screen) {
    this.context = context;
    this.operator = operator;
    this.conversation = flags.conversation;
    this.flags = flags;
    this.screen = screen;
  }

  /** When the host goes away, the call is made again on the one that takes over. */
  async call<Name extends CallName>(name: Name, more: Omit<Input<Name>, "conversation">): Promise<Outputs[Name]> {
    const input = { ...more, conversation: this.flags.conversation };
    for (let tries = 1; ; tries++) {
      try {
        return (await this.operator.callService({ id: "conversation", name, input })).result as Outputs[Name];
      } catch (thrown) {
        if (codeOf(thrown) !== "host_gone" || tries === 10) throw thrown;
      }
    }
  }

  async join(): Promise<Outputs["join"]> {
    const joined = await this.call("join", {});
    this.#after = joined.shown;
    const problem = (await this.call("check", { grants: this.flags.grants }))?.replace(" Nothing was submitted.", "");
    if (problem) this.screen.show({ type: "refused", text: problem }, `No task can be delegated. ${problem}`);
    return joined;
  }

  async say(text: string): Promise<void> {
    const id = randomUUID();
    this.#answering = id;
    try {
      const { answer, refusals, told } = await this.call("say", { id, text, grants: this.flags.grants });
      for (const text of refusals) this.screen.show({ type: "refused", text }, describeRefusal(text));
      for (const task of told) {
        this.touched.add(task);
        this.screen.show({ type: "clarified", task }, describeTold(task));
      }
      this.screen.show({ type: "answer", text: answer }, describeAnswer(answer));
    } finally {
      this.#answering = undefined;
    }
  }

  /** Stops the assistant's answer. False when it is giving none. */
  interrupt(): boolean {
    if (this.#answering) this.call("interrupt", { id: this.#answering }).catch(() => {});
    return this.#answering !== undefined;
  }

  /** Shows the notices that are due, or waits up to `waitMs` for a change. It gives the unfinished tasks. */
  async catchUp(attend: Input<"news">["attend"], waitMs = 0, stop?: AbortSignal): Promise<TaskSummary[]> {
    const { notices, upTo, tasks } = await this.call("news", { after: this.#after, attend, waitMs });
    if (stop?.aborted) return tasks;
    this.#after = upTo;
    // A notice counts as shown only after it is on the screen, so a crash here repeats it and never loses it.
    this.#showing = (async () => {
      for (const notice of notices) await this.#announce(notice);
      if (notices.length > 0) await this.call("shown", { upTo });
    })();
    await this.#showing;
    return tasks;
  }

  /** Resolves once every notice that is on the screen is saved as shown. */
  async flushed(): Promise<void> {
    await this.#showing.catch(() => {});
  }

  async #announce(notice: Notice): Promise<void> {
    if (notice.type === "delegated") this.touched.add(notice.task);
    const approval = notice.type === "approval" && (await pendingApproval(this.operator, notice.task, notice.approval));
    await this.screen.questionAnswered?.();
    if (notice.type !== "approval") return this.screen.show(notice, describeNotice(notice, this.context));
    if (!approval) return;
    const id = this.screen.confirm ? "" : approval.id;
    const text = describeRequest(notice, this.context.describeApproval(approval), id, this.context);
    this.screen.show({ ...notice, approval }, text);
  }
}
