import { assistant, needsConsent } from "@docket-agent/test-kit/assistant";
import { makeCluster } from "@docket-agent/test-kit/cluster";
import { eventually } from "@docket-agent/test-kit/home";
import { oneServer, serverTest as test } from "@docket-agent/test-kit/postgres";
import { expect } from "vitest";
import { appToken, botToken, self, startSlack } from "./support/slack.js";

const server = oneServer();

test("two nodes that get the same events act once, log no token, and stop though Slack is silent", async () => {
  const slack = await startSlack(["C0ROOM"]);
  const cluster = await makeCluster(await server(), { large: assistant, worker: needsConsent });
  const rooms = { C0ROOM: { approvers: ["U0APPROVER"], task: { workspace: cluster.workspace } } };
  const channel = { appToken, botToken, apiUrl: slack.url, rooms };
  const plugins = { conversation: { role: "high" }, "gateway-http": { enabled: false }, "channel-slack": channel };
  cluster.configure({ plugins, ledger: cluster.ledger, log: { level: "debug" } });
  const nodes = [await cluster.serve(), await cluster.serve()];
  await eventually(() => expect(slack.connections()).toBe(2));
  const shown = () => slack.posts.map((post) => post.shown).join("\n");

  await slack.say("U0APPROVER", `<@${self}> do: Publish.`);
  const id = await eventually(() => /!approve (\w+-1)/.exec(shown())[1]);
  await slack.say("U0APPROVER", `!approve ${id}`);
  await eventually(() => expect(shown()).toContain("completed: Publish."));
  await eventually(() => expect(shown()).toContain(`Approved ${id}`));
  slack.socket().pause();
  const ended = await Promise.all(nodes.map(({ child, ended }) => child.kill("SIGTERM") && ended));

  expect(ended.map(({ code }) => code)).toEqual([0, 0]);
  expect(JSON.stringify(ended)).not.toContain("made-up");
  expect([cluster.read("effects"), slack.posts.length, cluster.requestsTo("large").length]).toEqual(["ran\n", 5, 2]);
});
