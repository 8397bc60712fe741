import { expect, test } from "vitest";
import { button, order, says, shows, signedIn } from "./support/browser.js";
import {
  call,
  done,
  held,
  homeWith,
  running,
  serve,
  startGateway,
  stuck,
  verdict,
  writePlugin,
} from "./support/gateway.js";

/** Holds back the page's requests to a route, until the function that it gives is called. */
async function holding(page, route) {
  const { later, release } = held(undefined);
  await page.route(route, (request) => later.then(() => request.continue()).catch(() => {}));
  return release;
}

test("denying what was just approved elsewhere leaves a message, and the note that was typed", async (context) => {
  const gateway = await startGateway({ worker: running("touch made") });
  const task = await gateway.host.run();
  const page = await signedIn(context, gateway);
  await button(page, "Deny…").click();
  await page.keyboard.insertText("Too risky.");
  const release = await holding(page, "**/deny");
  await button(page, "Deny").click();
  await gateway.host.operator.approve(task.approvals[0]);
  await page.getByText("Nothing needs you.").waitFor();
  release();
  await says(page, "“Deny” did not go through. The request was answered elsewhere");
  await page.locator(".notice a").click();
  await shows(page, "completed");
  await says(page, "“Deny” did not go through.");
  await page.locator(".unsent").getByText("Too risky.").waitFor();
});

test("a task that makes no progress can be accepted, and a blank note is named beside its field", async (context) => {
  const gateway = await startGateway({ reviewer: [verdict("incomplete", "More.")] });
  const task = await gateway.host.run();
  expect(task.reason.code).toBe("no_progress");
  const page = await signedIn(context, gateway);
  await order(page, "Accept", "  ");
  await page.locator(".field").getByText("Write a few words first.").waitFor();
  await page.keyboard.insertText("x".repeat(10_001));
  await button(page, "Accept").click();
  expect(await page.locator(".field .error:not(:empty)").textContent()).toMatch(/^This .*10,?000/);
  await page.locator(".ask textarea").fill("Good enough.");
  await button(page, "Accept").click();
  await says(page, "Accepted over its judges.");
  expect((await gateway.host.settled(task)).status).toBe("completed");
});

test("a blocked task's checks are edited on its page, and its work is judged by the new ones", async (context) => {
  const gateway = await startGateway();
  const task = await gateway.host.run({ checks: ["true", "test -e absent"], hiddenChecks: ["test -d ."] });
  expect(task.status).toBe("blocked");
  const page = await signedIn(context, gateway, `#/tasks/${task.id}`);
  await button(page, "Change checks…").click();
  const box = page.locator(".ask textarea");
  expect(await box.inputValue()).toBe("true\ntest -e absent");
  await box.fill("");
  await button(page, "Change checks").click();
  await page.getByText("Write a few words first.").waitFor();
  await box.fill("true\n\ntest ! -e absent\n");
  await button(page, "Change checks").click();
  await shows(page, "completed");
  expect(await gateway.host.operator.show({ id: task.id })).toMatchObject({
    checks: ["true", "test ! -e absent"],
    hiddenChecks: ["test -d ."],
  });
});

test("a draft outlasts Escape, Back, a reload and the end of its task", async (context) => {
  const reply = held(done());
  const gateway = await startGateway({ worker: [reply.later] });
  const task = await gateway.host.submit();
  const page = await signedIn(context, gateway, `#/tasks/${task.id}`);
  const draft = () => page.locator(".ask textarea").inputValue();
  await button(page, "Steer…").click();
  await page.keyboard.insertText("One more thing.");
  await page.keyboard.press("Escape");
  await button(page, "Steer…").press("Enter");
  expect(await draft()).toBe("One more thing.");
  await page.getByRole("link", { name: "New task" }).click();
  await page.getByLabel("What should be done?").fill("Later.");
  await page.goBack();
  await page.reload();
  expect(await draft()).toBe("One more thing.");
  reply.release();
  await button(page, "Continue…").click();
  expect(await draft()).toBe("One more thing.");
  await page.goForward();
  expect(await page.getByLabel("What should be done?").inputValue()).toBe("Later.");
});

test("an approval ends with its task's authority, which can be renewed", async (context) => {
  const gateway = await startGateway({ worker: running("touch made") });
  const task = await gateway.host.run({ expires: "1h" });
  const page = await signedIn(context, gateway);
  await page.getByText(/Expires in 5\d min/).waitFor();
  await gateway.host.operator.amend({ id: task.id, expires: "1ms" });
  await page.locator(".kind", { hasText: /expired/i }).waitFor();
  expect(await button(page, "Approve").count()).toBe(0);
  await button(page, "Renew for a day").click();
  await button(page, "Approve").click();
  await page.getByText("Nothing needs you.").waitFor();
});

test("with 35 cards and an 81-line command, the list and each Approve are within reach", async (context) => {
  const long = Array(81).fill("echo a line").join("\n");
  const worker = ({ messages }) =>
    call("shell", { command: messages[1].content.includes("Long") ? long : "touch made" });
  const gateway = await startGateway({ worker });
  await gateway.host.run({ task: "Long." });
  await Promise.all(Array.from({ length: 34 }, (_, index) => gateway.host.run({ task: `Short ${index}.` })));
  const page = await signedIn(context, gateway);
  await page.getByRole("link", { name: "Show all 35" }).waitFor();
  expect((await page.locator("#tasks").boundingBox()).y).toBeLessThan(900);
  const [first, second] = await page.locator(".need").all();
  expect(await button(first, "Approve").count()).toBe(0);
  await button(first, "Read all of it: 81 lines").click();
  expect(await first.locator("pre").textContent()).toBe(long);
  const [command, approve] = [await second.locator("pre").boundingBox(), await button(second, "Approve").boundingBox()];
  expect(approve.y - command.y).toBeLessThan(150);
  await page.getByRole("link", { name: "Show all 35" }).click();
  await page.locator(".need").nth(34).waitFor();
});

test("only cards that have moved or come ignore the pointer", async (context) => {
  const gateway = await startGateway({ worker: [stuck()] });
  const { host } = gateway;
  const [first] = [await host.run({ task: "First." }), await host.run({ task: "Second." })];
  const page = await signedIn(context, gateway);
  await page.locator(".need").nth(1).waitFor();
  await page.locator(".needs").evaluate((list) => {
    window.guarded = new Set();
    const note = ({ target }) =>
      getComputedStyle(target).pointerEvents === "none" && window.guarded.add(target.querySelector("a").textContent);
    new MutationObserver((changes) => changes.forEach(note)).observe(list, {
      attributeFilter: ["data-moved"],
      subtree: true,
    });
  });
  const guarded = () => page.evaluate(() => [...window.guarded]);
  await host.run({ task: "Third." });
  await page.locator(".need").nth(2).waitFor();
  expect(await guarded()).toEqual(["Third."]);
  await host.operator.cancel(first);
  await page.locator(".need").nth(2).waitFor({ state: "detached" });
  expect(await guarded()).toEqual(["Third.", "Second."]);
  await host.operator.orderMany({ order: "cancel", all: true });
  await page.getByText("Nothing needs you.").waitFor();
  await host.run({ task: "Fourth." });
  await page.locator(".need").waitFor();
  expect(await guarded()).toContain("Fourth.");
});

test("an open call stays while more come, and the failed ones can be picked out", async (context) => {
  const reads = (path, length) => ({ calls: Array(length).fill({ name: "read_file", input: { path } }) });
  const more = held(reads("here.txt", 20));
  const gateway = await startGateway({ worker: [reads("absent.txt", 1), more.later, done()] });
  gateway.home.write("here.txt", "Here.");
  const task = await gateway.host.submit();
  const page = await signedIn(context, gateway, `#/tasks/${task.id}`);
  await page.locator(".calls summary", { hasText: "failed" }).click();
  more.release();
  await shows(page, "completed");
  await button(page, "All 21").waitFor();
  expect(await page.locator(".calls [open] .output").textContent()).toContain("absent.txt");
  await button(page, "1 failed").click();
  await page.locator(".calls summary", { hasText: "here.txt" }).first().waitFor({ state: "detached" });
  expect(await page.locator(".calls summary").count()).toBe(1);
});

test("a model's failure is shown while it is tried again, and a host that hangs until it returns", async (context) => {
  const gateway = await startGateway({ worker: [{ status: 503 }] }, {}, { dispatcher: { retryDelay: "100s" } });
  const task = await gateway.host.submit();
  const page = await signedIn(context, gateway, `#/tasks/${task.id}`);
  await page.locator(".delay", { hasText: "503" }).waitFor();

  // The page's time limits run a hundred times as fast.
  await page.evaluate(() => {
    window.timeout = AbortSignal.timeout;
    AbortSignal.timeout = (ms) => window.timeout.call(AbortSignal, ms / 100);
  });
  const release = await holding(page, "**/v1/**");
  await order(page, "Steer", "Hurry.");
  await says(page, "No answer came to “Steer”");
  await page.getByText("Docket does not answer.").waitFor();
  await page.evaluate(() => Object.assign(AbortSignal, { timeout: window.timeout }));
  release();
  await page.getByText("Docket does not answer.").waitFor({ state: "detached" });
  await says(page, "The page now shows how things stand.");
});

test("the form names a bad folder in plain words, and finds a way on after a lost answer", async (context) => {
  const gateway = await startGateway();
  const { home, host } = gateway;
  const page = await signedIn(context, gateway, "#/new", { viewport: { width: 380, height: 500 } });
  await page.getByLabel("What should be done?").fill("Tidy up.");
  for (const [folder, words] of [
    [home.root, /reach\. Name another\./],
    [`${home.root}/absent`, /cannot be opened\. Name a folder/],
  ]) {
    await page.getByLabel("Workspace").fill(folder);
    await button(page, "Submit task").click();
    const { y, height } = await page.locator(".field", { hasText: "Workspace" }).getByText(words).boundingBox();
    expect([y >= 0, y + height <= 500]).toEqual([true, true]);
  }

  await page.getByLabel("Workspace").fill(home.workspace);
  await page.route("**/v1/tasks", (request) => request.fetch().then(() => request.abort()), { times: 1 });
  await button(page, "Submit task").click();
  await says(page, "No answer came to “Submit task”");
  await page.getByLabel("What should be done?").fill("Tidy up well.");
  await page.keyboard.press("Control+Enter");
  const [first] = (await host.operator.list({})).tasks;
  expect(await page.getByRole("link", { name: "Open the first task" }).getAttribute("href")).toBe(
    `#/tasks/${first.id}`,
  );
  await button(page, "Submit as another task").click();
  await page.getByRole("heading", { name: "Tidy up well." }).waitFor();
  expect((await host.operator.list({})).tasks).toHaveLength(2);
});

/** A service whose call is named for the task to hold. */
const holder = () =>
  writePlugin(
    "holder",
    { services: ["holder"] },
    `const open = ({ records }) => ({
      call: async (id, state) => records.append({
        stream: "hold/" + id,
        expected: (await records.read("hold/" + id))?.head.revision ?? 0,
        events: [{ half: "execution", json: "{}" }],
        state: { summary: JSON.stringify(state), wakeAt: null, finished: false },
      }),
    });
    host.hooks.services.tap("holder", (register) => register({ id: "holder", open }));`,
  );

test("what a service holds back needs the operator, until the task changes", async (context) => {
  const gateway = await serve(await homeWith(), undefined, [holder()]);
  const { operator } = gateway.host;
  const { id, revision } = await gateway.host.run({ task: "Add CI." });
  const input = { revision, why: "It changes <b>CI</b> files.", next: "docket holder approve" };
  await operator.callService({ id: "holder", name: id, input });
  const page = await signedIn(context, gateway);
  const card = page.locator(".need", { hasText: /It changes <b>CI<\/b> files.*docket holder approve/ });
  await card.waitFor();
  expect(await page.locator("#needs .badge").textContent()).toBe("1");
  await card.getByRole("link", { name: "Add CI." }).click();
  await shows(page, "completed");
  await card.waitFor();
  await operator.close({ id });
  await card.waitFor({ state: "detached" });
});

test("a held push is approved on its task's page, for the commit that was shown, and a failure is told", async (context) => {
  const gateway = await serve(await homeWith(), undefined, [holder()]);
  const { id, revision } = await gateway.host.run({ task: "Add CI." });
  const hold = (commit) => {
    const input = { revision, why: `It has ${commit}.`, next: "docket forge", commit };
    return gateway.host.operator.callService({ id: "holder", name: id, input });
  };
  await hold("aaaaaaaaaaaa");
  const page = await signedIn(context, gateway);
  await page.getByRole("link", { name: "Review the push" }).click();
  await button(page, "Approve push…").click();
  await page.getByText("Push aaaaaaaaaaaa").waitFor();
  await hold("bbbbbbbbbbbb");
  await page.getByText("It has bbbbbbbbbbbb.").waitFor();
  expect(await button(page, "Approve push").count()).toBe(0);

  const asked = [];
  await page.route(`**/v1/tasks/${id}/push`, (route) => {
    asked.push(route.request().postDataJSON());
    return route.fulfill({ json: { outcome: { type: "stopped", why: "The forge refused it.", advice: "Ask why." } } });
  });
  await order(page, "Approve push");
  await says(page, "Approved, but not sent. The forge refused it. Ask why.");
  expect(asked).toEqual([{ commit: "bbbbbbbbbbbb" }]);
});
