import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { makeHome } from "@docket-agent/test-kit/home";
import { call, done } from "@docket-agent/test-kit/script";
import { createParser } from "eventsource-parser";
import { onTestFinished } from "vitest";

export { eventually, makeHome, writePlugin } from "@docket-agent/test-kit/home";
export * from "@docket-agent/test-kit/script";

/** With no sandbox every command needs an approval, on any machine. */
export const homeWith = (parts = {}, gateway = {}, config = {}) =>
  makeHome(parts, {
    config: { gates: { sandbox: "none" }, plugins: { "gateway-http": { port: 0, ...gateway } }, ...config },
  });

/** A worker that runs one command, then reports. */
export const running = (command) => (request) =>
  request.messages.at(-1).role === "tool" ? done() : call("shell", { command });

/** Serves a home in this process. Every request goes to the address that this gateway itself gave. */
export async function serve(home, configuredToken?: string, plugins = []) {
  const host = await home.open(...plugins);
  const said = [];
  const draining = new AbortController();
  await host.serve({ say: (line) => said.push(line), draining: draining.signal });
  const { url, link } = (await host.operator.callService({ id: "gateway", name: "link" })).result;
  const token = configuredToken ?? readFileSync(join(home.home, "secrets/gateway-token"), "utf8").trim();

  /** Not `fetch`, which will not send a Host header. An undefined header is left out. */
  const open = (method, path, { body = undefined, headers = {} } = {}) =>
    new Promise((resolve, reject) => {
      const all = Object.entries({ authorization: `Bearer ${token}`, ...headers }).filter(([, value]) => value);
      const sent = request(url, { path, method, headers: Object.fromEntries(all), agent: false }, resolve);
      onTestFinished(() => void sent.destroy());
      sent.on("error", reject).end(body?.constructor === Object ? JSON.stringify(body) : body);
    });

  async function send(method, path, options = {}) {
    const response = await open(method, path, options);
    const body = await text(response);
    const json = body && response.headers["content-type"]?.includes("json") ? JSON.parse(body) : undefined;
    return { status: response.statusCode, headers: response.headers, body, json };
  }

  async function follow(path, lastId = undefined, headers = {}) {
    const response = await open("GET", path, { headers: { "last-event-id": lastId, ...headers } });
    const messages = [];
    const parser = createParser({ onEvent: ({ id, data }) => messages.push({ id, data: JSON.parse(data) }) });
    response.setEncoding("utf8").on("data", parser.feed);
    response.on("error", () => {});
    return { response, messages };
  }

  const get = (path, headers = {}) => send("GET", path, { headers });
  const post = (path, body = undefined, headers = {}) => send("POST", path, { body, headers });
  const submit = (task = {}) => post("/v1/tasks", { task: "Do it.", workspace: home.workspace, ...task });
  return { home, host, said, draining, url, link, token, open, send, get, post, submit, follow };
}

export const startGateway = async (parts = {}, gateway = {}, config = {}) =>
  serve(await homeWith(parts, gateway, config), gateway.token);
