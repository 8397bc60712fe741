import { eventually, makeHome } from "@docket-agent/test-kit/home";
import { expect, test } from "vitest";
import { room, startHomeserver } from "./support/homeserver.js";

test("each message is answered once and in order, through a restart, a gap and a refused cursor", async () => {
  const matrix = await startHomeserver();
  const home = await makeHome();
  const rooms = { [room]: { people: ["@a:x"], task: { workspace: home.workspace } } };
  const config = { homeserver: matrix.url, token: "made-up-token", rooms };
  home.configure({ plugins: { "gateway-http": { enabled: false }, "channel-matrix": config } });
  const caughtUp = () => eventually(() => expect(matrix.syncs.at(-1)).toBe(matrix.now()));
  async function serve() {
    matrix.syncs.length = 0;
    const host = await home.open();
    await host.serve();
    return host;
  }
  // An unknown command needs no model, and its answer names it.
  const answers = () => matrix.posts.map(({ body }) => /!(\w+)/.exec(body)[1]);
  const answered = async (...names) => {
    await eventually(() => expect(answers()).toEqual(names));
    await caughtUp();
  };

  matrix.say("@a:x", "docket: !history");
  const first = await serve();
  await caughtUp();
  matrix.say("@stranger:x", "docket: !stranger");
  matrix.say("@a:x", "docket: !one");
  await answered("one");
  await first.end();

  matrix.say("@a:x", "!two", matrix.posts[0].event_id);
  for (const name of ["three", "four", "five", "six"]) matrix.say("@a:x", `docket: !${name}`);
  const second = await serve();
  const all = ["one", "two", "three", "four", "five", "six"];
  await answered(...all);
  expect(matrix.syncs[0]).toMatch(/^a\d/);
  await second.end();

  matrix.epoch = "b";
  await serve();
  await caughtUp();
  const root = matrix.say("@a:x", "docket: !seven");
  await answered(...all, "seven");
  matrix.say("@a:x", "docket: !eight", root);
  await answered(...all, "seven", "eight");
  expect(matrix.posts.map(({ thread }) => thread)).toEqual([...Array(7), root]);
});
