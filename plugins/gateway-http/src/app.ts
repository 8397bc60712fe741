import type { Host, ServiceContext } from "@docket-agent/core";
import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { type Context, Hono } from "hono";
import type { Board } from "./board.js";
import type { Config } from "./config.js";
import type { Credentials } from "./credentials.js";
import { checkSite, checkToken } from "./guard.js";
import type { Metrics } from "./metrics.js";
import { operations } from "./operations.js";
import { asset, dashboardPage } from "./pages.js";
import { refuse } from "./refusal.js";
import type { Streams } from "./streams.js";

export interface Parts {
  readonly host: Host;
  readonly config: Config;
  readonly context: ServiceContext;
  readonly credentials: Credentials;
  readonly board: Board;
  readonly metrics: Metrics;
  readonly streams: Streams;
  readonly draining: AbortSignal | undefined;
}

type Env = { Bindings: HttpBindings };

const everyAnswer = new Map([
  ["cache-control", "no-store"],
  ["x-content-type-options", "nosniff"],
  ["referrer-policy", "same-origin"],
  ["cross-origin-resource-policy", "same-origin"],
]);

export function createApp(parts: Parts): Hono<Env> {
  const { host, config, context, credentials, board, metrics, streams, draining } = parts;
  const { operator, api } = context;
  const app = new Hono<Env>();

  /** An open route says nothing of why. */
  const isReady = async () => {
    const [{ serving }] = await Promise.all([operator.status(), operator.list({ limit: 1 })]);
    return serving && !draining?.aborted;
  };
  app.get("/healthz", (c) => c.json({ ok: true }));
  app.get("/readyz", async (c) =>
    (await isReady().catch(() => false)) ? c.json({ ok: true }) : refuse("not_ready", "The host is not taking work."),
  );

  // All that follows is behind the token, paths with no route included.
  app.use((c, next) => {
    c.env.outgoing.setHeaders(everyAnswer);
    return next();
  });
  app.use(checkSite(config), checkToken(credentials));

  const answer = operations(config, board);
  for (const route of api) app.on(route.method, route.path, ({ req, env }) => answer(route, req, env.incoming));

  async function stream({ req, env }: Context<Env>, id?: string): Promise<Response> {
    const last = req.header("last-event-id")?.trim() || req.query("from");
    if (last !== undefined && !/^\d{1,15}$/.test(last)) {
      return refuse("input_invalid", "Last-Event-ID and `from` take the id of an event that this stream sent.");
    }
    const from = last === undefined ? undefined : Number(last);
    const found = id === undefined ? undefined : await show?.answer({ id, query: {}, body: "" });
    if (found && found.status !== 200) return Response.json(found.value, { status: found.status });
    const task = found?.value as { id: string; revision: number } | undefined;
    if (task && from !== undefined && from > task.revision) {
      return refuse("input_invalid", `Task ${task.id} has only ${task.revision} events. Start again with no id.`);
    }
    if (req.method === "HEAD") return new Response(null, { headers: { "content-type": "text/event-stream" } });
    if (streams.isFull) {
      return refuse("too_many_streams", `${config.maxStreams} streams are open (plugins.gateway-http.maxStreams).`);
    }
    const sent = task ? streams.ofTask(env.outgoing, task.id, from ?? 0) : streams.ofAll(env.outgoing, from);
    await sent.catch((err) => host.log.warn({ err }, "an event stream failed"));
    return RESPONSE_ALREADY_SENT;
  }
  const show = api.find(({ name }) => name === "show");
  app.get("/v1/tasks/:id/stream", (c) => stream(c, c.req.param("id")));
  app.get("/v1/stream", (c) => stream(c));

  app.get("/v1/overview", async (c) => c.json(await board.overview()));
  app.post("/v1/session", (c) => {
    const { pass: session, expiresAt } = credentials.issue("session");
    return c.json({ session, cookie: `${credentials.cookieName}=${credentials.issue("page").pass}`, expiresAt });
  });
  app.get("/v1/openapi.json", async (c) => {
    const { describeApi } = await import("./openapi/document.js");
    return c.json(describeApi(api, host.coreVersion));
  });
  app.get("/metrics", async (c) => c.text(await metrics.text(), 200, { "content-type": metrics.contentType }));
  app.get("/", dashboardPage);
  app.get("/assets/:name", async (c) => (await asset(c.req.param("name"))) ?? c.notFound());

  app.notFound(({ req }) => refuse("route_not_found", `There is no ${req.method} ${req.path}. See /v1/openapi.json.`));
  app.onError((err, { env }) => {
    if (!env.incoming.readableAborted) host.log.error({ err }, "a request failed");
    return refuse("internal", context.mask(err.message));
  });
  return app;
}
