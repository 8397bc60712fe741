import { isUtf8 } from "node:buffer";
import type { IncomingMessage } from "node:http";
import type { ApiRoute } from "@docket-agent/core";
import { jsonIn } from "@docket-agent/kit/json";
import type { HonoRequest } from "hono";
import type { Board } from "./board.js";
import type { Config } from "./config.js";
import { refuse } from "./refusal.js";

/** Undefined past the limit. Hono's own limit cannot read a chunked body unless the global Request is replaced. */
async function bodyOf(incoming: IncomingMessage, maxBytes: number): Promise<Buffer | undefined> {
  if (Number(incoming.headers["content-length"]) > maxBytes) return undefined;
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    if (bytes > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** How many tasks a request would add. A malformed body counts as none, and the route then refuses it. */
function tasksIn({ name }: ApiRoute, body: string): number {
  if (name !== "submit") return name === "submitOne" ? 1 : 0;
  const { tasks } = Object(jsonIn(body.trim()));
  return Array.isArray(tasks) ? tasks.length : 0;
}

/** Answers the operator API's routes, within the gateway's limits. */
export function operations({ maxBodyBytes, maxQueued }: Config, board: Board) {
  /** Tasks whose submission is under way, which the board does not count yet. */
  let arriving = 0;
  return async (route: ApiRoute, request: HonoRequest, incoming: IncomingMessage): Promise<Response> => {
    const bytes = route.method === "POST" ? await bodyOf(incoming, maxBodyBytes) : Buffer.alloc(0);
    if (bytes === undefined) {
      const limit = `The body is past the limit of ${maxBodyBytes} bytes (plugins.gateway-http.maxBodyBytes).`;
      return refuse("body_too_large", `${limit} Nothing was changed.`);
    }
    if (!isUtf8(bytes)) return refuse("input_invalid", "The body is not UTF-8. Save it as that. Nothing was changed.");
    const body = bytes.toString();
    const adds = tasksIn(route, body);
    if (adds > 0 && board.counts.queued + arriving + adds > maxQueued) {
      const limit = `That would take the queue past its limit of ${maxQueued} tasks (plugins.gateway-http.maxQueued).`;
      return refuse("backlog_full", `${limit} Nothing was submitted. Try again later.`);
    }
    arriving += adds;
    const { status, value } = await route.answer({ id: request.param("id"), query: request.query(), body });
    arriving -= adds;
    return Response.json(value, { status });
  };
}
