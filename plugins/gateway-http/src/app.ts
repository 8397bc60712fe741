import type { RequestListener } from "node:http";
import type { Host, ServiceContext } from "@docket-agent/core";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import type { Board } from "./board.js";
import type { Config } from "./config.js";
import type { Credentials } from "./credentials.js";
import { eventRoutes } from "./event-routes.js";
import { bearerOf, checkSite, checkToken } from "./guard.js";
import type { Metrics } from "./metrics.js";
import { operations } from "./operations.js";
import { asset, dashboardPage } from "./pages.js";
import { refuse } from "./refusal.js";
import { pushRoute, serviceRoutes } from "./service-routes.js";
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

export type Env = { Bindings: HttpBindings };

const commonHeaders = new Map([
  ["cache-control", "no-store"],
  ["x-content-type-options", "nosniff"],
  ["referrer-policy", "same-origin"],
  ["cross-origin-resource-policy", "same-origin"],
]);

export function createApp(parts: Parts): Hono<Env> {
  const { host, config, context, credentials, board, metrics, draining } = parts;
  const { operator } = context;
  const api = [...context.api, pushRoute(context.api)];
  const app = new Hono<Env>();

  /** The probes need no token, so they do not say why the host is not ready. */
  const isReady = async () => {
    const [{ serving }] = await Promise.all([operator.status(), operator.list({ limit: 1 })]);
    return serving && !draining?.aborted;
  };
  app.get("/healthz", (c) => c.json({ ok: true }));
  app.get("/readyz", async (c) =>
    (await isReady().catch(() => false)) ? c.json({ ok: true }) : refuse("not_ready", "The host is not taking work."),
  );

  // Everything below needs the token, even a path with no route.
  app.use((c, next) => {
    c.env.outgoing.setHeaders(commonHeaders);
    return next();
  });
  app.use(checkSite(config), checkToken(credentials));

  const answer = operations(config, board);
  for (const route of api) app.on(route.method, route.path, ({ req, env }) => answer(route, req, env.incoming));

  app.route("/v1", eventRoutes(parts));
  app.route("/v1", serviceRoutes(api));
  app.get("/v1/overview", async (c) => c.json(await board.overview()));
  app.post("/v1/session", (c) => {
    const session = credentials.signIn(bearerOf(c));
    return session ? c.json(session) : refuse("unauthorized", "That link has been used.");
  });
  app.post("/v1/sign-out", async (c) =>
    (await credentials.signOut(bearerOf(c)))
      ? c.json({ ok: true })
      : refuse("input_invalid", "Send the session to end as the bearer. To end every session, change the token."),
  );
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

/** Other plugins in this process rely on the real Request and Response. */
export const listenerFor = (parts: Parts): RequestListener =>
  getRequestListener(createApp(parts).fetch, { overrideGlobalObjects: false });
