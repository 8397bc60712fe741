import type { Round, Task } from "./state.js";

/** The completed rounds before the present one, less those whose work was undone before it began. */
export function standingRounds({ rounds, generation, writes: { undos, removed = 0 } }: Task): readonly Round[] {
  const undoneUpTo = undos.findLast((undo) => undo.step === undefined && undo.generation < generation)?.generation ?? 0;
  // No undo reaches work that has been applied.
  return rounds.filter(({ receipt, stretches }) => receipt.round > undoneUpTo || stretches <= removed);
}
