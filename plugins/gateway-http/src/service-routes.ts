import type { ApiRoute } from "@docket-agent/core";
import { jsonIn } from "@docket-agent/kit/json";
import { Hono } from "hono";
import * as z from "zod";

/** The calls of other plugins' services that a browser's session may make. It may make no others. */

async function call(api: readonly ApiRoute[], id: string, name: string, input?: object) {
  const route = api.find((each) => each.name === "callService") as ApiRoute;
  const { status, value } = await route.answer({ id, query: {}, body: JSON.stringify({ name, input }) });
  return { status, value: status === 200 ? (value as { result: unknown }).result : value };
}

export function serviceRoutes(api: readonly ApiRoute[]): Hono {
  async function read(id: string, name: string, input?: object): Promise<Response> {
    const { status, value } = await call(api, id, name, input);
    return Response.json(value, { status });
  }
  return new Hono()
    .get("/providers", () => read("outages", "health"))
    .get("/schedules", () => read("schedules", "list"))
    .get("/spend", ({ req }) => read("usage", "spend", { days: Number(req.query("days") ?? 30) }));
}

/** `docket forge approve`. The forge plugin checks the input. */
export const pushRoute = (api: readonly ApiRoute[]): ApiRoute => ({
  name: "approvePush",
  method: "POST",
  path: "/v1/tasks/:id/push",
  input: z.object({ id: z.string(), commit: z.string().describe("At least 12 characters of the held commit's id.") }),
  answer: ({ id, body }) => call(api, "forge", "approve", { ...Object(jsonIn(body.trim())), task: id }),
});
