import { randomUUID } from "node:crypto";
import { distribution, ledgerOf, loadBase } from "@docket-agent/test-kit/command";
import { eventually } from "@docket-agent/test-kit/home";
import { call, done, lastMessage, silence } from "@docket-agent/test-kit/script";
import { openWithContext } from "@docket-agent/test-kit/services";
import { describe, expect, test } from "vitest";
import { openService } from "../dist/service/service.js";
import { assistant, makeChatHome, needsConsent } from "./support/chat.js";

const types = (notices) => notices.map(({ type }) => type);

async function openLedger({ home }) {
  const base = loadBase({ home, env: {}, plugins: distribution.plugins() }, true);
  const { driver, options } = await ledgerOf(base);
  return { base, store: await driver.open(options, "write") };
}

describe("delegation", () => {
  test("carries the operator's grants and the conversation's origin, and nothing that the assistant adds", async () => {
    const extras = [{ allowOutside: ["id"] }, { checks: ["id"] }, { workspace: "/" }, { secrets: ["A"] }, {}];
    const calls = [
      ...extras.map((more) => ({ name: "delegate", input: { task: "Tidy up.", ...more } })),
      { name: "approve", input: { id: "x-1" } },
    ];
    const home = await makeChatHome({ large: [{ calls }, "On it."] });
    const { host, say, tasks } = await home.talk();
    expect((await say("Tidy up.", { network: ["example.com"] })).refusals).toHaveLength(4);
    const [task, ...others] = await tasks();
    expect(others).toEqual([]);
    expect(await host.operator.show(task)).toMatchObject({
      origin: "conversation/main",
      checks: [],
      authority: { workspace: home.workspace, network: ["example.com"], allowOutside: [], secrets: [] },
    });
    expect(lastMessage(home.model.requests[1])).toContain("There is no such tool");
  });

  test("can be looked into by its own conversation alone", async () => {
    let id = "";
    const home = await makeChatHome({
      large: (request) => (id && !request.turn ? call("task_status", { id }) : assistant(request)),
    });
    const main = await home.talk();
    await main.say("do: A private job.");
    ({ id } = (await main.tasks())[0]);
    await main.ask("newSession");
    await main.say("How is it?");
    expect(JSON.parse(lastMessage(home.model.requests.at(-1)))).toMatchObject({ title: "A private job." });
    await (await home.talk("other", main.host)).say("How is it?");
    expect(lastMessage(home.model.requests.at(-1))).toBe("That task was not delegated in this conversation.");
  });

  test("is refused, up front and when tried, in a workspace that holds Docket's home", async () => {
    const home = await makeChatHome();
    const { ask, say, tasks } = await home.talk();
    const grants = { workspace: home.root };
    expect(await ask("check", { grants })).toContain("within a worker's reach");
    expect((await say("do: Act.", grants)).refusals).toEqual([expect.stringContaining("within a worker's reach")]);
    expect(await tasks()).toEqual([]);
  });

  test("is bounded for an assistant that never stops", async () => {
    const home = await makeChatHome({ large: [call("delegate", { task: "Again." })] });
    const { say, tasks } = await home.talk();
    expect((await say("Go.")).answer).toBe("(Stopped without an answer.)");
    expect([home.asked().length, (await tasks()).length]).toEqual([10, 5]);
  });

  test("is neither lost nor doubled, whichever write the host stops at", async () => {
    const home = await makeChatHome();
    const { operator } = await home.open();
    const { base, store } = await openLedger(await makeChatHome());
    const replies = ({ messages }) =>
      messages.at(-1).role === "tool"
        ? { text: "On it.", calls: [], finish: "stop" }
        : { text: "", calls: [{ id: "c", name: "delegate", arguments: '{"task":"Once."}' }], finish: "stop" };
    const serviceThatStopsAfter = (writes) => {
      const append = (change) => (writes-- > 0 ? store.append(change) : Promise.reject(new Error("stopped")));
      const records = { append, read: (stream, from) => store.read(stream, from) };
      const complete = async (_, request) => replies(request);
      return openService(base.helpers, "high", {
        operator,
        records,
        complete,
        mask: String,
        reader: () => {},
        onChange: () => () => {},
        onForget: () => () => {},
      });
    };
    const made = [];
    for (let writes = 0; writes <= 7; writes++) {
      const conversation = `c${writes}`;
      const input = { conversation, id: randomUUID(), text: "Go.", grants: { workspace: home.workspace } };
      const count = async () =>
        (await operator.list({})).tasks.filter(({ origin }) => origin === `conversation/${conversation}`).length;
      await serviceThatStopsAfter(writes).call("say", input).catch(String);
      const next = serviceThatStopsAfter(Infinity);
      await next.call("join", input);
      made.push(await count());
      expect((await next.call("say", input)).answer).toBe("On it.");
      expect(await count()).toBe(1);
      const { notices } = await next.call("news", { conversation, after: 0, attend: [], waitMs: 0 });
      expect(types(notices)).toEqual(["delegated"]);
    }
    // The fourth write saves the assistant's call. From there on, joining is enough.
    expect(made).toEqual([0, 0, 0, 0, 1, 1, 1, 1]);
    await store.close();
  });

  test("of a task that the ledger has since lost is told once, and the conversation goes on", async () => {
    const home = await makeChatHome();
    const host = await openWithContext(home);
    await (await home.talk("main", host)).say("do: A job.");
    const show = () => host.operator.show({ id: "000000000000" });
    const context = { ...host.context, operator: { ...host.operator, show } };
    const service = openService(loadBase({ home: home.home, env: {}, plugins: [] }, true).helpers, "high", context);
    expect(await service.call("tasks", { conversation: "main" })).toEqual([]);
    const { notices } = await service.call("news", { conversation: "main", after: 0, attend: [], waitMs: 0 });
    expect(types(notices)).toEqual(["delegated", "lost"]);
  });
});

describe("notices", () => {
  test("come once, to their own conversation, also for what happened with no chat open", async () => {
    const home = await makeChatHome({ worker: needsConsent });
    const first = await home.talk();
    await first.say("do: Act.");
    const [task] = await first.tasks();
    const { approvals } = await first.host.resume(task);
    await first.host.close();

    const second = await home.talk();
    await second.ask("newSession");
    await Promise.all([second.notices(), second.notices()]);
    expect(types(await second.notices())).toEqual(["delegated", "approval"]);
    await second.host.operator.approve(approvals[0]);
    await second.host.resume(task);
    await second.host.close();

    const third = await home.talk();
    expect(types(await third.notices())).toEqual(["delegated", "approval", "completed"]);
    expect(await (await home.talk("other", third.host)).notices()).toEqual([]);
    await third.say("How did it go?");
    await third.say("And now?");
    const asked = home.requestsTo("large").at(-1).messages;
    expect(asked.filter(({ content }) => content?.includes("It is over."))).toHaveLength(1);
  });

  test("tell each block once, and a reopened task's second result", async () => {
    const stuck = "No database.\nSTEP-STATUS: blocked";
    const home = await makeChatHome({ worker: [stuck, stuck, done()] });
    const { host, say, tasks, notices } = await home.talk();
    await say("do: Migrate.");
    const [task] = await tasks();
    for (const order of ["show", "show", "retry", "retry", "reopen"]) {
      await host.resume(await host.operator[order](task));
      await notices();
    }
    expect(types(await notices())).toEqual(["delegated", "blocked", "blocked", "completed", "completed"]);
  });
});

describe("sessions", () => {
  test("keep their own history, and another conversation's cannot be resumed", async () => {
    const home = await makeChatHome();
    const main = await home.talk();
    await main.say("First subject.");
    expect((await main.ask("newSession")).id).toBe("main.2");
    await main.say("Second subject.");
    expect(JSON.stringify(home.model.requests.at(-1))).not.toContain("First subject.");
    await main.ask("resume", { session: "1" });
    await main.say("More.");
    expect(JSON.stringify(home.model.requests.at(-1))).toContain("First subject.");
    const other = await home.talk("other", main.host);
    await other.ask("join");
    await expect(other.ask("resume", { session: "main.1" })).rejects.toThrow("has no such session");
    expect((await other.ask("sessions")).sessions.map(({ id }) => id)).toEqual(["other.1"]);
  });

  test("reject a stored binding to another conversation's session, and show nothing of it", async () => {
    const home = await makeChatHome();
    const before = await home.talk("payroll");
    await before.say("Private title.");
    await (await home.talk("main", before.host)).ask("join");
    await before.host.close();
    const { store } = await openLedger(home);
    const { head } = await store.read("conversation/main");
    const state = { ...head, summary: JSON.stringify({ ...JSON.parse(head.summary), session: "payroll.1" }) };
    const events = [{ half: "execution", json: '{"type":"bound","session":"payroll.1"}' }];
    await store.append({ stream: head.stream, expected: head.revision, events, state });
    await store.close();

    const { ask, say } = await home.talk();
    const seen = [await ask("join"), await ask("sessions"), await say("Hello.").catch(String)];
    expect(seen[0].fault).toContain("not its own");
    expect(seen[2]).toContain("not its own");
    await ask("newSession");
    await say("Hello.");
    expect(JSON.stringify([seen, home.model.requests.slice(1)])).not.toMatch(/Private|payroll/);
  });
});

describe("the assistant's input", () => {
  test("is the newest whole turns that fit its role's limit", async () => {
    const roles = { high: { model: "local/large", maxInputBytes: 20_000 } };
    const home = await makeChatHome({}, { config: { roles } });
    const { say } = await home.talk();
    for (let number = 1; number <= 12; number++) await say(`do: Job ${number}. ${"é".repeat(700)}`);
    const { messages } = home.model.requests.at(-1);
    expect(messages[1].role).toBe("user");
    expect(messages.filter(({ role }) => role === "user").map(({ content }) => /\d+/.exec(content)[0])).toEqual([
      "9",
      "10",
      "11",
      "12",
    ]);
    await expect(say("x".repeat(20_001))).rejects.toThrow("up to 20000 characters");
  });

  test("never holds a granted secret, even before any task has used it", async () => {
    const home = await makeChatHome({}, { env: { DEPLOY: "correct horse battery" } });
    const { say, ask } = await home.talk();
    await say("Is correct horse battery strong?", { secrets: ["DEPLOY"] });
    const seen = JSON.stringify([home.model.requests, await ask("join")]);
    expect(seen).toContain("masked DEPLOY");
    expect(seen).not.toContain("correct horse");
  });

  test("a failed or interrupted answer is an error, and the conversation goes on", async () => {
    const home = await makeChatHome({ large: [{ status: 401 }, silence, "Back."] });
    const { say, ask } = await home.talk();
    await expect(say("One.")).rejects.toThrow(/gave no answer.*401/s);
    const id = randomUUID();
    const hanging = say("Two.", {}, id).catch(String);
    await eventually(() => expect(home.asked()).toHaveLength(2));
    await ask("interrupt", { id });
    expect(await hanging).toContain("interrupted");
    expect((await say("Three.")).answer).toBe("Back.");
  });
});
