import { randomUUID } from "node:crypto";
import plugin from "@docket-agent/conversation";
import { handClock, openService, openWithContext } from "@docket-agent/test-kit/services";
import { makeChatHome, needsConsent } from "./chat.js";

const channel = "test";

/** The public calls, as an adapter makes them. Each `node` is one more conversation service on the same ledger. */
export async function makeRoom(parts = {}) {
  const home = await makeChatHome({ worker: needsConsent, ...parts });
  const host = await openWithContext(home);
  const clock = handClock(Date.now());
  const settings = {
    people: ["member"],
    approvers: ["approver"],
    hear: "mentions",
    task: { workspace: home.workspace },
  };
  async function node(name = "a", context = {}) {
    const options = { home: `/${name}`, clock, config: { role: "high" } };
    // Only the node that removes tasks hears of it, and that is the host itself.
    const service = await openService(plugin, { ...host.context, onForget: () => () => {}, ...context }, options);
    const receive = (sender, text, more = {}) => {
      const message = { room: "r", id: randomUUID(), sender, text, sentAt: clock.now(), addressed: true, ...more };
      return service.call("receive", { channel, message, settings });
    };
    const take = (waitMs = 0) => service.call("take", { channel, maxLength: 3000, waitMs });
    const settle = ({ id }, outcome = "posted", retryInMs = 0) => service.call("settle", { id, outcome, retryInMs });
    /** Posts until one fits, and gives that. */
    async function next(pattern = /./) {
      for (;;) {
        const post = await take(60_000);
        await settle(post);
        if (pattern.test(post.text)) return post;
      }
    }
    const ask = async (...message) => (await receive(...message)) && (await next()).text;
    return { ...service, receive, take, settle, next, ask };
  }
  const tasks = async () => (await host.operator.list({})).tasks;
  /** Delegates a task, and runs it until it waits. */
  async function delegate(on, more = {}) {
    await on.receive("member", "do: Publish.", more);
    await on.next(/On it/);
    return host.resume((await tasks())[0]);
  }
  return { home, host, clock, node, tasks, delegate };
}
