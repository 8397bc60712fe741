import type { Approval } from "@docket-agent/core";
import type { Context } from "../context.js";

export { describeApproval } from "@docket-agent/kit/approval";

export const describeChoice = ({ id }: Approval, { command }: Context): string =>
  `  ${command(`docket approve ${id}`)}\n  ${command(`docket deny ${id} --note "why"`)}`;
