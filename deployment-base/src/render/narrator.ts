import type { TaskEvent } from "@docket-agent/core";
import { describeEvent } from "./event.js";

/** Tells one task's events in order. Where steps run side by side, it says whose the next lines are. */
export function narrator(width?: number): (event: TaskEvent) => string[] {
  let speaking: number | undefined;
  return (event) => {
    const lines = describeEvent(event, width)?.split("\n") ?? [];
    const step = event.type === "approval_requested" ? event.approval.step : "step" in event ? event.step : undefined;
    if (lines.length === 0 || step === undefined) return lines;
    const needsHeading = step !== speaking && lines[0]?.startsWith(" ");
    speaking = step;
    return needsHeading ? [`Step ${step}:`, ...lines] : lines;
  };
}
