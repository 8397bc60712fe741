import { existsSync } from "node:fs";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { codedError } from "../contract/errors.js";
import type { Operator } from "../contract/operator.js";
import { type Operation, routes } from "./routes.js";
import { isOurs, socketPath } from "./socket-path.js";

/** This entry point loads no library, so that a command answers quickly while a host is running. */

export { codedError, commandCodes, failureOf, isCommandCode, reasonCodes } from "../contract/errors.js";

export interface RunningHost {
  readonly operator: Operator;
  readonly serving: boolean;
  /** Ends any call that is still waiting for its answer. */
  disconnect(): void;
}

/**
 * The running host of a home, if one answers. A call fails with `host_gone` when it no longer does,
 * marked `transient` if it is safe to make again.
 */
export async function connect(home: string): Promise<RunningHost | undefined> {
  if (!existsSync(home)) return undefined;
  const socket = socketPath(home);
  if (!isOurs(socket)) return undefined;
  const calls = new AbortController();
  const operations = Object.keys(routes).map((name) => [
    name,
    (input = {}) => call(socket, name as Operation, input, calls.signal),
  ]);
  const operator = Object.fromEntries(operations) as Operator;
  const status = await operator.status().catch(() => undefined);
  return status && { operator, serving: status.serving, disconnect: () => calls.abort() };
}

/** A host that accepts a connection and says nothing for this long is stopped or stuck. */
const silenceMs = { status: 5000, other: 600_000 };

/** Orders that do no harm when given twice. `submit` is one as long as it names its `attempt`. */
const repeatable: readonly Operation[] = ["submit", "cancel", "attend", "compact"];

async function call(socketPath: string, name: Operation, input: Record<string, unknown>, signal: AbortSignal) {
  const [method, route] = routes[name];
  const { id, ...rest } = input;
  const given = Object.entries(rest).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]]));
  const query = method === "GET" ? `?${new URLSearchParams(given as [string, string][])}` : "";
  const path = route.replace(":id", encodeURIComponent(String(id))) + query;
  const timeout = name === "status" ? silenceMs.status : silenceMs.other;
  const { status, body } = await new Promise<{ status: number | undefined; body: string }>((resolve, reject) => {
    const sent = request({ socketPath, method, path, signal, timeout, agent: false }, (response) => {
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
