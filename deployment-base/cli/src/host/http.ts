import { StringDecoder } from "node:string_decoder";
import type { HttpClient, HttpHead, HttpRequest, HttpResponse } from "@docket-agent/core";
import { codedError } from "@docket-agent/core/errors";
import type { Connect } from "@docket-agent/core/host";
import type { Dispatcher } from "undici";

const defaultMaxBytes = 64 * 1024 * 1024;
/** Each request has one deadline of its own. undici's 300 s would cut off a slow local model. */
const noTimeouts = { headersTimeout: 0, bodyTimeout: 0 };

/** Sends through the proxies that the environment names, if any. */
export const connectThrough =
  (env: NodeJS.ProcessEnv): Connect =>
  (statusError) => {
    let agent: Promise<Dispatcher> | undefined;
    const later = batched();
    return {
      async send(request) {
        agent ??= loadAgent(env);
        return exchange(await agent, request, statusError, later);
      },
      close: async () => (await agent?.catch(() => {}))?.destroy(),
    };
  };

type Later = (work: () => void) => void;

/**
 * Runs all that is given to it in one turn of the event loop together, in order. A busy host then takes each stage
 * for many replies in a row, which is much faster than taking each reply through all the stages.
 */
function batched(): Later {
  const due: (() => void)[] = [];
  const runAll = () => {
    for (const work of due.splice(0)) work();
  };
  return (work) => {
    if (due.push(work) === 1) setImmediate(runAll);
  };
}

/** Most commands send nothing, so undici is imported at the first request. */
async function loadAgent(env: NodeJS.ProcessEnv): Promise<Dispatcher> {
  const [httpProxy, httpsProxy] = [proxyUrl(env, "HTTP_PROXY"), proxyUrl(env, "HTTPS_PROXY")];
  const { Agent, EnvHttpProxyAgent } = await import("undici");
  if (!httpProxy && !httpsProxy) return new Agent();
  return new EnvHttpProxyAgent({
    httpProxy,
    httpsProxy,
    noProxy: env.no_proxy || env.NO_PROXY || "",
    // Plain HTTP is handed to the proxy as a request: many proxies allow a tunnel only to port 443.
    proxyTunnel: false,
  });
}

/** Reads a proxy variable as curl does, where `host:port` means an HTTP proxy. */
function proxyUrl(env: NodeJS.ProcessEnv, name: string): string {
  const given = (env[name.toLowerCase()] || env[name] || "").trim();
  const url = given === "" || given.includes("://") ? given : `http://${given}`;
  if (url === "" || URL.canParse(url)) return url;
  throw codedError("http_network", `${name} is not a proxy's address. Write it as http://host:port, or unset it.`);
}

function exchange(
  agent: Dispatcher,
  request: HttpRequest,
  statusError: HttpClient["statusError"],
  later: Later,
): Promise<HttpResponse> {
  const { body, signal, timeoutMs, stallMs, maxBytes = defaultMaxBytes } = request;
  return new Promise((resolve, reject) => {
    const { origin, pathname, search } = new URL(request.url);
    const decoder = new StringDecoder("utf8");
    let controller: Dispatcher.DispatchController | undefined;
    let failure: Error | undefined;
    let head: HttpHead = { status: 0, headers: {} };
    let text = "";
    let bytes = 0;
    let stall: NodeJS.Timeout | undefined;
    let take: (piece: string) => unknown = (piece) => {
      text += piece;
    };

    const settle = () => {
      clearTimeout(timer);
      clearTimeout(stall);
      signal?.removeEventListener("abort", onAbort);
    };
    const fail = (error: Error) => {
      if (failure) return;
      failure = error;
      settle();
      reject(error);
      controller?.abort(error);
    };
    const guarded = (work: () => void) =>
      later(() => {
        try {
          if (!failure) work();
        } catch (error) {
          fail(error as Error);
        }
      });
    const onStall = (seconds: number) =>
      fail(codedError("call_timeout", `The reply from ${origin} stalled for ${seconds} s.`, { transient: true }));
    const onPiece = (piece: string) => {
      clearTimeout(stall);
      if (take(piece) === true && stallMs) stall = setTimeout(onStall, stallMs, stallMs / 1000);
    };
    const onAbort = () => fail(codedError("call_aborted", "The request was stopped."));
    const timer = setTimeout(() => {
      fail(codedError("call_timeout", `${origin} gave no whole reply in ${timeoutMs / 1000} s.`, { transient: true }));
    }, timeoutMs);
    if (signal?.aborted) return onAbort();
    signal?.addEventListener("abort", onAbort);

    const method = request.method ?? (body === undefined ? "GET" : "POST");
    agent.dispatch(
      { origin, path: pathname + search, method, headers: { ...request.headers }, body: body ?? null, ...noTimeouts },
      {
        onRequestStart(started) {
          controller = started;
          if (failure) started.abort(failure);
        },
        onResponseStart: (_, status, headers) =>
          guarded(() => {
            if (status < 200) return;
            head = { status, headers };
            take = request.stream?.(head) ?? take;
          }),
        onResponseData: (_, chunk) =>
          guarded(() => {
            bytes += chunk.length;
            if (bytes <= maxBytes) return onPiece(decoder.write(chunk));
            if (head.status >= 300) throw statusError(head, text);
            throw codedError("reply_malformed", `The reply from ${origin} is past the limit of ${maxBytes} bytes.`);
          }),
        onResponseEnd: () =>
          guarded(() => {
            settle();
            resolve({ status: head.status, headers: head.headers, text });
          }),
        onResponseError: (_, error: NodeJS.ErrnoException) =>
          guarded(() => {
            const what = head.status ? `The reply from ${origin} broke off` : `No reply from ${origin}`;
            throw codedError("http_network", `${what}: ${error.message || error.code}.`, { transient: true });
          }),
      },
    );
  });
}
