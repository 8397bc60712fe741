import type { Change, UndoPlan } from "@docket-agent/core";
import { firstFew } from "@docket-agent/kit/first-few";
import { isWithin } from "@docket-agent/kit/paths";
import { writtenByChecks } from "../check-output.js";
import { toBytePath, workspaceRoot } from "../entry.js";
import { Roots } from "../roots.js";
import type { Source } from "../source.js";
import { usedSince } from "./databases.js";
import { planUndo } from "./plan-undo.js";

/**
 * Plans an undo that a later run of the checks cannot hold up. An ignored file or folder that they write is left as it
 * is if anything in it clashes, or brought back if it is gone.
 */
export async function planAroundOutput(
  now: string,
  changes: readonly Change[],
  work: readonly Change[],
  source: Source,
): Promise<UndoPlan> {
  const [plan, [first]] = [await planUndo(now, changes, source), changes];
  if (plan.conflicts.length === 0 || !first) return plan;
  const output = await writtenByChecks(work, source);
  const pathOf = (name: string) => name.replace(/\/$/, "");
  const clashing = [...new Set(output.values())].filter((name) =>
    plan.conflicts.some((path) => isWithin(path.replace(usedSince, ""), pathOf(name))),
  );
  if (clashing.length === 0) return plan;

  const roots = new Roots(source.place);
  const left = clashing.filter((name) => roots.stats(`${workspaceRoot}/${toBytePath(pathOf(name))}`));
  const gone = clashing.filter((name) => !left.includes(name)).map(pathOf);
  const others = changes.map((change) => ({
    ...change,
    except: [...(change.except ?? []), ...clashing.map(pathOf)],
  }));
  const rest = await planUndo(now, [...others, { from: first.from, to: now, paths: gone }], source);
  const note = `Written by the checks and changed since, so left as it is: ${firstFew(left, 20)}. To get the earlier one back, move it away and undo again.`;
  return { ...rest, notes: [...rest.notes, ...(left.length > 0 ? [note] : [])] };
}
