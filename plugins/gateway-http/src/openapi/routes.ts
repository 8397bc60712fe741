import type { ApiRoute } from "@docket-agent/core";
import * as z from "zod";
import type { answers } from "./schemas.js";

export type Route = Pick<ApiRoute, "name" | "method" | "path" | "input">;
type Description = readonly [summary: string, answer?: keyof typeof answers, mediaType?: string];

export const eventStream = "text/event-stream";

/** By the route's name. A route that a later core adds is listed under its name alone. */
export const descriptions: Record<string, Description> = {
  submitOne: ["Submit a task file. A key that is already taken gives its task back.", "Task"],
  submit: ["Submit many tasks. All are checked before any is saved.", "Tasks"],
  list: ["List or search tasks, newest first.", "TaskPage"],
  show: ["Show a task.", "Task"],
  events: ["Read a task's events after the first `from`.", "EventPage"],
  evidence: ["The latest verdicts, each with what its judge was given.", "Evidence"],
  wait: ["Wait until a task is neither queued nor running.", "Task"],
  cancel: ["Cancel a task.", "Task"],
  retry: ["Go on from where a task blocked.", "Task"],
  recheck: ["Judge the saved evidence again.", "Task"],
  accept: ["Pass a step over its judges.", "Task"],
  resolve: ["Say whether an interrupted call took effect.", "Task"],
  clarify: ["Add to a task's request.", "Task"],
  continue: ["Steer an unfinished task, or follow up on a finished one.", "Task"],
  amend: ["Replace a task's checks, grants or budget.", "Task"],
  waive: ["Waive an outcome.", "Task"],
  editPlan: ["Replace a plan of which no step has started.", "Task"],
  replan: ["Send such a plan back, to be made again with a note.", "Task"],
  orderMany: ["Retry, cancel or close many tasks. One refusal does not stop the others.", "OrderedMany"],
  projects: ["The projects in the config.", "Projects"],
  spend: ["Calls, tokens and cost by day, role, model and project.", "Spend"],
  providers: ["Which providers are up, down or limited.", "Providers"],
  schedules: ["Schedules, with their last and next runs.", "Schedules"],
  close: ["Take a task off the task book.", "Task"],
  reopen: ["Start a task afresh.", "Task"],
  diff: ["What a task, or one step, has changed in its workspace. Secrets are masked.", "Diff"],
  undo: ["Take that change back, or with `redo` the latest undo. An unfinished task is cancelled.", "Undone"],
  apply: ["Merge a completed task's worktree into the checkout, and remove it.", "Applied"],
  approve: ["Approve one exact action, once.", "Task"],
  deny: ["Deny an action.", "Task"],
  attend: ["Say that a person waits for a task, which puts it first in the queue.", "Task"],
  holds: ["What services hold back for the operator, such as a push, each with its command.", "Holds"],
  approvePush: ["Approve the push of one commit that the forge plugin holds, and send it.", "Push"],
  usage: ["Calls, tokens and cost by day, role and model.", "Usage"],
  callService: ["Call a plugin's service.", "ServiceResult"],
  status: ["Say whether this host runs every task.", "Status"],
  compact: ["Checkpoint the ledger now.", "Compacted"],
  streamTask: ["Follow a task's events. Resumes from Last-Event-ID.", "TaskEvent", eventStream],
  streamAll: ["Follow every task's summary. Resumes from Last-Event-ID.", "TaskSummary", eventStream],
  overview: ["Count unfinished tasks, and list those that need the operator.", "Overview"],
  session: ["Trade the token for a browser's session, which lasts 30 days.", "Session"],
  signOut: ["End the session that is sent as the bearer.", "Probe"],
  openapi: ["This document."],
  metrics: ["Prometheus metrics.", undefined, "text/plain"],
  healthz: ["The process answers.", "Probe"],
  readyz: ["The host runs tasks, its ledger answers, and it is not draining.", "Probe"],
};

const none = z.object({});
const resumable = z.object({ from: z.int().optional().describe("Can be given in place of Last-Event-ID.") });
const id = z.string();
const outputs = z.enum(["all", "failed", "none"]).optional().describe("Which tool calls keep their output.");

/** The routes that the gateway adds to those of the operator API. */
export const gatewayRoutes: Route[] = [
  { name: "streamTask", method: "GET", path: "/v1/tasks/:id/stream", input: resumable.extend({ id, outputs }) },
  { name: "streamAll", method: "GET", path: "/v1/stream", input: resumable },
  { name: "overview", method: "GET", path: "/v1/overview", input: none },
  { name: "spend", method: "GET", path: "/v1/spend", input: z.object({ days: z.int().min(1).max(1000).default(30) }) },
  { name: "providers", method: "GET", path: "/v1/providers", input: none },
  { name: "schedules", method: "GET", path: "/v1/schedules", input: none },
  { name: "session", method: "POST", path: "/v1/session", input: none },
  { name: "signOut", method: "POST", path: "/v1/sign-out", input: none },
  { name: "openapi", method: "GET", path: "/v1/openapi.json", input: none },
  ...["metrics", "healthz", "readyz"].map((name): Route => ({ name, method: "GET", path: `/${name}`, input: none })),
];
