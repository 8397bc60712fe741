// `npm run test:synapse` tests the whole channel, on a real homeserver.
import plugin from "@docket-agent/channel-matrix";
import { loadPlugin } from "@docket-agent/core/testing";
import { eventually, makeHome } from "@docket-agent/test-kit/home";
import { serveRoutes } from "@docket-agent/test-kit/local-server";
import { expect, test } from "vitest";
import { noticeOf, readMessage } from "../dist/events.js";

const self = { id: "@docket:x", names: ["@docket:x", "@docket", "docket"] };
const read = (content, sender = "@a:x") =>
  readMessage({ type: "m.room.message", sender, content: { msgtype: "m.text", ...content } }, self);
const mention = { "m.mentions": { user_ids: [self.id] } };

test.each([
  [{ body: "Docket: go" }, { text: "go", addressed: true }],
  [{ body: "@docket:x go" }, { text: "go", addressed: true }],
  [
    { body: "Docket go", ...mention },
    { text: "go", addressed: true },
  ],
  [{ body: "Docket is slow" }, { text: "Docket is slow", addressed: false }],
  [{ body: "@docket:xyz go" }, { addressed: false }],
  [{ body: "> <@docket:x> a\n> !approve a-1\n\nno", "m.relates_to": { "m.in_reply_to": {} } }, { text: "no" }],
  [{ body: "> Error 7\nfix it", "m.relates_to": { "m.in_reply_to": {} } }, { text: "> Error 7\nfix it" }],
  [{ body: "go", "m.relates_to": { rel_type: "m.thread", event_id: "$root" } }, { thread: "$root" }],
])("%j is read as %j", (content, expected) => expect(read(content)).toMatchObject(expected));

test("an edit, a notice, a malformed event and Docket's own are no messages", () => {
  const edit = { body: "* go", "m.relates_to": { rel_type: "m.replace", event_id: "$a" } };
  const messages = [
    read(edit),
    read({ body: "go", msgtype: "m.notice" }),
    read({ body: 1 }),
    read({ body: "go" }, self.id),
  ];
  expect(messages).toEqual([undefined, undefined, undefined, undefined]);
});

test("a post mentions nobody and holds no markup", () => {
  const notice = noticeOf("@room </code><b>", undefined);
  expect(notice["m.mentions"]).toEqual({});
  expect(notice.formatted_body).toBe('<pre><code class="language-text">@room &lt;/code&gt;&lt;b&gt;</code></pre>');
});

test("an encrypted room is told so, and a room's wrong task settings stop the start", async () => {
  const api = "/_matrix/client/v3";
  const { origin, asked } = await serveRoutes({
    [`${api}/account/whoami`]: { user_id: self.id },
    [`${api}/profile/%40docket%3Ax/displayname`]: {},
    [`${api}/joined_rooms`]: { joined_rooms: ["!r"] },
    [`${api}/rooms/!r/state/m.room.encryption/`]: { algorithm: "m.megolm.v1.aes-sha2" },
  });
  const home = await makeHome();
  async function serve(task) {
    const rooms = { "!r": { people: ["@a:x"], task: { workspace: home.workspace, ...task } } };
    const matrix = { homeserver: origin, token: "made-up-token", rooms };
    home.configure({ plugins: { "gateway-http": { enabled: false }, "channel-matrix": matrix } });
    const host = await home.open();
    await host.serve().catch((thrown) => host.end().then(() => Promise.reject(thrown)));
  }
  await expect(serve({ check: ["true"] })).rejects.toThrow(/matrix room !r are wrong.*check/s);
  await serve({});
  await eventually(() => expect(asked.find(({ method }) => method === "PUT").body.body).toContain("is encrypted"));
});

test("it is off without rooms, and a wrong setting is named", async () => {
  expect(await (await loadPlugin(plugin)).services[0].open({})).toEqual({});
  const good = { people: ["@a:x"], task: { workspace: "/srv" } };
  const load = (rooms) => loadPlugin(plugin, { config: { homeserver: "http://127.0.0.1", rooms } });
  await expect(load({ "#dev:x": good })).rejects.toThrow("not its alias");
  await expect(load({ "!r": { ...good, task: { workspace: "shop" } } })).rejects.toThrow("an absolute path");
  await expect(load({ "!r": good })).rejects.toThrow(/token.*is required/s);
});
