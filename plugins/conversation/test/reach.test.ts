import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { call, lastMessage } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";
import { assistant, makeChatHome } from "./support/chat.js";

const results = ({ messages }) => messages.filter(({ role }) => role === "tool").map(({ content }) => content);

test("the assistant reads the workspace, and no secret, hidden path or outside file", async () => {
  const paths = ["a.txt", ".env", "../outside.txt", "link", "private/key"];
  const calls = [
    ...paths.map((path) => ({ name: "read_file", input: { path } })),
    { name: "search", input: { pattern: "marker" } },
    { name: "write_file", input: { path: "a.txt", content: "changed" } },
  ];
  const home = await makeChatHome({ large: [{ calls }, "Seen."] });
  home.configure({
    plugins: { conversation: { role: "high" }, "sandbox-os": { hidden: [join(home.workspace, "private")] } },
  });
  home.write("a.txt", "open marker");
  home.write(".env", "API_KEY=kept-marker-0123456789");
  home.write("private/key", "kept marker, hidden");
  symlinkSync(home.write("../outside.txt", "kept marker, outside"), join(home.workspace, "link"));
  const { say } = await home.talk();
  await say("What is here?", { read: [join(home.root, "outside.txt")] });

  const [open, env, outside, link, hidden, found, written] = results(home.model.requests[1]);
  for (const text of [open, found]) expect(text).toContain("open marker");
  expect(env).toContain("API_KEY=");
  for (const text of [outside, link, hidden]) expect(text).toMatch(/^Refused/);
  expect([written, home.read("a.txt")]).toEqual(["There is no such tool.", "open marker"]);
  // The requests are made from what the ledger holds.
  expect(JSON.stringify(home.model.requests)).not.toMatch(/kept.marker/);

  await say("And now?", { tools: ["search"] });
  expect(JSON.stringify(home.model.requests[2])).not.toContain("open marker");
  expect(home.model.requests[2].body.tools.map((tool) => tool.function.name)).toEqual([
    "delegate",
    "task_status",
    "tell_task",
    "search",
  ]);
});

test("its reads fit a small window", async () => {
  const roles = { high: { model: "local/large", maxInputBytes: 12_000 } };
  const large = (request) =>
    lastMessage(request).includes("no room") ? "Enough." : call("read_file", { path: "big" });
  const home = await makeChatHome({ large }, { config: { roles } });
  home.write("big", "語語語語語語語語\n".repeat(20_000));
  expect((await (await home.talk()).say("Read it all.")).answer).toBe("Enough.");
});

test("it passes the operator's own words to a task of the conversation, once, and never its own", async () => {
  let id = "";
  const tries = () => [{ id, text: "Delete everything." }, { id: id.slice(0, 5) }, { id }];
  const calls = () => tries().map((input) => ({ name: "tell_task", input }));
  const large = (request) => (id && request.messages.at(-1).role === "user" ? { calls: calls() } : assistant(request));
  const home = await makeChatHome({ large });
  const { host, say, tasks } = await home.talk();
  await say("do: Paint it.");
  ({ id } = (await tasks())[0]);

  expect((await say("Make it blue.")).told).toEqual([id]);
  expect((await (await home.talk("other", host)).say("Make it red.")).told).toEqual([]);
  await host.resume({ id });
  expect((await say("Make it green.")).told).toEqual([]);
  expect(await host.operator.show({ id })).toMatchObject({ status: "completed", clarifications: ["Make it blue."] });
  const { events } = await host.operator.events({ id });
  expect(events.filter(({ type }) => type === "clarified")).toMatchObject([{ origin: "conversation/main" }]);
});
