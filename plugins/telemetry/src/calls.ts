import type { TaskEvent, ToolCall } from "@docket-agent/core";
import { type Content, costOf, judge, modelCall, type Naming, tool } from "./conventions.js";
import type { Ending, OpenSpan } from "./span.js";

type EventOf<Type> = Extract<TaskEvent, { type: Type }>;

/** Spans start and end at the time of the event in hand. */
export interface Recorder {
  /** Under that span, or else under the step or the run that these calls belong to. */
  start(naming: Naming, parent?: OpenSpan): OpenSpan;
  end(span: OpenSpan, ending: Ending): void;
}

/** The calls of one step, or the strategy's questions. Results come in the order of their intents. */
export class Calls {
  readonly #open: OpenSpan[] = [];
  /** The tool calls that a worker has asked for, and that have no result yet. */
  #requested: readonly ToolCall[] = [];
  #judgeRequests = 0;

  constructor(
    private readonly recorder: Recorder,
    private readonly content: Content,
  ) {}

  get isIdle(): boolean {
    return this.#open.length === 0;
  }

  add(event: TaskEvent): void {
    const { content } = this;
    switch (event.type) {
      case "asked":
        this.#start(modelCall(event.model, { "docket.role": event.role }));
        break;
      case "model_called":
        this.#start(modelCall(event.model, {}));
        break;
      case "answered":
      case "model_replied":
        this.#endRequest(event, content.reply(event));
        break;
      case "ask_failed":
      case "model_failed":
        this.#endRequest(event, { attributes: costOf(event), error: content.error(event.reason) });
        break;
      case "tools_requested":
        this.#requested = event.calls;
        break;
      case "tool_called":
        this.#start(this.#tool(event.tool, this.#requested[this.#open.length]));
        break;
      case "tool_returned":
        this.#toolReturned(event);
        break;
      case "resolved":
        this.#requested = this.#requested.slice(1);
        break;
      case "agent_claimed":
        this.#claimed(event);
        break;
      case "setup_called":
        this.#start({ name: "setup", attributes: { "docket.command": content.text(event.command) } });
        break;
      case "adoption_called":
        this.#start({ name: "adopt", attributes: {} });
        break;
      case "setup_returned":
      case "adoption_returned":
        this.#end({ error: event.reason && content.error(event.reason) });
        break;
      case "judge_called":
        this.#judgeRequests = Number(event.callsModel);
        this.#start(judge(event.judge, { "docket.judge.final": event.final }));
        break;
      case "judge_asked":
        this.#judgeRequests++;
        break;
      case "judge_answered":
      case "judge_failed":
        this.#judged(event);
        break;
      case "interrupted":
        this.interrupt();
        break;
      case "internal":
        this.#internal(event);
        break;
    }
  }

  interrupt(): void {
    while (!this.isIdle) this.#end({ error: { type: "interrupted" } });
  }

  #start(naming: Naming): void {
    this.#open.push(this.recorder.start(naming));
  }

  #end(ending: Ending): void {
    const span = this.#open.shift();
    if (span) this.recorder.end(span, ending);
  }

  /** The wait before a retry comes after the intent, and is no part of the request. */
  #endRequest({ at, ms }: { readonly at: number; readonly ms: number }, ending: Ending): void {
    const span = this.#open.shift();
    if (span) this.recorder.end({ ...span, start: Math.max(span.start, at - ms) }, ending);
  }

  #tool(name: string, call: ToolCall | undefined): Naming {
    return tool(this.content.name(name), {
      "gen_ai.tool.call.id": call && this.content.name(call.id),
      "gen_ai.tool.call.arguments": this.content.text(call?.arguments),
    });
  }

  #result({ outcome, output }: EventOf<"tool_returned" | "agent_claimed">): Ending {
    const attributes = { "docket.outcome": outcome, "gen_ai.tool.call.result": this.content.text(output) };
    return { attributes, error: outcome === "succeeded" ? undefined : { type: `tool_${outcome}` } };
  }

  /** A call that the gates refuse has no intent. One that was interrupted has had its span. */
  #toolReturned(event: EventOf<"tool_returned">): void {
    const [call, ...rest] = this.#requested;
    this.#requested = rest;
    if (this.isIdle && event.outcome !== "unknown") this.#start(this.#tool(call?.name ?? "unknown", call));
    this.#end(this.#result(event));
  }

  /** The host hears of an outside agent's call only afterwards. */
  #claimed(event: EventOf<"agent_claimed">): void {
    const more = { "docket.claimed": true, "docket.title": this.content.text(event.title) };
    const span = this.recorder.start(tool(this.content.name(event.tool), more), this.#open[0]);
    this.recorder.end(span, this.#result(event));
  }

  /** The ledger has one sum for all of a judge's requests, so they share a span. */
  #judged(event: EventOf<"judge_answered" | "judge_failed">): void {
    const [span] = this.#open;
    if (span && event.model) {
      const naming = modelCall(event.model, { "docket.requests": this.#judgeRequests || undefined }, event.judge);
      this.recorder.end({ ...this.recorder.start(naming, span), start: span.start }, { attributes: costOf(event) });
    }
    if (event.type === "judge_failed") {
      this.#end({ error: this.content.error(event.reason) });
      return;
    }
    this.#end({
      attributes: {
        "gen_ai.evaluation.name": event.judge,
        "gen_ai.evaluation.score.label": event.verdict,
        "gen_ai.evaluation.explanation": this.content.text(event.reason),
      },
    });
  }

  /** A result that the host did not apply ends its call too. The veto hook's own calls have no span. */
  #internal(event: EventOf<"internal">): void {
    if (event.ms === undefined || event.name === "late_result") return;
    this.#end({ attributes: { ...costOf(event), "docket.outcome": event.name } });
  }
}
