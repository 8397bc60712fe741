import type { HoldState, ServiceContext } from "@docket-agent/core";
import { findTask, updateState } from "@docket-agent/kit/service";
import { linkOf, type Outcome } from "./records.js";

export function describeHeld(task: string, outcome: Extract<Outcome, { type: "held" | "stopped" }>): HoldState {
  if (outcome.type === "stopped") {
    const { revision, why, advice, next = "docket forge" } = outcome;
    return { revision, why: `Not pushed. ${why}\n${advice}`.trim(), next };
  }
  const commit = outcome.commit.slice(0, 12);
  const why = [
    "Its push is held for your approval:",
    ...outcome.concerns.map((concern) => `- ${JSON.stringify(concern).slice(1, -1)}`),
    `Read every commit, in the checkout: git log -p -m ${commit}`,
  ];
  return { revision: outcome.revision, why: why.join("\n"), next: `docket forge approve ${task} ${commit}`, commit };
}

/** Makes what `docket approvals` and the dashboard show of a task's push agree with its link. */
export async function showHold({ records, operator }: ServiceContext, task: string): Promise<void> {
  // A push may be stopped for good, so the operator needs a way to put it aside.
  const isWanted = () => findTask(operator, task).then((found) => found && !found.closed && !found.undone);
  await updateState<HoldState | null>(records, `hold/${task}`, async (shown) => {
    const { outcome, isEnded } = (await linkOf(records, task).read()) ?? {};
    const waits = outcome?.type === "held" || (outcome?.type === "stopped" && (await isWanted()));
    const state = waits && !isEnded ? describeHeld(task, outcome) : null;
    if (JSON.stringify(state) === JSON.stringify(shown ?? null)) return undefined;
    return { state, events: [{ type: state ? "held" : "released" }], finished: !state };
  });
}
