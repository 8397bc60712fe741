import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { codedError } from "../../contract/errors.js";
import type { HttpClient } from "../../contract/http.js";
import type { JudgeContext } from "../../contract/judge.js";
import type { Sample } from "./samples.js";

/** How everything that a judge calls behaves. A number is an HTTP status. */
export type Behaviour = "answers" | "times out" | "hangs" | "drops" | "talks nonsense" | "is cut off" | number;

/** All that a judge can reach: the models, the task's checks and, on loopback, whatever service it calls. */
export interface Outside {
  readonly context: JudgeContext;
  readonly used: ReadonlySet<"ask" | "run" | "http">;
  /** Resolves once the judge has made a call. */
  readonly called: Promise<void>;
  /** The host's real client, with every request sent to the kit's own server. */
  redirect(http: HttpClient): HttpClient;
  close(): void;
}

const nonsense = "<html>Back soon.</html>";

export async function outsideThat(behaviour: Behaviour, sample: Sample, signal: AbortSignal): Promise<Outside> {
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body === undefined || behaviour === "hangs" || behaviour === "times out") return;
    if (behaviour === "drops") return void response.destroy();
    if (typeof behaviour === "number") return void response.writeHead(behaviour).end('{"error":"Refused."}');
    const json = await (async () => JSON.stringify(sample.respond?.(body) ?? {}))().catch(String);
    const sent = behaviour === "talks nonsense" ? nonsense : behaviour === "is cut off" ? json.slice(0, -1) : json;
    response.writeHead(200, { "content-type": "application/json" }).end(sent);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;

  const used = new Set<"ask" | "run" | "http">();
  const calls = new EventTarget();
  const use = (what: "ask" | "run" | "http") => {
    used.add(what);
    calls.dispatchEvent(new Event("call"));
  };
  const untilStopped = async () => {
    if (!signal.aborted) await once(signal, "abort");
    throw codedError("call_aborted", "The call was stopped.");
  };

  const context: JudgeContext = {
    signal,
    async ask() {
      use("ask");
      if (behaviour === "hangs") return untilStopped();
      if (behaviour === "times out") throw codedError("call_timeout", "No answer in time.");
      if (behaviour === "drops") throw codedError("http_network", "The connection broke.");
      if (typeof behaviour === "number") throw codedError("http_status", `HTTP ${behaviour}`, { status: behaviour });
      const finish = behaviour === "is cut off" ? "length" : "stop";
      return { text: behaviour === "talks nonsense" ? nonsense : sample.reply, calls: [], finish };
    },
    async run() {
      use("run");
      if (behaviour === "hangs") return untilStopped();
      const succeeded = behaviour === "answers" && sample.checkPasses;
      const ending = behaviour === "times out" ? "timed out after 1 s" : `exit code ${succeeded ? 0 : 1}`;
      return { succeeded, ending, output: "" };
    },
  };

  return {
    context,
    used,
    called: once(calls, "call").then(() => {}),
    redirect: (http) => ({
      ...http,
      send(request) {
        use("http");
        return http.send({ ...request, url, timeoutMs: behaviour === "times out" ? 20 : request.timeoutMs });
      },
    }),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
