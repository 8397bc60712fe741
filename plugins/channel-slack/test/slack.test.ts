import { spawnSync } from "node:child_process";
import plugin from "@docket-agent/channel-slack";
import { loadPlugin } from "@docket-agent/core/testing";
import { assistant, needsConsent } from "@docket-agent/test-kit/assistant";
import { eventually, makeHome } from "@docket-agent/test-kit/home";
import { done, lastMessage } from "@docket-agent/test-kit/script";
import { openService, openWithContext } from "@docket-agent/test-kit/services";
import { expect, test } from "vitest";
import { appToken, botToken, self, startSlack } from "./support/slack.js";

const [room, closedRoom, member, approver] = ["C0ROOM", "C0CLOSED", "U0MEMBER", "U0APPROVER"];
const at = `<@${self}>`;
const pingEveryMs = 15_000;

async function makeWorkspace(parts = {}) {
  const slack = await startSlack([room]);
  const home = await makeHome({ large: assistant, worker: needsConsent, ...parts });
  const settings = { people: [member], approvers: [approver], task: { workspace: home.workspace } };
  const config = { appToken, botToken, apiUrl: slack.url, rooms: { [room]: settings, [closedRoom]: settings } };
  const plugins = { conversation: { role: "high" }, "gateway-http": { enabled: false } };
  home.configure({ plugins: { ...plugins, "channel-slack": config } });
  const connected = (count) => eventually(() => expect(slack.connections()).toBe(count));
  const posted = (pattern) =>
    eventually(
      () => slack.posts.find(({ shown }) => pattern.test(shown)) ?? Promise.reject(new Error(`No ${pattern}`)),
    );
  async function serve() {
    const before = slack.connections();
    const host = await home.open();
    await host.serve();
    await connected(before + 1);
    return host;
  }
  return { slack, home, config, connected, posted, serve };
}

test("a task is delegated, approved and reported in a thread, across a restart and repeated events", async () => {
  const { slack, home, posted, serve } = await makeWorkspace();
  const thread = { thread_ts: "1.000001" };
  const first = await serve();
  const request = await slack.say(
    member,
    `${at} do: Publish <http://example.com|example.com> &amp; ${botToken}`,
    thread,
  );
  await slack.send(request, 1);
  const asked = await posted(/!approve/);
  const id = /!approve (\w+-1)/.exec(asked.shown)[1];
  expect(asked).toMatchObject({ ...thread, shown: expect.stringContaining("  | echo ran >> effects\n") });
  await posted(/On it/);
  await first.end();

  const second = await serve();
  await slack.send(request, 2);
  await slack.say("U0STRANGER", `!approve ${id}`, thread);
  await slack.say(member, `!approve ${id}`, thread);
  await posted(/U0MEMBER is not an approver/);
  expect((await second.operator.list({})).tasks).toMatchObject([{ status: "waiting" }]);
  await slack.send(await slack.say(approver, `\`!approve ${id}\``, thread), 1);
  expect(await posted(/completed: Publish example.com & \[/)).toMatchObject(thread);
  await posted(/^Approved/);
  await second.end();
  expect([home.read("effects"), slack.posts.length]).toEqual(["ran\n", 6]);
  expect(JSON.stringify([home.model.requests, slack.posts])).not.toMatch(/made-up/);
  const holds = (text) => spawnSync("grep", ["-rqF", text, `${home.home}/ledger`]).status;
  expect([holds("Publish"), holds("made-up")]).toEqual([0, 1]);
});

test("edits, history, bots and other channels start nothing, and a model's text is only text", async () => {
  const { slack, home, posted, serve } = await makeWorkspace();
  await serve();
  const text = `${at} do: This.`;
  await slack.say(member, text, { subtype: "message_changed", message: { user: member, text } });
  await slack.say(member, text, { type: "app_mention", edited: { user: member } });
  await slack.say(member, text, { ts: `${Math.floor(Date.now() / 1000) - 600}.000001` });
  await slack.say(member, text, { bot_id: "B0OTHER" });
  await slack.say(member, text, { channel: "C0OTHER" });
  await slack.say("not an id", text);
  await slack.say(member, "do: Chatter.");
  await slack.say(member, "say: &lt;!channel&gt; &lt;@U0MEMBER&gt;", { thread_ts: "1.1", parent_user_id: self });
  const { ts: _, shown, ...post } = await posted(/channel/);
  expect(shown).toBe("Assistant:\n  <!channel> <@U0MEMBER>");
  expect(post).toEqual({
    channel: room,
    blocks: [
      { type: "rich_text", elements: [{ type: "rich_text_preformatted", elements: [{ type: "text", text: shown }] }] },
    ],
    text: "Docket answered.",
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
  });
  expect(home.model.requests.map(lastMessage)).toEqual([expect.stringContaining("say:")]);
});

test("it waits out a rate limit and an outage, reconnects, and a channel that refuses holds up no other", async () => {
  const { slack, home, config, connected, posted } = await makeWorkspace();
  const { context } = await openWithContext(home);
  const [waits, logged] = [[], []];
  let beat = () => {};
  const sleep = (ms, signal) =>
    new Promise<void>((resolve) => {
      if (ms !== pingEveryMs) return resolve(void waits.push(ms));
      beat = resolve;
      signal.addEventListener("abort", () => resolve());
    });
  const log = { warn: (...said) => logged.push(said), error: (...said) => logged.push(said) };
  // The conversation service keeps real time, so it is told that each wait is already over.
  const callService = (call) => context.operator.callService({ ...call, input: { ...call.input, retryInMs: 0 } });
  const options = { config, log, clock: { now: Date.now, sleep } };
  await (await openService(plugin, { ...context, operator: { callService } }, options)).serve({});
  await connected(1);
  await slack.say(member, "!status", { channel: closedRoom });
  await eventually(() => expect(JSON.stringify(logged)).toContain("not_in_channel"));
  slack.failures.push(
    { status: 429, headers: { "retry-after": "30" }, body: '{"ok":false,"error":"ratelimited"}' },
    { status: 503, body: "<html>" },
    { status: 200, body: '{"ok":false,"error":"internal_error"}' },
  );
  await slack.say(member, "!status");
  await posted(/no unfinished task/);
  expect(waits).toEqual([30_000, 2000, 4000]);

  slack.socket().send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" }));
  await connected(2);
  slack.socket().terminate();
  await connected(3);
  slack.socket().pause();
  await eventually(() => {
    if (!JSON.stringify(logged).includes("gone silent")) throw new Error(`It is still waiting. ${beat()}`);
  });
  await connected(4);
  await slack.say(member, "!help");
  await posted(/!approve ID/);
  expect(JSON.stringify(logged)).not.toContain("made-up");
});

test("it is off without rooms, and a wrong setting is named", async () => {
  expect(await (await loadPlugin(plugin)).services[0].open({})).toEqual({});
  const good = { people: [member], task: { workspace: "/srv" } };
  const load = (rooms, more = {}) => loadPlugin(plugin, { config: { appToken, botToken, rooms, ...more } });
  await expect(load({ "#general": good })).rejects.toThrow("not its name");
  await expect(load({ [room]: { ...good, people: ["@sam"] } })).rejects.toThrow("a member id");
  await expect(load({ [room]: { ...good, people: [] } })).rejects.toThrow("no people and no approvers");
  await expect(load({ [room]: good }, { appToken: botToken })).rejects.toThrow("starts with xapp-");
});

test("a room is told once that its task waits for a model, across a restart, and then gets the result", async () => {
  let isDown = true;
  const { slack, posted, serve } = await makeWorkspace({ worker: () => (isDown ? { status: 503 } : done()) });
  const first = await serve();
  await slack.say(member, `${at} do: Publish.`);
  await posted(/waits for its model: Publish\.\n {2}.*503.*\nIt goes on by itself/s);
  await first.end();

  const { operator } = await serve();
  await slack.say(member, "!status");
  await posted(/queued +Publish\.\n {2}It waits for its model, and goes on by itself/);
  isDown = false;
  await operator.attend({ id: (await operator.list({})).tasks[0].id, waiting: true });
  await posted(/completed: Publish/);
  expect(slack.posts.filter(({ shown }) => shown.includes("waits for its model:"))).toHaveLength(1);
});
