import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { button, order, says, signedIn } from "./support/browser.js";
import { call, done, held, startGateway, verdict } from "./support/gateway.js";

const write = (path, content) => call("write_file", { path, content });
const twoRounds = [write("a.txt", "a\n"), done("First."), write("b.txt", "b\n"), done("Second.")];
const hasChanged = "has changed since";

test("Apply takes no follow-up that ended after its form was opened", async (context) => {
  const gateway = await startGateway({ worker: twoRounds });
  const { home, host } = gateway;
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], { cwd: home.workspace });
  git("init", "-q");
  git("commit", "-q", "--allow-empty", "-m", "Start");
  const { id } = await host.run({ worktree: true });
  const page = await signedIn(context, gateway, `#/tasks/${id}`);
  await button(page, "Apply…").click();
  await host.settled(await host.operator.continue({ id, text: "And b." }));
  await page.locator(".changes .file", { hasText: "b.txt" }).waitFor();

  await button(page, "Apply").click();
  await page.locator(".notice").waitFor();
  expect(existsSync(join(home.workspace, "b.txt"))).toBe(false);
  await says(page, hasChanged);
  await order(page, "Apply");
  await says(page, "Applied to your checkout: 2 files.");
});

test("a page that hears no news cannot undo a round that it does not show", async (context) => {
  const gateway = await startGateway({ worker: twoRounds });
  const { home, host } = gateway;
  const { id } = await host.run();
  const page = await signedIn(context, gateway);
  await page.route("**/stream?*", () => {});
  await page.goto(`${gateway.url}#/tasks/${id}`);
  await page.locator(".changes .file").waitFor();
  await host.settled(await host.operator.continue({ id, text: "And b." }));

  await order(page, "Undo");
  await page.locator(".notice").waitFor();
  expect(existsSync(join(home.workspace, "b.txt"))).toBe(true);
  await says(page, hasChanged);
  await page.locator(".changes .file", { hasText: "b.txt" }).waitFor();
});

test("a card's Accept passes no later work, though that is blocked for the same reason, and its note stays", async (context) => {
  const gateway = await startGateway({ worker: twoRounds, reviewer: [verdict("blocked", "No.")] });
  const { host } = gateway;
  const { id } = await host.run();
  const page = await signedIn(context, gateway);
  await button(page, "Accept…").click();
  await page.keyboard.insertText("Fine by me.");
  await page.route("**/overview", () => {});
  await host.settled(await host.operator.continue({ id, text: "And b." }));

  await button(page, "Accept").click();
  await page.locator(".notice").waitFor();
  expect((await host.operator.show({ id })).steps[0].override).toBeNull();
  await says(page, hasChanged);
  await button(page, "Accept…").click();
  expect(await page.locator(".ask textarea").inputValue()).toBe("Fine by me.");
});

/** The task's page, which from then on hears no news. */
async function deafPage(context, gateway, id) {
  const page = await signedIn(context, gateway);
  await page.route("**/stream?*", () => {});
  await page.goto(`${gateway.url}#/tasks/${id}`);
  await page.locator(".task-head").waitFor();
  return page;
}

test.for([
  ["Continue", (page) => order(page, "Continue", "Rename it.")],
  [
    "a comment",
    async (page) => {
      await page
        .locator(".changes .file")
        .getByRole("button", { name: /line 1/ })
        .click();
      await page.keyboard.insertText("Rename it.");
      await page.keyboard.press("Control+Enter");
    },
  ],
])("%s follows up on no work that has been undone since", async ([, send], context) => {
  const gateway = await startGateway({ worker: twoRounds });
  const { id } = await gateway.host.run();
  const page = await deafPage(context, gateway, id);
  await page.locator(".changes .file").waitFor();
  await gateway.host.operator.undo({ id });
  await send(page);
  await page.locator(".notice").waitFor();
  expect((await gateway.host.operator.show({ id })).generation).toBe(1);
  await says(page, hasChanged);
});

test("Steer reaches a task that has only kept running, and starts no cancelled one again", async (context) => {
  const gateway = await startGateway({ worker: [held(done()).later] });
  const { operator } = gateway.host;
  const { id } = await gateway.host.submit();
  const page = await deafPage(context, gateway, id);
  await operator.continue({ id, text: "From elsewhere." });
  await order(page, "Steer", "Use tabs.");
  await says(page, "Added to the request.");
  await page
    .getByText(/From elsewhere\.\s+Use tabs\./)
    .first()
    .waitFor();
  await operator.cancel({ id });
  await order(page, "Steer", "And spaces.");
  await says(page, hasChanged);
  expect((await operator.show({ id })).status).toBe("cancelled");
});

test("Cancel ends no later round", async (context) => {
  const gateway = await startGateway({ worker: [done(), held(done()).later], reviewer: [verdict("blocked", "No.")] });
  const { operator } = gateway.host;
  const { id } = await gateway.host.run();
  const page = await deafPage(context, gateway, id);
  await operator.reopen({ id });
  await order(page, "Cancel task");
  await page.locator(".notice").waitFor();
  expect((await operator.show({ id })).status).toBe("running");
  await says(page, hasChanged);
});

test("closing tasks that the list shows as finished cancels none that is at work again", async (context) => {
  const gateway = await startGateway({ worker: [done(), done(), held(done()).later] });
  const { host } = gateway;
  const [{ id }] = [await host.run(), await host.run({ task: "Another." })];
  const page = await signedIn(context, gateway, "#/tasks");
  await page.locator(".tasks li").nth(1).waitFor();
  await page.route("**/v1/tasks?*", () => {});
  await page.getByLabel("Select all").check();
  await host.operator.continue({ id, text: "More." });
  await order(page, "Close 2");
  await page.locator(".notice").waitFor();
  expect((await host.operator.show({ id })).status).toBe("running");
  await says(page, /Closed 1 task\. 1 did not take the order:.*while it was completed/s);
});

test("an open page lets go of a task that is erased, with its drafts and messages", async (context) => {
  const gateway = await startGateway({ worker: twoRounds });
  const { id } = await gateway.host.run({ task: "Keep the sesame safe." });
  const page = await signedIn(context, gateway, `#/tasks/${id}`);
  await order(page, "Undo");
  await says(page, "Took back");
  await button(page, "Continue…").click();
  await page.keyboard.insertText("More sesame.");

  await gateway.host.operator.callService({ id: "retention", name: "erase", input: { id } });
  await page.getByRole("heading", { name: "There is no such task" }).waitFor();
  await page.locator(".notice").waitFor({ state: "detached" });
  expect(await page.evaluate(() => document.body.textContent + JSON.stringify(localStorage))).not.toMatch(/sesame/);
});
