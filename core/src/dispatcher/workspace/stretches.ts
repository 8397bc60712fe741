import type { Change, Paths, Workspaces } from "../../contract/workspace.js";
import { covering } from "../../task/clip.js";
import type { Task } from "../../task/state.js";
import { checkRunOf, pathsOf, sharedPathsOf } from "../../task/step-writes.js";
import type { Stretch } from "../../task/writes.js";

type Span = Pick<Stretch, "from" | "to" | "generation" | "steps">;

/** What some stretches of writing changed, or what one step did in them. */
export interface Changes {
  /** For an undo, and for whoever must see everything. */
  readonly whole: Change[];
  /** The same, for a diff that leaves out the checks' output. */
  readonly shown: Change[];
  /** What this step or one beside it changed. */
  readonly shared: Change[];
}

const isOneStep = (a: Span, b: Span) =>
  a.generation === b.generation && new Set([...a.steps, ...b.steps].map(({ number }) => number)).size === 1;
const isEverywhere = ({ paths, except }: Paths) => !paths && !except;

/** Where the last stretch has no snapshot at its end, one is taken now. */
export async function changesFor(
  task: Task,
  stretches: readonly Span[],
  step: number | undefined,
  workspaces: () => Promise<Workspaces>,
): Promise<Changes> {
  const isOpen = stretches.length > 0 && stretches.at(-1)?.to === undefined;
  const now = isOpen ? (await (await workspaces()).snapshot(task.entry.authority)).id : "";
  const { whole, shown, shared }: Changes = { whole: [], shown: [], shared: [] };
  for (const [index, stretch] of stretches.entries()) {
    const { from, to = stretches[index + 1]?.from ?? now, steps, generation } = stretch;
    const own = steps.find(({ number }) => number === step);
    if (step !== undefined && !(own && generation === task.generation)) continue;
    const [change, checks] = [{ from, to, ...(own && pathsOf(own, steps)) }, checkRunOf(task, steps)];
    const unclear = own && sharedPathsOf(own, steps);
    shown.push({ ...change, checks });
    if (unclear) shared.push({ from, to, ...unclear, checks });
    // A step is undone in one go, since a file may have been too large to save half-way through it.
    const [last, before] = [whole.at(-1), stretches[index - 1]];
    const goesOn = last?.to === from && before && isOneStep(before, stretch) && [last, change].every(isEverywhere);
    if (goesOn) whole.splice(-1, 1, { from: last.from, to });
    else whole.push(change);
  }
  return { whole, shown, shared };
}

export const outputNotes = (output: readonly string[] = []): string[] =>
  output.length > 0
    ? [`The diff leaves out what the checks changed where git ignores it: ${covering(output).join(", ")}`]
    : [];

export async function sharedNotes(
  { entry }: Task,
  { shared }: Changes,
  workspaces: () => Promise<Workspaces>,
): Promise<string[]> {
  if (shared.length === 0) return [];
  const { files, output } = await (await workspaces()).diff(entry.authority, shared);
  const paths = covering(files.map(({ path }) => path)).join(", ");
  const what =
    "Changed outside the declared paths by steps that ran side by side, so no one step's diff or undo has it";
  return [...(paths ? [`${what}: ${paths}`] : []), ...outputNotes(output)];
}
