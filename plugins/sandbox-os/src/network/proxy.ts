import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo, ListenOptions } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { isGranted, isLoopback, parseAddress, portOf } from "./grants.js";

const maxNoted = 100;
const ignore = () => {};
/** Most tasks reach no host, and it loads TLS. */
const upstream = () => import("./upstream.js");

/** The HTTP proxy of one scope. It lets the granted hosts through, and notes which others were asked for. */
export class ScopeProxy {
  /** When it last let a request through, other than to a host that only serves downloads. */
  admittedAt = 0;
  /** If it throws, the request is not let through. */
  beforeAdmitting = ignore;
  /** Those of each running command. Commands of one scope can reach each other, so they are not told apart. */
  readonly #held = new Set<{ readonly grants: readonly string[]; readonly forDownloads: readonly string[] }>();
  /** Each host that was refused, as the grant that would open it, with the time. */
  readonly #refused = new Map<string, number>();
  readonly #open = new Set<Duplex>();
  readonly #server = createServer({ requestTimeout: 0 });
  readonly #password: string | undefined;

  constructor(password?: string) {
    this.#password = password;
    this.#server.on("request", (request, response) => this.#forward(request, response).catch(() => response.destroy()));
    this.#server.on("connect", (request, client, head) => this.#tunnel(request, client, head));
    this.#server.on("connection", (socket) => {
      this.#open.add(socket.unref().on("error", ignore));
      socket.once("close", () => this.#open.delete(socket));
    });
  }

  /** Gives the port, if it listens on one. */
  async listen(address: ListenOptions): Promise<number> {
    await once(this.#server.listen(address).unref(), "listening");
    return (this.#server.address() as AddressInfo).port;
  }

  close(): void {
    this.#server.close();
    for (const socket of this.#open) socket.destroy();
  }

  /** Lets these hosts through until the returned function is called. */
  allow(grants: readonly string[], forDownloads: readonly string[] = []): () => void {
    const held = { grants, forDownloads };
    this.#held.add(held);
    return () => this.#held.delete(held);
  }

  get grants(): string[] {
    return [...this.#held].flatMap(({ grants }) => grants);
  }

  /** `time` is from `performance.now()`. */
  refusedSince(time: number): string[] {
    return [...this.#refused].flatMap(([grant, at]) => (at >= time ? grant : []));
  }

  #admit({ headers }: IncomingMessage, target: string): URL | { status: number; why: string } {
    const signIn = `Basic ${Buffer.from(`docket:${this.#password}`).toString("base64")}`;
    if (this.#password && headers["proxy-authorization"] !== signIn) return { status: 407, why: "No password." };
    const url = URL.parse(target);
    if (!url || !/^([\w.-]{1,253}|\[[\da-f:]+\])$/.test(url.hostname)) return { status: 400, why: "No such address." };
    const [{ host }, port] = [parseAddress(url.hostname), portOf(url)];
    if (isGranted(this.grants, { host, port })) {
      if ([...this.#held].every(({ forDownloads }) => isGranted(forDownloads, { host, port }))) return url;
      try {
        this.beforeAdmitting();
      } catch (error) {
        return { status: 503, why: (error as Error).message };
      }
      this.admittedAt = Date.now();
      return url;
    }
    const grant = [80, 443].includes(port) && !isLoopback(host) ? host : `${host}:${port}`;
    this.#refused.delete(grant);
    this.#refused.set(grant, performance.now());
    for (const old of [...this.#refused.keys()].slice(0, -maxNoted)) this.#refused.delete(old);
    return { status: 403, why: `The sandbox has no grant for ${grant}.` };
  }

  async #forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = this.#admit(request, request.url?.startsWith("http://") ? request.url : "");
    if ("why" in url) return void response.writeHead(url.status, { "proxy-authenticate": "Basic" }).end(url.why);
    const passed = Object.entries(request.headers).filter(([name]) => !/^(proxy-.*|connection)$/.test(name));
    const headers = { ...Object.fromEntries(passed), host: url.host };
    const onward = (await upstream()).sendOn(url, { method: request.method, headers }, this.grants);
    onward.on("response", (answer) => {
      // Node reads answers that it refuses to write, such as one with status 0.
      try {
        pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.rawHeaders), ignore);
      } catch {
        response.destroy();
      }
    });
    onward.on("error", ({ message }) =>
      response.headersSent ? response.destroy() : response.writeHead(502).end(message),
    );
    response.on("close", () => onward.destroy());
    request.pipe(onward);
  }

  #tunnel(request: IncomingMessage, client: Duplex, head: Buffer): undefined {
    const refuse = (status: number, why: string) =>
      void client.end(`HTTP/1.1 ${status} ${why.replace(/[^ -~]/g, " ")}\r\nProxy-Authenticate: Basic\r\n\r\n`);
    const url = this.#admit(request, `https://${request.url}`);
    if ("why" in url) return refuse(url.status, url.why);
    upstream()
      .then(({ tunnelTo }) => tunnelTo(url, this.grants))
      .then(
        (server) => {
          client.write("HTTP/1.1 200 Connected\r\n\r\n");
          server.write(head);
          pipeline(client, server, ignore);
          pipeline(server, client, ignore);
        },
        ({ message }: Error) => refuse(502, message),
      );
  }
}
