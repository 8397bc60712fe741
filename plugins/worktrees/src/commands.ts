import type { Host, Worktree, Worktrees } from "@docket-agent/core";
import type { Git } from "./git.js";
import { layoutOf } from "./layout.js";
import { enterStandIn, leaveStandIn } from "./stand-in.js";
import { createTurns } from "./turns.js";

/** The confined commands of one worktree. The first that may commit enters the stand-in, and the last out leaves it. */
export class Commands {
  readonly #inTurn = createTurns();
  #running = 0;

  constructor(
    private readonly worktree: Worktree,
    private readonly git: Git,
    private readonly log: Host["log"],
  ) {}

  confine: Worktrees["confine"] = async (sandbox, command, limits, env) => {
    const { worktree, git } = this;
    const end = () => {
      this.#running--;
      return this.settle();
    };
    this.#running++;
    try {
      const mayCommit = limits.writable.includes(layoutOf(worktree).standIn.objects);
      await this.#inTurn(async () => mayCommit && enterStandIn(worktree, git));
      const confined = await sandbox.confine(command, limits, env);
      return { argv: confined.argv, env: confined.env, release: () => confined.release().finally(end) };
    } catch (thrown) {
      await end();
      throw thrown;
    }
  };

  /** A failure must not cost a command its result. It loses nothing, and the next command's end tries again. */
  settle(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#running === 0) await leaveStandIn(this.worktree, this.git);
    }).catch(({ message }: Error) => {
      this.log.warn(`What a command did with git in ${this.worktree.folder} has not reached its branch. ${message}`);
    });
  }
}
