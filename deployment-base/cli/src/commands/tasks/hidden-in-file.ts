import { existsSync, realpathSync } from "node:fs";
import type { TaskInput } from "@docket-agent/core";
import { codedError } from "@docket-agent/core/errors";
import { isWithin } from "@docket-agent/kit/paths";

/** A task file that its worker can read would show it the hidden checks. `task` has its final workspace and grants. */
export function refuseReadableFile(file: string, { workspace, read }: TaskInput): void {
  const real = realpathSync(file);
  const places = [workspace ?? [], read ?? []].flat().filter(existsSync);
  const open = places.find((place) => isWithin(real, realpathSync(place)));
  if (open === undefined) return;
  const why = `${file} has hiddenChecks, and the worker could read them there, since it may read ${open}.`;
  throw codedError("input_invalid", `${why} Move the file elsewhere, or give them with --hidden-check.`);
}
