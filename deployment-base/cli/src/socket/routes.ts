import type { Operator } from "@docket-agent/core";

export type Operation = keyof Operator;

/** The operator API over HTTP. A GET takes its input from the query, and a POST from a JSON body. */
export const routes: { readonly [Name in Operation]: readonly [method: "GET" | "POST", path: string] } = {
  submit: ["POST", "/v1/batches"],
  list: ["GET", "/v1/tasks"],
  show: ["GET", "/v1/tasks/:id"],
  events: ["GET", "/v1/tasks/:id/events"],
  evidence: ["GET", "/v1/tasks/:id/evidence"],
  wait: ["GET", "/v1/tasks/:id/wait"],
  cancel: ["POST", "/v1/tasks/:id/cancel"],
  retry: ["POST", "/v1/tasks/:id/retry"],
  recheck: ["POST", "/v1/tasks/:id/recheck"],
  accept: ["POST", "/v1/tasks/:id/accept"],
  resolve: ["POST", "/v1/tasks/:id/resolve"],
  clarify: ["POST", "/v1/tasks/:id/clarify"],
  continue: ["POST", "/v1/tasks/:id/continue"],
  amend: ["POST", "/v1/tasks/:id/amend"],
  waive: ["POST", "/v1/tasks/:id/waive"],
  editPlan: ["POST", "/v1/tasks/:id/plan"],
  replan: ["POST", "/v1/tasks/:id/replan"],
  orderMany: ["POST", "/v1/orders"],
  close: ["POST", "/v1/tasks/:id/close"],
  reopen: ["POST", "/v1/tasks/:id/reopen"],
  diff: ["GET", "/v1/tasks/:id/diff"],
  undo: ["POST", "/v1/tasks/:id/undo"],
  apply: ["POST", "/v1/tasks/:id/apply"],
  approve: ["POST", "/v1/approvals/:id/approve"],
  deny: ["POST", "/v1/approvals/:id/deny"],
  holds: ["GET", "/v1/holds"],
  usage: ["GET", "/v1/usage"],
  callService: ["POST", "/v1/services/:id"],
  attend: ["POST", "/v1/tasks/:id/attend"],
  status: ["GET", "/v1/status"],
  compact: ["POST", "/v1/ledger/compact"],
};
