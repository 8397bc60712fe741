import type { HoldState } from "@docket-agent/core";
import { type Records, updateState } from "@docket-agent/kit/service";
import { linkOf, type Outcome } from "./records.js";

export function describeHeld(task: string, outcome: Extract<Outcome, { type: "held" }>): HoldState {
  const commit = outcome.commit.slice(0, 12);
  const why = [
    "Its push is held for your approval:",
    ...outcome.concerns.map((concern) => `- ${JSON.stringify(concern).slice(1, -1)}`),
    `Read every commit, in the checkout: git log -p -m ${commit}`,
  ];
  return { revision: outcome.revision, why: why.join("\n"), next: `docket forge approve ${task} ${commit}` };
}

/** Makes what `docket approvals` and the dashboard show of a task's push agree with its link. */
export async function showHold(records: Records, task: string): Promise<void> {
  await updateState<HoldState | null>(records, `hold/${task}`, async (shown) => {
    const { outcome, isEnded } = (await linkOf(records, task).read()) ?? {};
    const state = outcome?.type === "held" && !isEnded ? describeHeld(task, outcome) : null;
    if (JSON.stringify(state) === JSON.stringify(shown ?? null)) return undefined;
    return { state, events: [{ type: state ? "held" : "released" }], finished: !state };
  });
}
