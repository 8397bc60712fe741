import type { Sandbox } from "../contract/sandbox.js";
import type { CommandResult } from "../contract/tool.js";
import { type GateResult, gateCheck, type Scope } from "./rules.js";
import { type Scoped, scopeOf } from "./scope-of.js";
import type { Toolbox } from "./toolbox.js";

/** False only if a command with this ruling, and the services beside it, are known to have had no effect outside. */
export async function wentOutside(
  ruling: GateResult,
  { id = "", services = [] }: Scope,
  { started, taskStart }: { readonly started: number; readonly taskStart: number },
  sandbox: Sandbox | undefined,
): Promise<boolean> {
  const rulings = [ruling, ...services.map((each) => each.ruling)];
  const outside = rulings.flatMap((each) => ("reach" in each && each.reach === "outside" ? each : []));
  if (outside.length === 0) return false;
  if (outside.some(({ confined }) => !confined)) return true;
  // A service may have connected between two commands, or still have a connection from before.
  return (await sandbox?.scopes?.hasConnected?.(id, services.length > 0 ? taskStart : started)) !== false;
}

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
    const [{ policy, sandbox }, times] = [this.toolbox, { started: Date.now(), taskStart: this.taskStart }];
    this.runsOutside++;
    return running.finally(async () => {
      if (await wentOutside(gateCheck(command, task, policy), scopeOf(task, policy), times, sandbox)) return;
      this.runsOutside--;
      this.ranInside.add(command);
    });
  }
}
