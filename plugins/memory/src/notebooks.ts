import { hash } from "node:crypto";
import type { Rewrite, ServiceContext, TaskDetail } from "@docket-agent/core";
import { KeyedQueue } from "@docket-agent/kit/keyed-queue";
import { allHeads, findTask, headOf, projectOf, updateState, withoutHistory } from "@docket-agent/kit/service";
import { notesOf } from "./notes.js";

export interface Note {
  readonly id: string;
  readonly text: string;
  /** The latest task that left it. */
  readonly task: string;
  /** When that task was submitted. */
  readonly at: string;
}

/** What one task left. It stays while the task is undone or reopened, since a redo brings its notes back. */
interface Entry {
  readonly task: string;
  readonly at: string;
  /** The task's revision when `texts` were read from it. */
  readonly revision: number;
  readonly texts: readonly string[];
  /** The ids of those that the operator removed, which reading the task again must not bring back. */
  readonly removed: readonly string[];
}

/** One project's entries, newest first. */
interface Notebook {
  readonly project: string;
  readonly entries: readonly Entry[];
}

const kind = "memory";
const maxEntries = 30;

const streamOf = (project: string) => `${kind}/${hash("sha256", project).slice(0, 32)}`;
const idOf = (project: string, text: string) => hash("sha256", `${project}\n${text}`).slice(0, 8);

function entryOf(task: TaskDetail, removed: readonly string[] = []): Entry {
  const texts = notesOf(task).filter((text) => !removed.includes(idOf(projectOf(task), text)));
  return { task: task.id, at: task.createdAt, revision: task.revision, texts, removed };
}

function notesIn({ project, entries }: Notebook): Note[] {
  const all = entries.flatMap(({ task, at, texts }) =>
    texts.map((text) => ({ id: idOf(project, text), text, task, at })),
  );
  return all.filter(({ id }, index) => all.findIndex((other) => other.id === id) === index);
}

/** Past the limit, entries that give no note of their own go first, so that one much repeated note evicts no other. */
function trimmed(notebook: Notebook): readonly Entry[] {
  const { entries } = notebook;
  if (entries.length <= maxEntries) return entries;
  const giving = new Set(notesIn(notebook).map(({ task }) => task));
  const spare = entries.findLast(({ task }) => !giving.has(task)) ?? entries.at(-1);
  return entries.filter((entry) => entry !== spare);
}

/**
 * The notes in the ledger, a stream for each project. A task can be undone or reopened while no service runs, so each
 * read first compares the entries with their tasks.
 */
export class Notebooks {
  readonly #context: ServiceContext;
  readonly #queue = new KeyedQueue();

  constructor(context: ServiceContext) {
    this.#context = context;
  }

  /** Those that have ever had a note. */
  async projects(): Promise<string[]> {
    const projects: string[] = [];
    for await (const { summary } of allHeads(this.#context.records, { kind })) {
      const notebook: Notebook | null = JSON.parse(summary);
      if (notebook) projects.push(notebook.project);
    }
    return projects.sort();
  }

  /** Newest first. */
  async notes(project: string): Promise<Note[]> {
    return notesIn(await this.#change(project, { type: "reread" }, (entries) => entries));
  }

  /** Safe to repeat, and on several nodes at once. */
  async add(task: TaskDetail): Promise<void> {
    const [project, entry] = [projectOf(task), entryOf(task)];
    if (entry.texts.length === 0) return;
    await this.#change(project, { type: "added", task: task.id }, (entries) =>
      entries.some((each) => each.task === task.id) ? entries : trimmed({ project, entries: [entry, ...entries] }),
    );
  }

  async remove(project: string, ids: readonly string[]): Promise<void> {
    const without = (entry: Entry): Entry => {
      const own = entry.texts.map((text) => idOf(project, text)).filter((id) => ids.includes(id));
      const texts = entry.texts.filter((text) => !own.includes(idOf(project, text)));
      return own.length > 0 ? { ...entry, texts, removed: [...entry.removed, ...own] } : entry;
    };
    await this.#change(project, { type: "removed", ids }, (entries) => entries.map(without), "book");
  }

  /** Every notebook that has or may have had a note of these tasks, without it. */
  async without(tasks: ReadonlySet<string>): Promise<Rewrite[]> {
    const rewrites: Rewrite[] = [];
    for await (const head of allHeads(this.#context.records, { kind })) {
      const notebook: Notebook | null = JSON.parse(head.summary);
      const entries = notebook?.entries.filter(({ task }) => !tasks.has(task)) ?? [];
      if (entries.length === 0) rewrites.push({ head });
      else if (head.revision > 1 || entries.length !== notebook?.entries.length) {
        rewrites.push(withoutHistory(head, { ...notebook, entries }));
      }
    }
    return rewrites;
  }

  async #current(entry: Entry): Promise<Entry[]> {
    const { records, operator } = this.#context;
    if ((await headOf(records, `task/${entry.task}`))?.revision === entry.revision) return [entry];
    const task = await findTask(operator, entry.task);
    return task ? [entryOf(task, entry.removed)] : [];
  }

  /** Commits only if the entries have changed. */
  async #change(
    project: string,
    event: object,
    change: (entries: readonly Entry[]) => readonly Entry[],
    half: "book" | "execution" = "execution",
  ): Promise<Notebook> {
    const update = () =>
      updateState<Notebook>(this.#context.records, streamOf(project), async (saved) => {
        const before = saved?.entries ?? [];
        const entries = change((await Promise.all(before.map((entry) => this.#current(entry)))).flat());
        const isSame = entries.length === before.length && entries.every((entry, index) => entry === before[index]);
        return isSame ? undefined : { state: { project, entries }, events: [event], half, finished: true };
      });
    return (await this.#queue.run(project, update)) ?? { project, entries: [] };
  }
}
