import type { Host, ServiceContext, TaskView } from "@docket-agent/core";
import { allHeads, findTask, headOf, projectOf, updateState } from "@docket-agent/kit/service";
import { isFinished } from "@docket-agent/kit/status";
import { inputLimitFor } from "@docket-agent/kit/window";
import { Notebooks } from "./notebooks.js";
import { invitation, notesText } from "./prompt.js";

/** A task has an unfinished stream of this kind from before its worker starts until its notes are saved. */
const watchKind = "memory-watch";

/** Takes the notes of tasks as they complete, and gives them to later ones. */
export class Memory {
  readonly notebooks: Notebooks;
  readonly #host: Host;
  readonly #context: ServiceContext;
  readonly #saving = new Set<Promise<void>>();
  readonly #stopListening: (() => void) | undefined;
  #recovered: Promise<void> | undefined;

  constructor(
    host: Host,
    context: ServiceContext,
    readonly enabled: boolean,
  ) {
    this.#host = host;
    this.#context = context;
    this.notebooks = new Notebooks(context);
    if (!enabled) return;
    this.#stopListening = context.onChange(({ id, events }) => {
      if (!events.some(({ type }) => type === "completed" || type === "cancelled")) return;
      const saving = this.#collect(id).finally(() => this.#saving.delete(saving));
      this.#saving.add(saving);
    });
  }

  async forWorker(task: TaskView): Promise<string> {
    const maxBytes = inputLimitFor(task, this.#host.roles) / 12;
    const [notes] = await Promise.all([this.#notesFor(task, maxBytes), this.#setWatched(task.id, true)]);
    return notes ? `${invitation}\n${notes}` : invitation;
  }

  forPlanner(task: TaskView, maxBytes: number): Promise<string | undefined> {
    return this.#notesFor(task, maxBytes / 6);
  }

  /** Resolves once every task that has completed so far has had its notes saved, a crashed host's tasks included. */
  async caughtUp(): Promise<void> {
    this.#recovered ??= this.#recover().catch((thrown) => {
      this.#recovered = undefined;
      throw thrown;
    });
    await Promise.all([this.#recovered, ...this.#saving]);
  }

  async close(): Promise<void> {
    this.#stopListening?.();
    await Promise.all(this.#saving);
  }

  /** A task can do without notes, so a failure to read them does not block it. */
  async #notesFor({ id }: TaskView, maxBytes: number): Promise<string | undefined> {
    try {
      const [task] = await Promise.all([findTask(this.#context.operator, id), this.caughtUp()]);
      return task && notesText(await this.notebooks.notes(projectOf(task)), maxBytes);
    } catch (err) {
      this.#host.log.warn({ err, task: id }, "a project's notes could not be read");
      return undefined;
    }
  }

  /** Its cost follows the tasks that are still watched, and not the history. */
  async #recover(): Promise<void> {
    const { records } = this.#context;
    const watched: string[] = [];
    for await (const { stream } of allHeads(records, { kind: watchKind, unfinished: true })) {
      watched.unshift(stream.slice(watchKind.length + 1));
    }
    const heads = await Promise.all(watched.map((id) => headOf(records, `task/${id}`)));
    for (const [index, id] of watched.entries()) if (heads[index]?.finished !== false) await this.#collect(id);
  }

  /** Never rejects. After a failure the task stays watched, so the next host tries again. */
  async #collect(id: string): Promise<void> {
    try {
      const task = await findTask(this.#context.operator, id);
      if (task && !isFinished(task.status)) return;
      if (task) await this.notebooks.add(task);
      await this.#setWatched(id, false);
    } catch (err) {
      this.#host.log.warn({ err, task: id }, "a task's notes could not be saved");
    }
  }

  async #setWatched(id: string, isWatched: boolean): Promise<void> {
    await updateState<boolean>(this.#context.records, `${watchKind}/${id}`, (_, head) =>
      (head?.finished ?? true) !== isWatched
        ? undefined
        : { state: isWatched, events: [{ type: isWatched ? "watched" : "collected" }], finished: !isWatched },
    );
  }
}
