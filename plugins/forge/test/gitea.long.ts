import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { makeCluster } from "@docket-agent/test-kit/cluster";
import { makeHome, type startDocket, writePlugin } from "@docket-agent/test-kit/home";
import { oneServer, serverTest } from "@docket-agent/test-kit/postgres";
import { call, done, lastMessage, silence, stuck } from "@docket-agent/test-kit/script";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { sh } from "./support/git.js";
import { startGitea } from "./support/gitea.js";

vi.setConfig({ testTimeout: 600_000, hookTimeout: 120_000 });
const eventually = (check) => vi.waitFor(check, { timeout: 120_000, interval: 200 });
const postgres = oneServer();

let gitea: Awaited<ReturnType<typeof startGitea>>;
let made = 0;
beforeAll(async () => {
  gitea = await startGitea();
});
afterAll(() => gitea?.stop());

/** It asks for the colour until it is told, and writes the one that it was told last. It is scripted, and no model. */
function painter(request) {
  const colour = JSON.stringify(request.messages.slice(0, 2))
    .match(/(?<=Make it )(blue|green)/g)
    ?.at(-1);
  const told = colour ?? /Make it (blue)/.exec(JSON.stringify(request.messages))?.[1];
  if (!told) return stuck("Which colour, @eve?");
  if (request.messages.at(-1).role === "tool") return done(`It is ${told}. Fixes #1, cc @eve.`);
  return call("shell", { command: `env; echo ${told} > colour.txt` });
}

/** A new repository, in which ann, eve and bot may all write, and a home for its checkout. Only ann is listed. */
async function openShop({ isPrivate = true, make = makeHome, worker = painter } = {}) {
  const { api, origin, tokens, watch } = gitea;
  const name = `shop${++made}`;
  const as = (user, request, body) => api(user, request.replace(" ", ` /repos/ann/${name}`), body);
  await api("ann", "POST /user/repos", { name, auto_init: true, private: isPrivate, default_branch: "main" });
  for (const user of ["eve", "bot"]) await as("ann", `PUT /collaborators/${user}`, { permission: "write" });
  const label = await as("ann", "POST /labels", { name: "docket", color: "#000000" });

  const shop = { url: `${origin}/ann/${name}`, type: "gitea", token: "${FORGE_KEY}", people: ["ann"] };
  const forge = { projects: { shop }, pollEvery: "300ms", timeout: "3s" };
  const config = { plugins: { forge, "gateway-http": { enabled: false } } };
  const home = await make({ worker }, { config, env: { FORGE_KEY: tokens.bot } });
  const projects = { shop: { path: home.workspace, checks: ["test -s colour.txt"] } };
  home.configure({ ...JSON.parse(home.read("../home/docket.yaml")), projects });
  sh(home.workspace, `git clone -q ${gitea.cloneUrl(name)} .; git remote remove origin`);

  let polls = 0;
  const count = async (line) => {
    if (/\/issues\?.*page=1$/.test(line)) polls++;
  };
  Object.assign(watch, { before: async () => {}, after: count });
  const pulls = () => as("ann", "GET /pulls?state=all");
  const onBranch = async (script) => {
    const [{ head }] = await pulls();
    return sh(home.root, `rm -rf seen; git clone -qb ${head.ref} ${gitea.cloneUrl(name)} seen; cd seen; ${script}`);
  };
  const notes = async (number) =>
    (await as("ann", `GET /issues/${number}/comments`)).filter(({ user }) => user.login === "bot");
  const tasks = async () => (await home.docket("list", "--json")).json;
  const open = async (body) => (await as("eve", "POST /issues", { title: "Paint it", body })).number;
  const putLabel = (user, number) => as(user, `POST /issues/${number}/labels`, { labels: [label.id] });
  const review = (user, number, body) =>
    as(user, `POST /pulls/${number}/reviews`, {
      event: "COMMENT",
      comments: [{ path: "colour.txt", new_position: 1, body }],
    });
  async function polled() {
    const before = polls;
    await eventually(() => expect(polls).toBeGreaterThan(before + 2));
  }

  /** A question and its answer, a pull request, a review and a second commit, with a stranger at every turn. */
  async function wholeStory(start) {
    const [strangers, issue] = [await open("Make it green."), await open("Paint the shed.")];
    await putLabel("eve", strangers);
    await as("eve", `POST /issues/${issue}/comments`, { body: "Make it green." });
    await putLabel("ann", issue);
    await start();
    await eventually(async () => expect(await notes(issue)).toHaveLength(1));
    await as("eve", `POST /issues/${issue}/comments`, { body: "Make it green." });
    await as("ann", `POST /issues/${issue}/comments`, { body: "Make it blue." });
    await eventually(async () => expect(await pulls()).toHaveLength(1));
    const [{ number }] = await pulls();
    for (const body of ["Make it green.", "Do."]) await review("eve", number, body);
    await as("eve", `POST /issues/${number}/comments`, { body: "Make it green." });
    await polled();
    expect(await onBranch("cat colour.txt; git rev-list --count HEAD")).toBe("blue\n2");

    await review("ann", number, "Make it green.");
    await eventually(async () => expect(await onBranch("cat colour.txt")).toBe("green"));
    const tip = await onBranch("git rev-parse HEAD");
    await eventually(async () => expect((await pulls())[0].body).toContain(tip));
    await polled();
    expect(await onBranch("git rev-list --count HEAD; git rev-list --count origin/main")).toBe("3\n1");
    const counts = [await pulls(), await tasks(), await notes(issue), await notes(number), await notes(strangers)];
    expect(counts.map(({ length }) => length)).toEqual([1, 1, 1, 0, 0]);
    const { clarifications } = (await home.docket("show", counts[1][0].id, "--json")).json;
    expect(clarifications).toEqual([
      expect.stringMatching(/^ann .*\nMake it blue.$/),
      expect.stringMatching(/^ann .*\nMake it green.$/),
    ]);
    return { strangers, issue, number };
  }
  return { ...home, as, label, count, notes, tasks, pulls, open, putLabel, polled, wholeStory };
}

test("label, question, pull request, review comment and second commit; a stranger does nothing", async () => {
  const shop = await openShop();
  let serving: ReturnType<typeof startDocket>;
  const { strangers, issue, number } = await shop.wholeStory(() => {
    serving = shop.start("serve");
  });

  // The worker's report said "Fixes #1, cc @eve". Gitea notes on an issue's timeline whatever refers to it.
  const timeline = await shop.as("ann", `GET /issues/${strangers}/timeline`);
  expect(timeline.map(({ type }) => type)).toEqual(["label"]);
  expect(await shop.as("ann", "GET /issues?mentioned_by=eve")).toEqual([]);
  await eventually(() => shop.as("ann", `POST /pulls/${number}/merge`, { Do: "squash", MergeMessageField: "" }));
  const stateOf = async (each) => (await shop.as("ann", `GET /issues/${each}`)).state;
  await eventually(async () => expect([await stateOf(issue), await stateOf(strangers)]).toEqual(["closed", "open"]));
  await eventually(async () => expect((await shop.docket("forge", "--json")).json.tasks).toEqual([]));

  const environments = shop.model.requests.map(lastMessage).filter((text) => text.includes("PATH="));
  expect(environments).not.toEqual([]);
  expect(environments.join()).not.toContain("FORGE");
  expect(JSON.stringify([shop.model.requests, serving.output])).not.toContain(gitea.tokens.bot);
  expect(sh(shop.root, `grep -rl ${gitea.tokens.bot} . || true`)).toBe("");
});

test("the same with kill -9 at each stage", async () => {
  const stages = [
    ["after", /GET .*\/issues\/2\/timeline/],
    ["worker", "the first turn"],
    ["before", /POST .*\/issues\/2\/comments/],
    ["after", /POST .*\/issues\/2\/comments/],
    ["worker", "after the answer"],
    ["before", /POST .*git-receive-pack/],
    ["after", /POST .*git-receive-pack/],
    ["before", /POST .*\/pulls$/],
    ["after", /POST .*\/pulls$/],
    ["worker", "in the follow-up"],
    ["before", /POST .*git-receive-pack/],
    ["after", /POST .*git-receive-pack/],
    ["before", /PATCH .*\/pulls\/3/],
    ["after", /PATCH .*\/pulls\/3/],
  ];
  let serving: ReturnType<typeof startDocket>;
  const killAt = (when) => async (line) => {
    const [stage, pattern] = stages[0] ?? [];
    if (stage !== when || (when !== "worker" && !pattern.test(line))) return false;
    stages.shift();
    serving.child.kill("SIGKILL");
    await serving.ended;
    return true;
  };
  const shop = await openShop({
    worker: async (request) => ((await killAt("worker")("")) ? silence : painter(request)),
  });
  // The host also dies just after it has saved the task, the answer and the follow-up, before the plugin has noted each.
  const marker = join(shop.root, "died-");
  const killer = writePlugin(
    "killer",
    { hooks: ["taskChanged"] },
    `const { existsSync, writeFileSync } = await import("node:fs");
    host.hooks.taskChanged.tap("killer", ({ clarifications }) => {
      const file = ${JSON.stringify(marker)} + clarifications.length;
      if (existsSync(file)) return;
      writeFileSync(file, "");
      process.kill(process.pid, "SIGKILL");
    });`,
  );
  let [deaths, isOver] = [0, false];
  onTestFinished(() => {
    isOver = true;
  });
  const serve = () => {
    serving = shop.start("serve", "--plugin", killer);
    serving.ended.then(({ signal }) => signal === "SIGKILL" && !isOver && ++deaths && serve());
  };
  gitea.watch.before = killAt("before");
  gitea.watch.after = async (line) => (await shop.count(line)) ?? killAt("after")(line);

  await shop.wholeStory(serve);
  expect([stages, [0, 1, 2].map((count) => existsSync(marker + count)), deaths]).toEqual([[], [true, true, true], 17]);
});

serverTest("the same on three nodes", async () => {
  const server = await postgres();
  const allow = ["blue", "green"].map((colour) => `env; echo ${colour} > colour.txt`);
  const shop = await openShop({ make: (parts, options) => makeCluster(server, parts, options) });
  const written = JSON.parse(shop.read("../home/docket.yaml"));
  shop.configure({
    ...written,
    projects: { shop: { ...written.projects.shop, allow: [...allow, "test -s colour.txt"] } },
  });
  await shop.wholeStory(() => Promise.all([shop.serving(), shop.serving(), shop.serving()]));
});

test("a task starts from the forge's base, and a reply that a stranger has edited is not taken", async () => {
  const shop = await openShop();
  const { commit } = await shop.as("ann", "POST /contents/newer.txt", { content: btoa("newer") });
  const issue = await shop.open("Paint the shed.");
  await shop.putLabel("ann", issue);
  const serve = async () => expect((await shop.docket("serve", "--until-idle")).code).toBe(0);
  await serve();
  const reply = () => shop.as("ann", `POST /issues/${issue}/comments`, { body: "Make it blue." });
  const { id, created_at } = await reply();
  await eventually(() => expect(Date.now()).toBeGreaterThan(Date.parse(created_at) + 1000));
  await shop.as("eve", `PATCH /issues/comments/${id}`, { body: "Make it green." });
  await serve();
  expect((await shop.notes(issue)).at(-1).body).toContain("somebody else may have edited it");
  await reply();
  await serve();
  expect((await shop.pulls()).map(({ merge_base }) => merge_base)).toEqual([commit.sha]);
  expect(JSON.stringify(shop.model.requests)).not.toContain("green");
});

test.each(["open", "closed"])("a restored ledger opens no second pull request beside one that is %s", async (state) => {
  const shop = await openShop();
  const succeeds = async (...args) => expect((await shop.docket(...args)).code).toBe(0);
  const backup = join(shop.root, "backup");
  await succeeds("backup", backup);
  const issue = await shop.open("Make it blue.");
  await shop.putLabel("ann", issue);
  await succeeds("serve", "--until-idle");
  const [{ number }] = await shop.pulls();
  await shop.as("ann", `PATCH /pulls/${number}`, { state });
  rmSync(shop.home, { recursive: true });
  await succeeds("restore", backup);

  await succeeds("serve", "--until-idle");
  expect([(await shop.pulls()).length, await shop.tasks()]).toEqual([1, []]);
  expect(await shop.notes(issue)).toMatchObject([{ body: expect.stringContaining(`already opened #${number}`) }]);
});

test.each([
  ["public", false, "It was edited after it was labelled"],
  ["private", true, "It changed after it was labelled"],
])(
  "in a %s repository, an edit after the label is not taken, though a comment follows it",
  async (_, isPrivate, why) => {
    const shop = await openShop({ isPrivate });
    const [edited, discussed] = [await shop.open("Make it blue."), await shop.open("Make it blue.")];
    for (const issue of [edited, discussed]) await shop.putLabel("ann", issue);
    // Gitea's times are in whole seconds.
    const labelledAt = Date.now();
    await eventually(() => expect(Date.now()).toBeGreaterThan(labelledAt + 1000));
    await shop.as("eve", `PATCH /issues/${edited}`, { body: "Make it green." });
    for (const issue of [edited, discussed])
      await shop.as("eve", `POST /issues/${issue}/comments`, { body: "Thanks." });

    expect((await shop.docket("serve", "--until-idle")).code).toBe(0);
    expect((await shop.notes(edited)).map(({ body }) => body)).toEqual([expect.stringContaining(why)]);
    // Only in a public one can a comment be told from an edit.
    expect((await shop.pulls()).map(({ body }) => body.split("\n")[0])).toEqual(
      isPrivate ? [] : [`Closes #${discussed}`],
    );
    expect(JSON.stringify(shop.model.requests)).not.toContain("green");
  },
);
