import { isActive, type Step } from "../../task/state.js";
import { canWrite } from "../../task/writes.js";

export const hasWritingCall = ({ open }: Step): boolean => open !== undefined && canWrite(open.intent);

/** It has a call under way that can change the workspace itself. */
export const isWriting = (step: Step): boolean => hasWritingCall(step) && !step.attempt?.fork;

/** It has a file tool under way in the workspace. That is soon over, and may have a draft beside its file until then. */
export const isReplacingFile = (step: Step): boolean =>
  isWriting(step) && step.open?.intent.type === "tool_called" && step.open.intent.access?.type === "write";

/** Its writing can be saved: it has stopped, or waits for its judges. */
export const isAtRest = (step: Step): boolean =>
  !hasWritingCall(step) && (!isActive(step) || (step.phase.name === "judging" && step.phase.final === undefined));
