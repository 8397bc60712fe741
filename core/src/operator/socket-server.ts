import { once } from "node:events";
import { chmodSync, mkdirSync, rmSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import { dirname } from "node:path";
import { json } from "node:stream/consumers";
import { codedError, commandCodes, failureOf, isCommandCode } from "../contract/errors.js";
import type { Operator } from "../contract/operator.js";
import { connect } from "./client.js";
import { type Operation, routes } from "./routes.js";
import { isOurs, socketPath } from "./socket-path.js";

const maxBodyBytes = 256 * 1024 * 1024;

const matchers = Object.entries(routes).map(([name, [method, path]]) => ({
  name: name as Operation,
  method,
  pattern: new RegExp(`^${path.replace(":id", "(?<id>[^/]*)")}$`),
}));

async function answer(operator: Operator, request: IncomingMessage): Promise<unknown> {
  const [path = "", query] = (request.url ?? "").split("?");
  const route = matchers.find(({ method, pattern }) => method === request.method && pattern.test(path));
  if (!route) throw codedError("usage", `The running host has no route ${request.method} ${path}. Restart it.`);
  if (Number(request.headers["content-length"]) > maxBodyBytes) {
    throw codedError("input_invalid", `The request is past the limit of ${maxBodyBytes} bytes.`);
  }
  const input = route.method === "GET" ? Object.fromEntries(new URLSearchParams(query)) : await json(request);
  const id = route.pattern.exec(path)?.groups?.id;
  const operation = operator[route.name] as (input: unknown) => Promise<unknown>;
  return operation(id === undefined ? input : { ...(input as object), id: decodeURIComponent(id) });
}

/**
 * Serves the operator API on the home's private socket, and returns the function that stops it. The caller holds
 * the ledger, so a socket file that is already there is a dead host's.
 */
export async function listen(home: string, operator: Operator): Promise<() => Promise<void>> {
  const socket = socketPath(home);
  mkdirSync(dirname(socket), { recursive: true, mode: 0o700 });
  if (!isOurs(socket)) throw new Error(`${dirname(socket)} is not a folder of this user's.`);
  chmodSync(dirname(socket), 0o700);
  rmSync(socket, { force: true });

  const server = createServer((request, response) => {
    const send = (status: number, value: unknown) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    answer(operator, request).then(
      (value) => send(200, value),
      (thrown) => {
        const { code, message } = failureOf(thrown);
        const isCallersFault = isCommandCode(code) && commandCodes[code].exit === 2;
        send(code === "task_not_found" ? 404 : isCallersFault ? 400 : 500, { error: { code, message } });
      },
    );
  });
  await once(server.listen(socket), "listening");

  return async () => {
    const closed = once(server.close(), "close");
    // Orders under way get a moment to be answered.
    const cutOff = setTimeout(() => server.closeAllConnections(), 5000);
    await closed;
    clearTimeout(cutOff);
  };
}

/** Where hosts share a ledger, no lock says whose the socket is. This one takes it whenever nobody answers there. */
export async function listenInTurn(home: string, operator: Operator): Promise<() => Promise<void>> {
  let stop: (() => Promise<void>) | undefined;
  const look = async () => {
    if (await connect(home)) return;
    await stop?.();
    stop = undefined;
    stop = await listen(home, operator);
  };
  await look();
  let looking: Promise<void> | undefined;
  const timer = setInterval(() => {
    looking ??= look()
      .catch(() => {})
      .then(() => (looking = undefined));
  }, 1000).unref();
  return async () => {
    clearInterval(timer);
    await looking;
    await stop?.();
  };
}
