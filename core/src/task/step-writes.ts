import type { Access } from "../contract/tool.js";
import type { CheckRun, Paths } from "../contract/workspace.js";
import type { Task } from "./state.js";

/** What a step ran: only file tools, only the operator's checks, or anything else. */
export type Ran = "edits" | "checks" | "commands";

/** A step that could write between two snapshots. */
export interface StepWrites {
  readonly number: number;
  /** Those that it declared. Only file tools are sure to keep to them. */
  readonly paths: readonly string[] | undefined;
  readonly ran: Ran;
  /** Its call began before the first snapshot, beside another step's command. */
  readonly wasBeside?: boolean;
}

/** For a tool's call, or with no `access` for a judge's. A service of the worker's may write during either. */
export function ranBy({ entry, steps, services }: Task, step: number, access?: Access): Ran {
  if (services.length > 0) return "commands";
  if (!access) return "checks";
  if (access.type !== "command") return access.type === "write" ? "edits" : "commands";
  const checks = [...entry.checks, steps[step - 1]?.plan.check];
  return !access.service && checks.includes(access.command.trim()) ? "checks" : "commands";
}

const declaredBy = (steps: readonly StepWrites[]) => steps.flatMap(({ paths = ["."] }) => paths);

export const isBesideCommand = (own: StepWrites, all: readonly StepWrites[]): boolean =>
  own.wasBeside || all.some((other) => other !== own && other.ran !== "edits");

/** Where the changes are this step's: in its declared paths, and wherever no other step can have written. */
export function pathsOf(own: StepWrites, all: readonly StepWrites[]): Paths {
  const others = all.filter((other) => other !== own);
  if (others.length === 0 && !own.wasBeside) return {};
  return own.ran === "edits" || isBesideCommand(own, all) ? { paths: own.paths } : { except: declaredBy(others) };
}

/** Where the changes may be this step's or another's, if anywhere. */
export const sharedPathsOf = (own: StepWrites, all: readonly StepWrites[]): Paths | undefined =>
  own.paths && own.ran !== "edits" && isBesideCommand(own, all) ? { except: declaredBy(all) } : undefined;

/** Set where these steps ran checks, and no other command. */
export function checkRunOf({ writes }: Task, all: readonly StepWrites[]): CheckRun | undefined {
  const start = writes.stretches[0]?.from ?? writes.open?.from;
  const hasRun = (kind: Ran) => all.some(({ ran }) => ran === kind);
  if (start === undefined || !hasRun("checks") || hasRun("commands")) return undefined;
  return { start, edited: declaredBy(all.filter(({ ran }) => ran === "edits")) };
}
