import { OpenApiGeneratorV31, type RouteConfig } from "@asteasolutions/zod-to-openapi";
import type { ApiRoute } from "@docket-agent/core";
import * as z from "zod";
import { descriptions, eventStream, gatewayRoutes, type Route } from "./routes.js";
import { answers } from "./schemas.js";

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

const isProbe = ({ name }: Route) => name === "healthz" || name === "readyz";

function canFailWith(status: number, route: Route): boolean {
  if (isProbe(route)) return status === 503;
  if (status === 404) return route.path.includes(":id");
  if (status === 409 || status === 413) return route.method === "POST";
  if (status === 429) return /^(submit|stream)/.test(route.name);
  return true;
}

/**
 * Core's inputs are converted by zod itself. The generator fails on `z.json()` and `z.custom()`, and calls a coerced
 * number optional. The only reference in the result is to "any JSON value", and an empty schema says the same.
 */
function jsonSchemaOf(input: z.ZodObject): { properties: Record<string, object>; required?: string[] } {
  const { $schema: _, $defs: __, ...schema } = z.toJSONSchema(input, { io: "input", unrepresentable: "any" });
  return JSON.parse(JSON.stringify(schema), (key, value) => (key === "$ref" ? undefined : value));
}

function parametersOf(input: z.ZodObject, place: "path" | "query") {
  const { properties, required = [] } = jsonSchemaOf(input);
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema,
  }));
}

/** A route's input has one schema. Its `id` goes in the path, and the rest in the query or the body. */
function inputOf({ method, path, input }: Route): Pick<RouteConfig, "parameters" | "requestBody"> {
  const hasId = path.includes(":id");
  const inPath = hasId ? parametersOf(input.pick({ id: true }), "path") : [];
  const rest = hasId ? input.omit({ id: true }) : input;
  if (method === "GET") return { parameters: [...inPath, ...parametersOf(rest, "query")] };
  if (Object.keys(rest.shape).length === 0) return { parameters: inPath };
  const schema = jsonSchemaOf(rest);
  const requestBody = { required: schema.required !== undefined, content: { "application/json": { schema } } };
  return { parameters: inPath, requestBody };
}

function describeRoute(route: Route): RouteConfig {
  const [summary, answer, mediaType = "application/json"] = descriptions[route.name] ?? [route.name];
  const isStream = mediaType === eventStream;
  const responses: RouteConfig["responses"] = {
    200: {
      description: isStream ? "Each message's data is one of these, as JSON." : "Done.",
      content: { [mediaType]: { schema: answer ? answers[answer] : {} } },
    },
  };
  for (const [status, description] of Object.entries(failures)) {
    if (!canFailWith(Number(status), route)) continue;
    responses[status] = { description, content: { "application/json": { schema: answers.Error } } };
  }
  const headers = isStream ? z.object({ "Last-Event-ID": z.string().optional() }) : undefined;
  return {
    method: route.method === "GET" ? "get" : "post",
    path: route.path.replace(":id", "{id}"),
    operationId: route.name,
    summary,
    security: isProbe(route) ? [] : undefined,
    ...inputOf(route),
    request: { headers },
    responses,
  };
}

export function describeApi(api: readonly ApiRoute[], version: string): object {
  const generator = new OpenApiGeneratorV31([
    {
      type: "component",
      componentType: "securitySchemes",
      name: "token",
      component: { type: "http", scheme: "bearer" },
    },
    ...[...api, ...gatewayRoutes].map((route) => ({ type: "route" as const, route: describeRoute(route) })),
  ]);
  return generator.generateDocument({
    openapi: "3.1.0",
    info: { title: "Docket", version, description: "The operator API. An order is durable before it is answered." },
    security: [{ token: [] }],
  });
}
