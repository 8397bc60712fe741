import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { makeHome } from "@docket-agent/test-kit/home";
import { openWithContext } from "@docket-agent/test-kit/services";
import { expect, onTestFinished, test, vi } from "vitest";
import { createApp } from "../dist/app.js";
import { eventually, homeWith, running, serve, startGateway } from "./support/gateway.js";

const probes = ["/healthz", "/readyz"];
const anonymous = { authorization: undefined };
const ticketIn = (link) => link.split("/").at(-1);

/** The router's own table, so that a route which nobody documented is walked too. */
async function routeTable() {
  const { context } = await openWithContext(await makeHome());
  const app = createApp({ config: { allowedHosts: [] }, context });
  return app.routes.filter(({ method, path }) => method !== "ALL" && path !== "/*");
}

test("every route but the two probes refuses a missing or wrong token", async () => {
  const { host, send, post, token, link } = await startGateway({ worker: running("touch made") });
  const task = await host.settled(await host.submit());
  const { cookie } = (await post("/v1/session")).json;
  const routes = await routeTable();
  expect(routes.map(({ path }) => path)).toEqual(expect.arrayContaining(["/", "/metrics", "/v1/tasks", ...probes]));

  for (const { method, path } of [...routes, { method: "GET", path: "/no/such/route" }]) {
    const id = path.includes("approvals") ? task.approvals[0].id : task.id;
    const target = path.replace(":id", id).replace(":name", "main.mjs");
    const isPage = path === "/" || path.startsWith("/assets");
    const wrong = [
      anonymous,
      { ...anonymous, accept: "text/html" },
      { authorization: "Bearer" },
      { authorization: `Bearer ${token.slice(0, -1)}` },
      { authorization: `Basic ${token}` },
      { authorization: `Bearer ${cookie.split("=")[1]}` },
      { ...anonymous, cookie: isPage ? `${cookie}0` : cookie },
      ...(path === "/v1/session" ? [] : [{ authorization: `Bearer ${ticketIn(link)}` }]),
    ];
    const answers = await Promise.all(wrong.map((headers) => send(method, `${target}?token=${token}`, { headers })));
    const expected = wrong.map(() => (probes.includes(path) ? 200 : 401));
    expect(
      answers.map(({ status }) => status),
      `${method} ${path}`,
    ).toEqual(expected);
  }
  expect(await host.operator.show(task)).toEqual(task);

  const { paths } = (await send("GET", "/v1/openapi.json")).json;
  const documented = Object.entries(paths).flatMap(([path, item]) =>
    Object.keys(item).map((verb) => `${verb} ${path}`),
  );
  const served = routes
    .filter(({ path }) => path !== "/" && !path.startsWith("/assets"))
    .map(({ method, path }) => `${method.toLowerCase()} ${path.replace(":id", "{id}")}`);
  expect(documented.toSorted()).toEqual(served.toSorted());
});

test("a ticket buys one session, and each expires", async () => {
  const { host, get, post, link } = await startGateway();
  const unused = (await host.operator.callService({ id: "gateway", name: "link" })).result.link;
  const trade = (link) => post("/v1/session", undefined, { authorization: `Bearer ${ticketIn(link)}` });
  const answers = await Promise.all([trade(link), trade(link), trade(link)]);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 401, 401]);
  const { session, cookie } = answers.find(({ status }) => status === 200).json;
  const list = async () => (await get("/v1/tasks", { authorization: `Bearer ${session}` })).status;
  expect((await get("/assets/main.mjs", { ...anonymous, cookie })).status).toBe(200);
  expect((await get("/assets/..%2Fgateway.js", { ...anonymous, cookie })).status).toBe(404);

  const now = vi.spyOn(Date, "now");
  onTestFinished(() => now.mockRestore());
  now.mockReturnValue(Date.now() + 3_601_000);
  expect([(await trade(unused)).status, await list()]).toEqual([401, 200]);
  now.mockReturnValue(Date.now() + 30 * 86_400_000);
  expect(await list()).toBe(401);
});

test("signing out ends that session and its streams, for later hosts too, and no other session", async () => {
  const { home, host, get, post, follow } = await startGateway();
  const [mine, other] = await Promise.all([1, 2].map(async () => (await post("/v1/session")).json));
  const as = ({ session }) => ({ authorization: `Bearer ${session}` });
  const { response, messages } = await follow("/v1/stream", undefined, as(mine));
  expect((await post("/v1/sign-out")).status).toBe(400);
  expect((await post("/v1/sign-out", undefined, as(mine))).status).toBe(200);
  await Promise.all([once(response, "end"), host.submit()]);
  expect(messages).toEqual([]);

  const statuses = async (get) => {
    const asked = [
      get("/", { ...anonymous, cookie: mine.cookie }),
      ...[mine, other].map((each) => get("/v1/tasks", as(each))),
    ];
    return (await Promise.all(asked)).map(({ status }) => status);
  };
  expect(await statuses(get)).toEqual([401, 401, 200]);
  await host.close();
  expect(await statuses((await serve(home)).get)).toEqual([401, 401, 200]);
});

test("a session cannot push its end back, and its streams end with it", async () => {
  const { host, get, post, follow, link } = await startGateway();
  const as = (pass) => ({ authorization: `Bearer ${pass}` });
  const first = (await post("/v1/session", undefined, as(ticketIn(link)))).json;
  const now = vi.spyOn(Date, "now").mockReturnValue(first.expiresAt - 60_000);
  onTestFinished(() => now.mockRestore());
  const again = (await post("/v1/session", undefined, as(first.session))).json;
  expect(again).toEqual(first);
  for (const path of ["/v1/services/gateway", "/v1/%73ervices/gateway"]) {
    expect((await post(path, { name: "link" }, as(first.session))).status, path).toBe(401);
  }
  const { response, messages } = await follow("/v1/stream", undefined, as(first.session));
  expect(response.statusCode).toBe(200);

  now.mockReturnValue(first.expiresAt);
  await Promise.all([once(response, "end"), host.submit()]);
  expect(messages).toEqual([]);
  expect((await get("/v1/tasks", as(again.session))).status).toBe(401);
  expect((await get("/", { ...anonymous, cookie: again.cookie })).status).toBe(401);
  expect((await post("/v1/session")).json.expiresAt).toBe(first.expiresAt + 30 * 86_400_000);
});

test("a foreign Host or Origin is refused, and the probes answer to any", async () => {
  const allowedHosts = ["https://Docket.Example.com:8443/"];
  const { get, url, draining } = await startGateway({}, { allowedHosts, token: "a-configured-token" });
  const codeFor = async (headers) => (await get("/v1/tasks", headers)).json.error?.code;
  for (const host of ["localhost:1", "DOCKET.example.com", "10.1.2.3:8700", "[::1]:8700"]) {
    expect(await codeFor({ host }), host).toBeUndefined();
  }
  for (const host of ["other.example", "localhost.other.example"]) expect(await codeFor({ host })).toBe("host_refused");
  for (const origin of [new URL(url).origin, "https://docket.example.com"]) {
    expect(await codeFor({ origin })).toBeUndefined();
  }
  for (const origin of ["https://other.example", "http://127.0.0.1:1", "null"]) {
    expect(await codeFor({ origin })).toBe("origin_refused");
  }

  const probe = () => Promise.all(probes.map(async (path) => (await get(path, { ...anonymous, host: "pod" })).status));
  expect(await probe()).toEqual([200, 200]);
  draining.abort();
  expect(await probe()).toEqual([200, 503]);
});

test("a generated token is private, lasts, and is masked by a host that serves nothing", async () => {
  const home = await homeWith({ worker: running("cat ../home/secrets/gateway-token") });
  const first = await serve(home);
  expect(first.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(statSync(join(home.home, "secrets/gateway-token")).mode & 0o777).toBe(0o600);
  expect((await first.submit({ task: `Use ${first.token}` })).json.error.message).toMatch(/secret gateway-token/);
  await first.host.close();

  const worker = await home.open();
  const task = await worker.run({ allow: ["cat ../home/secrets/gateway-token"] });
  expect(JSON.stringify(await worker.events(task))).toContain("[docket masked gateway-token]");
  await worker.close();
  const ledger = readdirSync(join(home.home, "ledger"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));
  expect(JSON.stringify([first.said, home.model.requests, ledger])).not.toContain(first.token);
  expect((await serve(home)).token).toBe(first.token);
});

async function occupy(port) {
  const server = createServer();
  onTestFinished(() => void server.close());
  // If something else has the port, it is just as busy.
  await once(server.listen(port, "127.0.0.1"), "listening").catch(() => {});
  return server.address()?.port;
}

test("a busy default port gives way, a busy configured one is an error, and --until-idle needs none", async () => {
  await occupy(8700);
  const { get, said } = await startGateway({}, { port: undefined });
  expect((await get("/v1/status")).json.serving).toBe(true);
  expect(said.join("\n")).toContain("Dashboard: http://127.0.0.1:");

  const home = await homeWith({}, { port: String(await occupy(0)) });
  const host = await home.open();
  await host.serve({ untilIdle: true });
  expect(existsSync(join(home.home, "secrets"))).toBe(false);
  await expect(host.serve()).rejects.toThrow(/in use.*gateway-http\.port/);
});

test.each([
  [{ token: " " }, /token: needs at least 8/],
  [{ host: "0.0.0.0:8700" }, /host: .*no port/],
  [{ port: "http" }, /port: must be a whole number/],
  [{ allowedHosts: ["*"] }, /must be one host name/],
])("the config %j is refused", async (settings, message) => {
  await expect((await homeWith({}, settings)).open()).rejects.toThrow(message);
});

test("docket serve puts no link in a log, and docket dashboard gives one", async () => {
  const home = await homeWith();
  const { child, output, ended } = home.start("serve");
  await eventually(() => expect(output.stderr).toContain("API: "));
  const link = (await home.docket("dashboard")).stdout.trim();
  const headers = { authorization: `Bearer ${ticketIn(link)}` };
  expect((await fetch(new URL("/v1/session", link), { method: "POST", headers })).status).toBe(200);
  expect(output.stderr).toContain(`Dashboard: ${new URL("/", link)}\n`);
  expect(output.stderr).not.toContain("sign-in/");
  child.kill("SIGTERM");
  expect((await ended).code).toBe(0);
  expect(output.stderr).not.toContain(readFileSync(join(home.home, "secrets/gateway-token"), "utf8").trim());
});
