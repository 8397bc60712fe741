import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { button, order, says, signedIn } from "./support/browser.js";
import { call, done, startGateway, verdict } from "./support/gateway.js";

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
