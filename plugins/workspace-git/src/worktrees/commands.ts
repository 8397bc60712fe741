import { homedir } from "node:os";
import type { ConfinedCommand, Host, Sandbox, Worktree } from "@docket-agent/core";
import { KeyedQueue } from "@docket-agent/kit/keyed-queue";
import { shellWord } from "@docket-agent/kit/text";
import type { Git } from "../git.js";
import { enterQuarantine, gitPaths, leaveQuarantine } from "./quarantine.js";

/**
 * The confined commands of worktrees. In each, the first that may commit enters the quarantine, and the last to end
 * leaves it.
 */
export class Commands {
  readonly #queue = new KeyedQueue();
  readonly #running = new Set<{ readonly folder: string }>();

  constructor(
    private readonly git: Git,
    private readonly log: Host["log"],
  ) {}

  /** Git must see a whole worktree, so a command is confined to its root and then moves into the workspace. */
  async confine(
    worktree: Worktree,
    sandbox: Sandbox,
    ...[command, limits, env]: Parameters<Sandbox["confine"]>
  ): Promise<ConfinedCommand> {
    const { workspace, writable, readOnly } = limits;
    const paths = gitPaths(worktree);
    const mayCommit = !limits.isService && paths.writable.length > 0 && writable.includes(workspace);
    const widened = {
      ...limits,
      workspace: worktree.folder,
      writable: mayCommit ? [...writable, ...paths.writable] : writable,
      readOnly: [...readOnly, ...paths.readOnly],
      readable: [
        ...(limits.readable ?? []),
        ...[worktree.repository].filter((path) => path !== homedir()),
        worktree.gitFolder,
      ],
    };
    const move = workspace === worktree.folder ? "" : `cd ${shellWord(workspace)} || exit; `;
    // A service would keep the other commands' commits in the quarantine for as long as it runs.
    if (limits.isService) return sandbox.confine(move + command, widened, env);
    const running = { folder: worktree.folder };
    const end = () => {
      this.#running.delete(running);
      return this.leaveQuarantineIfIdle(worktree);
    };
    this.#running.add(running);
    try {
      await this.#queue.run(worktree.folder, async () => mayCommit && enterQuarantine(worktree, this.git));
      const confined = await sandbox.confine(move + command, widened, env);
      const { argv, explain } = confined;
      return { argv, env: confined.env, explain, release: () => confined.release().finally(end) };
    } catch (thrown) {
      await end();
      throw thrown;
    }
  }

  /**
   * A failure is only logged, so that the command keeps its result. Nothing is lost: this runs again after the next
   * command.
   */
  leaveQuarantineIfIdle(worktree: Worktree): Promise<void> {
    return this.#queue
      .run(worktree.folder, async () => {
        const isBusy = [...this.#running].some(({ folder }) => folder === worktree.folder);
        if (!isBusy) await leaveQuarantine(worktree, this.git);
      })
      .catch(({ message }: Error) => {
        this.log.warn(`What a command did with git in ${worktree.folder} has not reached its branch. ${message}`);
      });
  }
}
