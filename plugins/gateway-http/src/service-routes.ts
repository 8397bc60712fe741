import type { ApiRoute } from "@docket-agent/core";
import { Hono } from "hono";

/** The calls of other plugins' services that only read. A browser's session may make these, and no others. */
export function serviceRoutes(api: readonly ApiRoute[]): Hono {
  const route = api.find(({ name }) => name === "callService") as ApiRoute;
  async function call(id: string, name: string, input?: object): Promise<Response> {
    const { status, value } = await route.answer({ id, query: {}, body: JSON.stringify({ name, input }) });
    return Response.json(status === 200 ? (value as { result: unknown }).result : value, { status });
  }
  return new Hono()
    .get("/providers", () => call("outages", "health"))
    .get("/schedules", () => call("schedules", "list"))
    .get("/spend", ({ req }) => call("usage", "spend", { days: Number(req.query("days") ?? 30) }));
}
