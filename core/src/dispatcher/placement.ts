import { statSync } from "node:fs";
import type { Sharing } from "../contract/ledger.js";
import type { TaskSummary } from "../contract/operator.js";
import type { Reason } from "../contract/task.js";
import { contains } from "../task/gates.js";
import type { Runtime } from "./runtime.js";

/** What a node must have to run a task. */
type Need = Pick<TaskSummary, "strategy" | "workspace" | "worktreeOf">;

const answerStandsMs = 10_000;

/** A worktree is made when its task first runs. */
const folderOf = ({ workspace, worktreeOf }: Need) => worktreeOf ?? workspace;
const keyOf = (need: Need) => JSON.stringify({ strategy: need.strategy, workspace: folderOf(need) });

export const waitsForNode = ({ code }: Reason): boolean => code === "strategy_missing" || code === "workspace_missing";

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** Whether this node, or any other that shares its ledger, can run a task. */
export class Placement {
  readonly #sharing: Sharing;
  readonly #runtime: Runtime;
  readonly #asking = new Map<string, Promise<boolean>>();
  readonly #offered = new Set<string>();
  readonly #stranded = new Set<string>();

  constructor(sharing: Sharing, runtime: Runtime) {
    this.#sharing = sharing;
    this.#runtime = runtime;
  }

  /** Why the task would block if every node were like this one. */
  async lack(need: Need): Promise<Reason | undefined> {
    const [strategy, workspace] = [need.strategy, folderOf(need)];
    const none = (what: string) => `No serving node has ${what}. The task continues once one does.`;
    const installed = await this.#runtime.strategy(strategy.slice(0, strategy.lastIndexOf("@")));
    if (`${installed?.id}@${installed?.version}` !== strategy) {
      return { code: "strategy_missing", message: none(`both strategy ${strategy} and the workspace ${workspace}`) };
    }
    // Submission checked this only for the node that took the task in.
    const exposesHome = this.#runtime.toolbox.hidden.some((own) => contains(workspace, own));
    if (isFolder(workspace) && !exposesHome) return undefined;
    return { code: "workspace_missing", message: none(`both the workspace ${workspace} and strategy ${strategy}`) };
  }

  offer(signal: AbortSignal): void {
    this.#sharing.offer(async (need) => !signal.aborted && !(await this.lack(JSON.parse(need))));
  }

  /** Answers at once from what is known, and asks the other nodes if that is not enough. */
  isKnownStranded(task: TaskSummary, revision: number): boolean {
    // Whoever uses the store next meets its failure too.
    this.isStranded(task, revision).catch(() => {});
    return this.#stranded.has(`${task.id}@${revision}`);
  }

  /** True when no other node offers to run the task. A "no" counts only for the tasks that were there to ask for. */
  async isStranded(task: TaskSummary, revision: number): Promise<boolean> {
    const [need, mark] = [keyOf(task), `${task.id}@${revision}`];
    if (this.#stranded.has(mark)) return true;
    if (this.#offered.has(need)) return false;
    const asking = this.#asking.get(need) ?? this.#sharing.isOffered(need).finally(() => this.#asking.delete(need));
    this.#asking.set(need, asking);
    const isOffered = await asking;
    remember(isOffered ? this.#offered : this.#stranded, isOffered ? need : mark);
    return !isOffered;
  }
}

function remember(set: Set<string>, item: string): void {
  if (set.has(item)) return;
  set.add(item);
  setTimeout(() => set.delete(item), answerStandsMs).unref();
}
