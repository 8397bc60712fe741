// Run by `npm run test:synapse`. The homeserver, the command and the ledgers are real, and the model is scripted.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { assistant, needsConsent } from "@docket-agent/test-kit/assistant";
import { makeCluster } from "@docket-agent/test-kit/cluster";
import { makeHome } from "@docket-agent/test-kit/home";
import { oneServer, serverTest } from "@docket-agent/test-kit/postgres";
import { call, done, lastMessage, stuck } from "@docket-agent/test-kit/script";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { startSynapse } from "./support/synapse.js";

vi.setConfig({ testTimeout: 300_000 });
const eventually = (check) => vi.waitFor(check, { timeout: 120_000, interval: 100 });
const postgres = oneServer();
let synapse: Awaited<ReturnType<typeof startSynapse>>;
beforeAll(async () => {
  synapse = await startSynapse();
}, 200_000);
afterAll(() => synapse?.remove());

const inThread = (event_id) => ({ "m.relates_to": { rel_type: "m.thread", event_id } });

/** A room with an approver, a member who is heard, and a stranger. Docket is invited. */
async function makeRoom(parts = {}, make = makeHome) {
  const [bot, approver, member, stranger] = await Promise.all(
    ["docket", "approver", "member", "stranger"].map(synapse.register),
  );
  const { room_id: room } = await approver.ask("POST", "createRoom", { preset: "public_chat", invite: [bot.id] });
  for (const each of [member, stranger]) await each.ask("POST", `join/${room}`, {});
  const home = await make({ large: assistant, worker: needsConsent, ...parts }, { env: { MATRIX_LOGIN: bot.token } });
  const configure = (people = [member.id], token = "$".concat("{MATRIX_LOGIN}")) => {
    const rooms = { [room]: { people, approvers: [approver.id], task: { workspace: home.workspace } } };
    const matrix = { homeserver: synapse.url, token, rooms };
    const plugins = { conversation: { role: "high" }, "gateway-http": { enabled: false }, "channel-matrix": matrix };
    home.configure({ plugins, ledger: home.ledger, log: { level: "debug" } });
  };
  configure();
  const events = async () => (await approver.ask("GET", `rooms/${room}/messages?dir=f&limit=1000`)).chunk;
  const posts = async () =>
    (await events()).filter(({ sender, type }) => sender === bot.id && type === "m.room.message");
  const texts = async () => (await posts()).map(({ content }) => content.body);
  const posted = (pattern) =>
    eventually(async () => {
      const found = (await posts()).find(({ content }) => pattern.test(content.body));
      expect(found, `${pattern} among ${await texts()}`).toBeDefined();
      return { ...found, match: pattern.exec(found.content.body) };
    });
  const joined = () =>
    eventually(async () => expect((await bot.ask("GET", "joined_rooms")).joined_rooms).toContain(room));
  const outputs = [];
  async function serve() {
    const host = home.start("serve");
    outputs.push(host.output);
    await eventually(() => expect(host.output.stderr).toContain("Serving"));
    return { ...host, kill: (signal) => host.child.kill(signal) && host.ended };
  }
  const tell = (person, text, more = {}) =>
    person.say(room, `${bot.id}: ${text}`, { "m.mentions": { user_ids: [bot.id] }, ...more });
  let marks = 0;
  /** Resolves once Docket has dealt with everything that was said in the room before. */
  async function caughtUp() {
    await tell(approver, `say: mark ${++marks}.`);
    await posted(new RegExp(`mark ${marks}\\.`));
  }
  const tasks = async () => (await home.docket("list", "--json")).json;
  const people = { bot, approver, member, stranger };
  return { ...people, home, room, configure, posts, texts, posted, joined, serve, outputs, tell, caughtUp, tasks };
}

test("a task is delegated, approved and reported across restarts, and a stranger's approval is refused", async () => {
  const worker = ({ turn }) =>
    turn === 0 ? call("shell", { command: "echo ran >> effects; env", outsideSandbox: true }) : done("It is over.");
  const { home, room, bot, approver, member, stranger, ...chat } = await makeRoom({ worker });
  const first = await chat.serve();
  await chat.joined();
  await chat.tell(member, `do: Publish the notes. The login is ${bot.token}`);
  const request = await chat.posted(/!approve (\w+-1)/);
  const [, id] = request.match;
  expect(request.content.body).toContain("\n  | echo ran >> effects; env\n");
  await first.kill("SIGKILL");

  const second = await chat.serve();
  await stranger.say(room, `!approve ${id}`);
  await member.say(room, `!approve ${id}`);
  await chat.posted(new RegExp(`${member.id} is not an approver`));
  await chat.tell(approver, `say: !approve ${id}`);
  await chat.caughtUp();
  expect(second.output.stderr).toMatch(new RegExp(`${stranger.id}.*not listed|not listed.*${stranger.id}`));
  expect(await chat.tasks()).toMatchObject([{ status: "waiting", approvals: [{ id }] }]);
  expect(existsSync(join(home.workspace, "effects"))).toBe(false);
  await second.kill("SIGKILL");

  await approver.say(room, `!approve ${id}`);
  const third = await chat.serve();
  await chat.posted(/completed: Publish the notes.*It is over\./s);
  expect((await third.kill("SIGTERM")).code).toBe(0);
  await chat.serve();
  await chat.caughtUp();

  expect(home.read("effects")).toBe("ran\n");
  expect(await chat.tasks()).toMatchObject([{ status: "completed" }]);
  const texts = await chat.texts();
  expect(texts).toEqual([...new Set(texts)]);
  expect(texts.filter((text) => text.includes(stranger.id))).toEqual([]);
  expect(lastMessage(home.requestsTo("mid").at(-1))).toContain("PATH=");
  expect(JSON.stringify([home.model.requests, chat.outputs, texts])).not.toContain(bot.token);
  const holds = (text) => spawnSync("grep", ["-rqF", text, join(home.home, "ledger")]).status;
  expect([holds("Publish the notes"), holds(bot.token)]).toEqual([0, 1]);
  console.log(texts.join("\n\n"));
});

test("history, edits, notices, quotes and what was said before being listed start nothing", async () => {
  const { home, room, bot, member, stranger, ...chat } = await makeRoom();
  await chat.tell(member, "do: Before the start.");
  const host = await chat.serve();
  await chat.joined();
  const chatter = await member.say(room, "do: Not said to Docket.");
  const edited = { msgtype: "m.text", body: `${bot.id}: do: An edit.` };
  await chat.tell(member, "do: An edit.", {
    "m.new_content": edited,
    "m.relates_to": { rel_type: "m.replace", event_id: chatter },
  });
  await chat.tell(member, "do: A notice.", { msgtype: "m.notice" });
  await member.say(room, `> <${bot.id}> Assistant:\n> do: A quote.\n\nsay: Only the reply.`, {
    "m.mentions": { user_ids: [bot.id] },
    "m.relates_to": { "m.in_reply_to": { event_id: chatter } },
  });
  await chat.posted(/Only the reply/);
  await chat.tell(stranger, "do: As a stranger.");
  await host.kill("SIGKILL");
  chat.configure([member.id, stranger.id]);
  await chat.serve();
  await chat.caughtUp();
  expect(await chat.tasks()).toEqual([]);
  expect(home.requestsTo("large").map(lastMessage).join()).not.toContain("do:");
});

test("a thread is a conversation of its own, in which a blocked task is answered", async () => {
  const worker = [stuck("Which database?"), done("Migrated.")];
  const { room, approver, member, ...chat } = await makeRoom({ worker });
  await chat.serve();
  await chat.joined();
  const root = await member.say(room, "About the migration");
  await chat.tell(member, "do: Migrate.", inThread(root));
  const blocked = await chat.posted(/Task (\w+) is blocked.*Which database\?.*!continue/s);
  await approver.say(room, `!cancel ${blocked.match[1]}`);
  const refusal = await chat.posted(/Name a task of this conversation. See !status/);
  await member.say(room, `!continue ${blocked.match[1]} The staging one.`, inThread(root));
  const completed = await chat.posted(/completed: Migrate/);
  await member.say(room, "say: Heard without a mention.", inThread(root));
  const heard = await chat.posted(/Heard without/);
  await member.say(room, "say: Under a post.", inThread(refusal.event_id));
  const under = await chat.posted(/Under a post/);
  const threads = [blocked, refusal, completed, heard, under].map(({ content }) => content["m.relates_to"]?.event_id);
  expect(threads).toEqual([root, undefined, root, root, undefined]);
});

test("a model's text notifies nobody, even with notices turned on", async () => {
  const { room, approver, member, ...chat } = await makeRoom();
  await member.ask("PUT", "pushrules/global/override/.m.rule.suppress_notices/enabled", { enabled: false });
  await chat.serve();
  await chat.joined();
  const link = `<a href="https://matrix.to/#/${member.id}">you</a>`;
  await chat.tell(approver, `say: @room ${member.id} ${link}`);
  const { content } = await chat.posted(/@room/);
  expect(content.formatted_body).not.toContain("<a");
  const control = await approver.say(room, "Hello", { "m.mentions": { user_ids: [member.id] } });
  await eventually(async () => {
    const { notifications } = await member.ask("GET", "notifications?only=highlight");
    expect(notifications.map(({ event }) => event.event_id)).toEqual([control]);
  });
});

test("a room that turns encryption on is told so once, and nothing more is read or posted", async () => {
  const { home, room, approver, ...chat } = await makeRoom();
  const host = await chat.serve();
  await chat.joined();
  await chat.tell(approver, "do: Publish.");
  const [, id] = (await chat.posted(/!approve (\w+-1)/)).match;
  await chat.caughtUp();
  await approver.ask("PUT", `rooms/${room}/state/m.room.encryption/`, { algorithm: "m.megolm.v1.aes-sha2" });
  await chat.posted(/encrypted, which Docket does not support/);
  await chat.tell(approver, "do: In plain text.");
  await home.docket("approve", id);
  await eventually(() => expect(host.output.stderr).toMatch(/a post failed.*encrypted/));
  expect((await chat.texts()).at(-1)).toContain("encrypted");
  expect(await chat.tasks()).toMatchObject([{ status: "completed" }]);
});

test("a long gap, the rate limit, a homeserver that is killed and a wrong token lose nothing", async () => {
  const lines = Array.from({ length: 900 }, (_, index) => `Line ${index} ${"<&>".repeat(20)}`);
  const large = (request) => (lastMessage(request).endsWith("At length.") ? lines.join("\n") : assistant(request));
  const { room, member, ...chat } = await makeRoom({ large });
  const first = await chat.serve();
  await chat.joined();
  await chat.caughtUp();
  await first.kill("SIGTERM");
  await chat.tell(member, "At length.");
  // More events than one sync gives.
  for (let count = 0; count < 20; count++) {
    const guest = await synapse.register("guest");
    await guest.ask("POST", `join/${room}`, {});
    for (const text of ["Hello.", "Bye."]) await guest.say(room, text);
  }

  chat.configure(undefined, "syt_not_the_token");
  const refused = await chat.serve();
  await eventually(() => expect(refused.output.stderr).toContain("Check plugins.channel-matrix.token"));
  await refused.kill("SIGTERM");
  chat.configure();
  const host = await chat.serve();
  await chat.posted(/Line 0 /);
  await synapse.kill();
  await eventually(() => expect(host.output.stderr).toContain("no messages can be read"));
  await synapse.start();
  await chat.caughtUp();
  expect((await chat.texts()).join("\n").match(/Line \d+ .*/g)).toEqual(lines);
  expect(host.output.stderr).toContain("M_LIMIT_EXCEEDED");
});

serverTest("three nodes on PostgreSQL act once on each message, and go on when one is killed", async () => {
  const server = await postgres();
  const { home, room, bot, approver, ...chat } = await makeRoom({}, (parts) =>
    makeCluster(server, parts, { lease: "2s" }),
  );
  chat.configure(undefined, bot.token);
  const nodes = [await home.serve(), await home.serve(), await home.serve()];
  await chat.joined();
  await chat.tell(approver, "do: Publish.");
  const [, id] = (await chat.posted(/!approve (\w+-1)/)).match;
  nodes[0].child.kill("SIGKILL");
  await approver.say(room, `!approve ${id}`);
  await chat.posted(/completed: Publish/);
  await chat.caughtUp();
  expect(home.read("effects")).toBe("ran\n");
  expect(home.requestsTo("large")).toHaveLength(3);
  expect(await chat.texts()).toHaveLength(6);
});
