import { statSync } from "node:fs";
import type { Sharing } from "../contract/ledger.js";
import type { TaskSummary } from "../contract/operator.js";
import type { Reason } from "../contract/task.js";
import type { Runtime } from "./runtime.js";

/** What a node must have to run a task. */
export type Need = Pick<TaskSummary, "strategy" | "workspace">;

/** How long an answer from the other nodes stands. A wrong "no" blocks a task, so it is the shorter. */
const standsMs = { yes: 10_000, no: 1000 };

const keyOf = ({ strategy, workspace }: Need) => JSON.stringify({ strategy, workspace });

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
  readonly #answers = new Map<string, { readonly answer: Promise<boolean>; yes?: boolean }>();

  constructor(sharing: Sharing, runtime: Runtime) {
    this.#sharing = sharing;
    this.#runtime = runtime;
  }

  /** Why the task would block if every node were like this one. */
  async lack({ strategy, workspace }: Need): Promise<Reason | undefined> {
    const none = (what: string) => `No serving node has ${what}. The task continues once one does.`;
    const installed = await this.#runtime.strategy(strategy.slice(0, strategy.lastIndexOf("@")));
    if (`${installed?.id}@${installed?.version}` !== strategy) {
      return { code: "strategy_missing", message: none(`both strategy ${strategy} and the workspace ${workspace}`) };
    }
    if (isFolder(workspace)) return undefined;
    return { code: "workspace_missing", message: none(`both the workspace ${workspace} and strategy ${strategy}`) };
  }

  offer(signal: AbortSignal): void {
    this.#sharing.offer(async (need) => !signal.aborted && !(await this.lack(JSON.parse(need))));
  }

  knownElsewhere(need: Need): boolean {
    return this.#answers.get(keyOf(need))?.yes === true;
  }

  elsewhere(need: Need): Promise<boolean> {
    const key = keyOf(need);
    const known = this.#answers.get(key);
    if (known) return known.answer;
    const answer = this.#sharing.isOffered(key).then((yes) => {
      this.#answers.set(key, { answer, yes });
      setTimeout(() => this.#answers.delete(key), yes ? standsMs.yes : standsMs.no).unref();
      return yes;
    });
    this.#answers.set(key, { answer });
    return answer;
  }
}
