import { startReplayServer } from "@docket-agent/core/testing";
import { eventually, makeHome } from "@docket-agent/test-kit/home";
import { call, done, lastMessage, verdict } from "@docket-agent/test-kit/script";
import { expect, onTestFinished, test } from "vitest";

const down = { status: 503 };
const quota = (status, error) => ({ status, body: JSON.stringify({ error }) });
const plugins = { "gateway-http": { enabled: false }, outages: { probeDelay: "20ms", maxProbeDelay: "200ms" } };
const statusOf = async ({ operator }, task) => (await operator.show(task)).status;

/** A home whose models give `server.fault` while that is set. */
async function homeWith(fault, { worker = () => done(), config = {} } = {}) {
  const server = { fault };
  const parts = { worker: (request) => server.fault ?? worker(request), reviewer: () => server.fault ?? verdict() };
  return { ...(await makeHome(parts, { config: { plugins, ...config } })), server };
}

test.each([
  ["a 503", down],
  ["OpenAI's spent quota", quota(429, { code: "insufficient_quota", message: "You exceeded your current quota." })],
  ["a 402", quota(402, { message: "Insufficient Balance" })],
  [
    "Anthropic's spent credit",
    quota(400, { type: "invalid_request_error", message: "Your credit balance is too low." }),
  ],
])("`run` exits with 3 on %s, and `serve --until-idle` sits out the rest of the outage", async (_, fault) => {
  const home = await homeWith(fault);
  const ran = await home.docket("run", "Do it.", "--json");
  expect([ran.code, ran.json.status, ran.json.reason.code]).toEqual([3, "blocked", "model_unavailable"]);

  const { ended } = home.start("serve", "--until-idle");
  await eventually(() =>
    expect(home.model.requests.map(lastMessage).slice(-2)).toEqual(Array(2).fill("Reply with OK.")),
  );
  const shown = async () => (await home.docket("show", ran.json.id)).stdout;
  await eventually(async () => expect(await shown()).toMatch(/is queued.*Asleep.*HTTP \d+.*goes on by itself once/s));
  home.server.fault = undefined;
  expect((await ended).code).toBe(0);
  expect((await home.docket("show", ran.json.id, "--json")).json.status).toBe("completed");
});

test("a schedule's task outlasts a 503 with one notice, and the schedule then fires again", async () => {
  const receiver = await startReplayServer();
  onTestFinished(receiver.close);
  receiver.serve({});
  const endpoints = { ops: { url: `${receiver.url}/notices`, format: "ntfy", on: ["blocked"] } };
  const home = await homeWith(down, { config: { plugins: { ...plugins, "notify-webhook": { endpoints } } } });
  const host = await home.open();
  await host.serve();
  const order = async (name, more = {}) =>
    (await host.operator.callService({ id: "schedules", name, input: { name: "nightly", ...more } })).result;
  await order("add", { cron: "0 3 1 1 *", timeZone: "UTC", task: { task: "Check.", workspace: home.workspace } });
  const [{ task: id }] = (await order("run")).firings;
  await eventually(() => expect(receiver.received).toHaveLength(1));
  expect((await order("run")).firings).toMatchObject([{ outcome: "skipped", taskStatus: "queued" }]);

  home.server.fault = undefined;
  expect((await host.settled({ id })).status).toBe("completed");
  expect((await order("run")).firings).toMatchObject([{ outcome: "submitted" }]);
  expect(receiver.received.map(({ body }) => JSON.parse(body))).toMatchObject([
    { title: expect.stringContaining("The provider local is down"), message: expect.stringContaining("HTTP 503") },
  ]);
});

test.each(["direct", "best-of", "ladder"])(
  "under %s, work from before an outage and a restart is kept, on the same model",
  async (strategy) => {
    let hasFailed = false;
    const worker = (request) => {
      if (request.turn === 0) return call("write_file", { path: "out.txt", content: "Kept.\n" });
      if (hasFailed) return done();
      hasFailed = true;
      home.server.fault = down;
      return down;
    };
    const home = await homeWith(undefined, { worker });
    const first = await home.open();
    await first.serve();
    const task = await first.submit({ strategy });
    await eventually(async () => expect((await first.operator.show(task)).reason?.wait?.cause).toBe("outage"));
    await first.end();

    const host = await home.open();
    await host.serve();
    expect(await statusOf(host, task)).toBe("queued");
    home.server.fault = undefined;
    expect((await host.settled(task)).status).toBe("completed");
    expect(home.read("out.txt")).toBe("Kept.\n");
    expect(new Set(home.asked().filter((model) => model !== "reviewer")).size).toBe(1);
  },
);
