import { hash } from "node:crypto";
import type { BookEntry, Reason, TaskEvent } from "@docket-agent/core";
import { Calls, type Recorder } from "./calls.js";
import { agent, type Content, type Naming, workflow } from "./conventions.js";
import type { Ending, OpenSpan, Span } from "./span.js";

/** Where the strategy's questions go, since steps count from 1. */
const noStep = 0;

interface Step {
  readonly tier: string;
  /** For an attempt: its own number, and the step that it is at. */
  readonly attempt?: { readonly number: number; readonly of: number };
}

/**
 * Folds one task's events into spans. Ids and times come from the events alone, so that any host which reads them
 * continues the same trace.
 *
 * A span is sent once, at its end, and a task may wait for days or for ever. So the task has a span for each run, which
 * ends when the task stops. Later runs are children of the first.
 */
export class TaskTrace {
  /** How many events it has seen. */
  revision = 0;
  readonly #steps = new Map<number, Step>();
  readonly #openSteps = new Map<number, OpenSpan>();
  readonly #calls = new Map<number, Calls>();
  #traceId = "";
  #entry: BookEntry | undefined;
  #planned: string[] = [];
  #rootId: string | undefined;
  #run: OpenSpan | undefined;
  #runs = 0;
  #started = 0;
  #now = 0;
  #ended: Span[] = [];
  /** The steps that this run has ended, which a host that dies may not have sent. */
  #endedSteps: Span[] = [];

  constructor(
    private readonly id: string,
    private readonly content: Content,
  ) {}

  /** No span is open. */
  get isIdle(): boolean {
    return !this.#run && [...this.#calls.values()].every((calls) => calls.isIdle);
  }

  /** Gives the spans that the event ends. */
  add(event: TaskEvent): Span[] {
    this.revision++;
    this.#now = event.at;
    this.#started = 0;
    this.#ended = [];
    this.#callsOf(("step" in event && event.step) || noStep).add(event);
    this.#addToTask(event);
    return this.#ended;
  }

  #addToTask(event: TaskEvent): void {
    switch (event.type) {
      case "submitted":
        this.#entry = event.entry;
        this.#traceId = hash("sha256", `${this.id} ${event.at}`).slice(0, 32);
        this.#runSpan();
        break;
      case "planned":
      case "plan_edited":
      case "revised":
        if (event.type !== "revised") this.#planned = [];
        this.#planned.push(...event.steps.map(({ task }) => task));
        break;
      case "step_started":
        this.#endStep(event.step, "moved_up");
        this.#steps.set(event.step, { tier: event.tier });
        this.#stepSpan(event.step);
        break;
      case "attempt_started":
        if (!this.#steps.has(event.of)) this.#steps.set(event.of, { tier: event.tier });
        this.#steps.set(event.step, { tier: event.tier, attempt: { number: event.attempt, of: event.of } });
        this.#stepSpan(event.step);
        break;
      case "step_passed":
      case "accepted":
        this.#endStep(event.step, "completed");
        break;
      case "attempt_discarded":
        this.#endStep(event.step, "discarded");
        break;
      case "step_blocked":
        this.#endStep(event.step, "blocked", event.reason);
        break;
      case "interrupted":
        // Their calls would otherwise be left without a parent.
        this.#ended.push(...this.#endedSteps.splice(0));
        break;
      case "reopened":
        for (const calls of this.#calls.values()) calls.interrupt();
        this.#calls.clear();
        this.#steps.clear();
        break;
      case "completed":
      case "cancelled":
        this.#endRun(event.type);
        break;
      case "blocked":
      case "waiting":
        this.#endRun(event.type, event.reason);
        break;
    }
  }

  #callsOf(step: number): Calls {
    const recorder: Recorder = {
      start: (naming, parent = step === noStep ? this.#runSpan() : this.#stepSpan(step)) =>
        this.#start(naming, parent.id),
      end: (span, ending) => void this.#end(span, ending),
    };
    const calls = this.#calls.get(step) ?? new Calls(recorder, this.content);
    this.#calls.set(step, calls);
    return calls;
  }

  #runSpan(): OpenSpan {
    if (this.#run) return this.#run;
    const { strategy, project, task } = this.#entry ?? {};
    const about = { "docket.run": ++this.#runs, "docket.project": project?.name, ...this.content.input(task) };
    this.#run = this.#start(workflow(strategy?.id ?? "unknown", about), this.#rootId);
    this.#rootId ??= this.#run.id;
    return this.#run;
  }

  #stepSpan(number: number): OpenSpan {
    const open = this.#openSteps.get(number);
    if (open) return open;
    const { tier = "unknown", attempt } = this.#steps.get(number) ?? {};
    const step = attempt?.of ?? number;
    const about = { "docket.step": step, "docket.attempt": attempt?.number };
    const parent = attempt ? this.#stepSpan(step) : this.#runSpan();
    const span = this.#start(agent(tier, { ...about, ...this.content.input(this.#planned[step - 1]) }), parent.id);
    this.#openSteps.set(number, span);
    return span;
  }

  #endStep(number: number, status: string, reason?: Reason): void {
    const span = this.#openSteps.get(number);
    this.#openSteps.delete(number);
    if (span) this.#endedSteps.push(this.#end(span, this.#endingOf(status, reason)));
  }

  #endRun(status: string, reason?: Reason): void {
    for (const number of [...this.#openSteps.keys()]) this.#endStep(number, status, reason);
    this.#end(this.#runSpan(), this.#endingOf(status, reason));
    this.#run = undefined;
    this.#endedSteps = [];
  }

  #endingOf(status: string, reason: Reason | undefined): Ending {
    return {
      attributes: { "docket.status": status, "docket.reason": reason?.code },
      error: reason && status === "blocked" ? this.content.error(reason) : undefined,
    };
  }

  #start(naming: Naming, parentId: string | undefined): OpenSpan {
    const id = hash("sha256", `${this.#traceId} ${this.revision} ${this.#started++}`).slice(0, 16);
    return { ...naming, id, parentId, start: this.#now };
  }

  #end(open: OpenSpan, { attributes: added, error }: Ending): Span {
    const attributes = { "docket.task.id": this.id, ...open.attributes, ...added, "error.type": error?.type };
    const span = { ...open, traceId: this.#traceId, end: Math.max(open.start, this.#now), attributes, error };
    this.#ended.push(span);
    return span;
  }
}
