import { spawnSync } from "node:child_process";
import { done } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";
import { makeRoom } from "./support/room.js";

test("a message acts once, whichever write the host stops at and however often it comes", async () => {
  const { host, node, tasks } = await makeRoom();
  const { records } = host.context;
  for (let allowed = 0, isStopped = true; isStopped; allowed++) {
    let writes = 0;
    const over = {};
    const stopped = new Promise((resolve) => (over.resolve = resolve));
    const append = async (change) => {
      isStopped = writes++ >= allowed;
      if (isStopped || (change.stream.startsWith("conversation/") && change.events[0].json.includes('"answered"')))
        over.resolve();
      if (isStopped) throw new Error("stopped");
      return records.append(change);
    };
    const message = ["member", `do: Job ${allowed}.`, { id: `m${allowed}`, thread: `t${allowed}` }];
    const first = await node("a", { records: { ...records, append } });
    await first.receive(...message).catch(String);
    await stopped;
    await first.close();
    const second = await node("a");
    await second.receive(...message);
    expect([(await second.next()).text, (await second.next()).text]).toEqual([
      expect.stringContaining(`delegated: Job ${allowed}.`),
      "Assistant:\n  On it.",
    ]);
    expect([await second.receive(...message), await second.take()]).toEqual(["duplicate", null]);
    await second.close();
    expect(await tasks()).toHaveLength(allowed + 1);
  }
  expect((await tasks()).length).toBeGreaterThan(10);
});

test.each(["pruned", "erased"])("a task that is %s leaves no text, and the conversation goes on", async (how) => {
  const { home, host, node, tasks } = await makeRoom({ worker: [done("A private report.")] });
  const a = await node();
  const holds = (text) => spawnSync("grep", ["-rqF", text, `${home.home}/ledger`]).status === 0;
  await a.receive("member", "do: A private job.");
  await a.next(/On it/);
  const { id } = await host.resume((await tasks())[0]);
  await a.next(/completed/);
  await a.receive("member", "say: Another subject.");
  const unsent = await a.take(60_000);
  await a.settle(unsent, "failed");
  expect(holds("private")).toBe(true);
  await host.context.forget({ tasks: [id], how });
  expect(holds("private")).toBe(false);
  expect((await a.next()).text).toBe(unsent.text);
  expect(await a.ask("member", "Still there?")).toContain("Noted.");
  expect(JSON.stringify(home.model.requests.at(-1)).includes("Another subject")).toBe(how === "pruned");
  await host.context.forget({ tasks: [id], how: "erased" });
  expect(holds("say: Another subject")).toBe(false);
  expect(await a.ask("member", "And now?")).toContain("Noted.");
});
