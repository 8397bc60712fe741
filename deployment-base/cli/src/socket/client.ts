import { setMaxListeners } from "node:events";
import { existsSync } from "node:fs";
import { Agent, type RequestOptions, request } from "node:http";
import { text } from "node:stream/consumers";
import type { Operator } from "@docket-agent/core";
import { codedError } from "@docket-agent/core/errors";
import { isOurs, socketPath } from "./path.js";
import { type Operation, routes } from "./routes.js";

/** This loads no library, so that a command answers quickly while a host is running. */

export interface RunningHost {
  readonly operator: Operator;
  readonly serving: boolean;
  /** Ends its connections, and any call that is still waiting for its answer. */
  disconnect(): void;
}

/**
 * The running host of a home, if one answers. A call fails with `host_gone` when it no longer does,
 * marked `transient` if it is safe to make again.
 */
export async function connect(home: string): Promise<RunningHost | undefined> {
  if (!existsSync(home)) return undefined;
  const socket = socketPath(home);
  if (!existsSync(socket) || !isOurs(socket)) return undefined;
  const calls = new AbortController();
  setMaxListeners(0, calls.signal);
  const way = { socketPath: socket, signal: calls.signal, agent: new Agent({ keepAlive: true }) };
  const operations = Object.keys(routes).map((name) => [name, (input = {}) => call(way, name as Operation, input)]);
  const operator = Object.fromEntries(operations) as Operator;
  const disconnect = () => {
    calls.abort();
    way.agent.destroy();
  };
  const status = await operator.status().catch(() => undefined);
  return status && { operator, serving: status.serving, disconnect };
}

/** A host that accepts a connection and says nothing for this long is stopped or stuck. */
const silenceMs = { status: 5000, other: 600_000 };

/** Orders that do no harm when given twice. `submit` is one as long as it names its `attempt`. */
const repeatable: readonly Operation[] = ["submit", "cancel", "attend", "compact"];

async function call(way: RequestOptions, name: Operation, input: Record<string, unknown>) {
  const [method, route] = routes[name];
  const { id, ...rest } = input;
  const given = Object.entries(rest).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]]));
  const query = method === "GET" ? `?${new URLSearchParams(given as [string, string][])}` : "";
  const path = route.replace(":id", encodeURIComponent(String(id))) + query;
  const timeout = name === "status" ? silenceMs.status : silenceMs.other;
  // An order gets a new connection: only a failure to connect shows that it was not given.
  const agent = method === "GET" && way.agent;
  const { status, body } = await new Promise<{ status: number | undefined; body: string }>((resolve, reject) => {
    const sent = request({ method, path, timeout, ...way, agent }, (response) => {
      text(response).then((body) => resolve({ status: response.statusCode, body }), reject);
    });
    sent.on("timeout", () => sent.destroy(new Error("no answer"))).on("error", reject);
    sent.end(method === "POST" ? JSON.stringify(rest) : undefined);
  }).catch((error: NodeJS.ErrnoException) => {
    const transient = method === "GET" || repeatable.includes(name) || error.syscall === "connect";
    const doubt = transient ? "" : ` The order may or may not have been saved. See: docket logs ${id}`;
    const message = `The running host went away before it answered (${error.message}).${doubt}`;
    throw codedError("host_gone", message, { transient });
  });
  const value = JSON.parse(body);
  if (status !== 200) throw codedError(value.error.code, value.error.message);
  return value;
}
