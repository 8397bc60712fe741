import type { ApiRoute } from "@docket-agent/core";
import * as z from "zod";
import { answers } from "./schemas.js";

type About = readonly [summary: string, answer?: keyof typeof answers, mediaType?: string];
type Route = Pick<ApiRoute, "name" | "method" | "path" | "input">;

const eventStream = "text/event-stream";
const about: Record<string, About> = {
  submitOne: ["Submit a task file. A key that is already taken gives its task back.", "Task"],
  submit: ["Submit many tasks. All are checked before any is saved.", "Tasks"],
  list: ["List tasks, newest first.", "TaskPage"],
  show: ["Show a task.", "Task"],
  events: ["Read a task's events after the first `from`.", "EventPage"],
  wait: ["Wait until a task is neither queued nor running.", "Task"],
  cancel: ["Cancel a task.", "Task"],
  retry: ["Go on from where a task blocked.", "Task"],
  recheck: ["Judge the saved evidence again.", "Task"],
  accept: ["Pass a step over its judges.", "Task"],
  resolve: ["Say whether an interrupted call took effect.", "Task"],
  clarify: ["Add to a task's request.", "Task"],
  waive: ["Waive an outcome.", "Task"],
  editPlan: ["Replace a plan of which no step has started.", "Task"],
  close: ["Take a task off the book.", "Task"],
  reopen: ["Start a task afresh.", "Task"],
  approve: ["Approve one exact action, once.", "Task"],
  deny: ["Deny an action.", "Task"],
  attend: ["Say that a person waits for a task, which puts it first in the queue.", "Task"],
  usage: ["Calls, tokens and cost by day, role and model.", "Usage"],
  callService: ["Call a plugin's service.", "ServiceResult"],
  status: ["Say whether this host runs every task.", "Status"],
  compact: ["Checkpoint the ledger now.", "Compacted"],
  streamTask: ["Follow a task's events. Resumes from Last-Event-ID.", "TaskEvent", eventStream],
  streamAll: ["Follow every task's summary. Resumes from Last-Event-ID.", "TaskSummary", eventStream],
  overview: ["Count unfinished tasks, and list those that need the operator.", "Overview"],
  session: ["Trade the token for a browser's session, which lasts 30 days.", "Session"],
  openapi: ["This document."],
  metrics: ["Prometheus metrics.", undefined, "text/plain"],
  healthz: ["The process answers.", "Probe"],
  readyz: ["The host runs tasks, its ledger answers, and it is not draining.", "Probe"],
};

const none = z.object({});
const resumable = z.object({ from: z.int().optional().describe("Stands in for Last-Event-ID.") });
const id = z.string();
const outputs = z.enum(["all", "failed", "none"]).optional().describe("Which tool calls keep their output.");
const gatewayRoutes: Route[] = [
  { name: "streamTask", method: "GET", path: "/v1/tasks/:id/stream", input: resumable.extend({ id, outputs }) },
  { name: "streamAll", method: "GET", path: "/v1/stream", input: resumable },
  { name: "overview", method: "GET", path: "/v1/overview", input: none },
  { name: "session", method: "POST", path: "/v1/session", input: none },
  { name: "openapi", method: "GET", path: "/v1/openapi.json", input: none },
  ...["metrics", "healthz", "readyz"].map((name): Route => ({ name, method: "GET", path: `/${name}`, input: none })),
];

const failures = {
  400: "The input is wrong.",
  401: "The token is missing or wrong.",
  403: "The Host or Origin is not allowed.",
  404: "There is no such task.",
  409: "The key belongs to another task, or the order does not apply.",
  413: "The body is too large.",
  429: "The queue is full, or too many streams are open.",
  503: "The ledger or the host cannot take this now.",
};

const pathTo = (name: string) => `#/components/schemas/${name}`;
const failure = (description: string) => ({
  description,
  content: { "application/json": { schema: { $ref: pathTo("Error") } } },
});

function operationFor({ name, method, path, input }: Route) {
  const [summary, answer, mediaType = "application/json"] = about[name] ?? [name];
  const { $schema: _, $defs: __, ...whole } = z.toJSONSchema(input, { io: "input", unrepresentable: "any" });
  // The one definition that inputs share is that of any JSON value.
  const schema: typeof whole = JSON.parse(JSON.stringify(whole), (key, value) => (key === "$ref" ? undefined : value));
  const { id, ...properties } = schema.properties ?? {};
  const required = (schema.required ?? []).filter((key) => key !== "id");
  const inQuery = method === "GET" ? Object.entries(properties) : [];
  const parameters = [
    ...(path.includes(":id") ? [{ name: "id", in: "path", required: true, schema: id }] : []),
    ...inQuery.map(([key, each]) => ({ name: key, in: "query", required: required.includes(key), schema: each })),
    ...(mediaType === eventStream ? [{ name: "Last-Event-ID", in: "header", schema: { type: "string" } }] : []),
  ];
  const body = {
    required: required.length > 0,
    content: { "application/json": { schema: { ...schema, properties, required } } },
  };
  const isOpen = answer === "Probe";
  const mayFail = (status: string) =>
    !(isOpen && status !== "503") &&
    !(method === "GET" && (status === "409" || status === "413")) &&
    !(status === "404" && !path.includes(":id")) &&
    !(status === "429" && !/^(submit|stream)/.test(name));
  const failed = Object.entries(failures).filter(([status]) => mayFail(status));
  return {
    operationId: name,
    summary,
    security: isOpen ? [] : undefined,
    parameters,
    requestBody: method === "POST" && Object.keys(properties).length > 0 ? body : undefined,
    responses: {
      200: {
        description: mediaType === eventStream ? "Each message's data is one of these, as JSON." : "Done.",
        content: { [mediaType]: { schema: answer ? { $ref: pathTo(answer) } : {} } },
      },
      ...Object.fromEntries(failed.map(([status, meaning]) => [status, failure(meaning)])),
    },
  };
}

export function describeApi(api: readonly ApiRoute[], version: string): object {
  const paths: Record<string, object> = {};
  for (const route of [...api, ...gatewayRoutes]) {
    const path = route.path.replace(":id", "{id}");
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operationFor(route) };
  }
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(answers)) registry.add(schema, { id });
  // As inputs, objects stay open to the fields that a later release adds.
  const named = Object.entries(z.toJSONSchema(registry, { io: "input", uri: pathTo }).schemas);
  const schemas = Object.fromEntries(named.map(([name, { $id: _, $schema: __, ...schema }]) => [name, schema]));
  return {
    openapi: "3.1.0",
    info: { title: "Docket", version, description: "The operator API. An order is durable before it is answered." },
    security: [{ token: [] }],
    paths,
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } }, schemas },
  };
}
