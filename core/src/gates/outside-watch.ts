import type { CommandResult } from "../contract/tool.js";
import { gateCheck } from "./rules.js";
import { type Scoped, scopeOf } from "./scope-of.js";
import type { Toolbox } from "./toolbox.js";

/** Finds out which of one judge's checks have run outside the sandbox, or connected to a granted host. */
export class OutsideWatch {
  /** A run counts until it is known to have stayed inside. */
  runsOutside = 0;
  /** The checks with a run that stayed inside. */
  readonly ranInside = new Set<string>();

  constructor(
    private readonly toolbox: Toolbox,
    private readonly taskStart: number,
  ) {}

  /** The check's scope must stay open until this has settled. */
  during(command: string, task: Scoped, running: Promise<CommandResult>): Promise<CommandResult> {
    const started = Date.now();
    this.runsOutside++;
    return running.finally(async () => {
      if (await this.#wentOutside(command, task, started)) return;
      this.runsOutside--;
      this.ranInside.add(command);
    });
  }

  async #wentOutside(command: string, task: Scoped, started: number): Promise<boolean> {
    const { policy, sandbox } = this.toolbox;
    const { id = task.id, services = [] } = scopeOf(task, policy);
    const rulings = [gateCheck(command, task, policy), ...services.map(({ ruling }) => ruling)];
    const outside = rulings.flatMap((each) => ("reach" in each && each.reach === "outside" ? each : []));
    if (outside.length === 0) return false;
    if (outside.some(({ confined }) => !confined)) return true;
    // A service may still have a connection that it opened before the check.
    return (await sandbox?.scopes?.hasConnected?.(id, services.length > 0 ? this.taskStart : started)) !== false;
  }
}
