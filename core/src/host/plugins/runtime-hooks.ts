import type { Logger } from "pino";
import { AsyncSeriesBailHook, AsyncSeriesHook, SyncHook } from "tapable";
import { codedError, failureOf } from "../../contract/errors.js";
import type { CallView, RuntimeHooks } from "../../contract/plugin.js";
import type { Authority, TaskView } from "../../contract/task.js";
import { handled, withDeadline } from "../../gates/deadline.js";
import type { Veto } from "../../gates/toolbox.js";
import { clip } from "../../task/clip.js";
import type { Task } from "../../task/state.js";
import { viewOf } from "../../task/views/present.js";
import type { Taps } from "./set-up.js";

type IsHidden = (path: string) => boolean;
type Section = ReturnType<RuntimeHooks["workerContext"]>;

/** The sections of a context as they are gathered, and the bytes that are left for more. */
interface Gathering {
  readonly task: TaskView;
  readonly authority: Authority;
  readonly isHidden: IsHidden;
  readonly sections: Section[];
  room: number;
}

const maxSectionLength = 8192;
const contextTimeoutMs = 60_000;

/** With less room than this, a section would say nothing. */
const leastRoom = 200;

function sectionFrom(name: string, what: string, ask: () => Section): Section {
  const fail = (thrown: unknown) => {
    throw codedError("plugin_failed", `${name} could not prepare ${what}: ${failureOf(thrown).message}`);
  };
  try {
    const given = ask();
    return typeof given === "object"
      ? handled(withDeadline(contextTimeoutMs, undefined, () => given).catch(fail))
      : given;
  } catch (thrown) {
    return fail(thrown);
  }
}

/** The hooks that run while tasks do. Each tap is wrapped, so that it can do only what its hook allows. */
export class RuntimeHookSet {
  /** No section depends on another, so they are all prepared at once. */
  readonly #workerContext = new SyncHook<[Gathering]>(["gathering"]);
  readonly #plannerContext = new AsyncSeriesHook<[Gathering]>(["gathering"]);
  /** It stops at the first refusal. No tap can answer "allow", so none can overrule another. */
  readonly #beforeToolCall = new AsyncSeriesBailHook<[CallView], string | undefined>(["call"]);
  readonly #taskChanged = new SyncHook<[TaskView]>(["task"]);

  add(taps: Taps, log: Logger): void {
    for (const { name, listener } of taps.workerContext) {
      this.#workerContext.tap(name, ({ task, authority: { workspace, tools }, isHidden, sections }) => {
        sections.push(sectionFrom(name, "the step", () => listener(task, workspace, tools && [...tools], isHidden)));
      });
    }
    for (const { name, listener } of taps.plannerContext) {
      this.#plannerContext.tapPromise(name, async (gathering) => {
        const { task, authority, isHidden, sections, room } = gathering;
        if (room < leastRoom) return;
        const section = await sectionFrom(name, "the plan", () => listener(task, authority.workspace, room, isHidden));
        if (!section) return;
        sections.push(Buffer.from(section).toString("utf8", 0, room));
        gathering.room -= Buffer.byteLength(section);
      });
    }
    for (const { name, listener } of taps.beforeToolCall) {
      this.#beforeToolCall.tapPromise(name, async (call) => {
        const why = await (async () => listener(call))().catch((thrown) => failureOf(thrown).message);
        return why === undefined ? undefined : `${name} vetoed the call: ${why}`;
      });
    }
    for (const { name, listener } of taps.taskChanged) {
      this.#taskChanged.tap(name, (task) => {
        (async () => listener(task))().catch((err) => log.warn({ err, tap: name }, "a taskChanged tap failed"));
      });
    }
  }

  /** What plugins add for a worker or, given its room in bytes, for a planner. */
  async context(task: Task, isHidden: IsHidden, room?: number): Promise<string | undefined> {
    const gathering: Gathering = {
      task: viewOf(task),
      authority: task.entry.authority,
      isHidden,
      sections: [],
      room: room ?? 0,
    };
    if (room === undefined) this.#workerContext.call(gathering);
    else await this.#plannerContext.promise(gathering);
    const texts: string[] = [];
    for (const section of gathering.sections) {
      const text = typeof section === "object" ? await section : section;
      if (text) texts.push(room === undefined ? clip(text, maxSectionLength) : text);
    }
    return texts.join("\n\n") || undefined;
  }

  get veto(): Veto | undefined {
    return this.#beforeToolCall.isUsed() ? (call) => this.#beforeToolCall.promise(call) : undefined;
  }

  taskChanged(task: Task): void {
    if (this.#taskChanged.isUsed()) this.#taskChanged.call(viewOf(task));
  }
}
