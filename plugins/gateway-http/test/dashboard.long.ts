import { execFileSync } from "node:child_process";
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { png } from "@docket-agent/test-kit/images";
import { expect, test } from "vitest";
import { button, newPage, shows } from "./support/browser.js";
import { call, done, held, running, serve, startGateway } from "./support/gateway.js";

const markup = '<img src="x" onerror="window.ran=1"><script>window.ran=1</script><b id="made">bold</b>';

test("from a link: submit, watch, approve and see it complete, with markup kept as text", async (context) => {
  const thinking = held(call("shell", { command: "cat page.html # \u202e" }));
  const { home, link, url, token } = await startGateway({ worker: [thinking.later, done(markup)] });
  home.write("page.html", markup);
  const page = await newPage(context, url);
  await page.goto(link);
  await page.getByText("Nothing needs you.").waitFor();
  expect(page.url()).toBe(`${url}#/`);

  await page.getByRole("link", { name: "New task" }).press("Enter");
  await page.getByLabel("What should be done?").fill("Read <i>the page</i>.");
  await page.getByLabel("Workspace").fill("relative");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("absolute path").waitFor();
  await page.getByLabel("Workspace").fill(home.workspace);
  await page.getByLabel("Outcomes").fill("It was read.\n\n");
  await page.keyboard.press("Control+Enter");
  await shows(page, "running");
  expect(await page.getByRole("heading", { level: 1 }).textContent()).toBe("Read <i>the page</i>.");

  thinking.release();
  await shows(page, "waiting");
  expect(await page.locator(".exact").textContent()).toBe("cat page.html # \\u{202e}");
  await button(page, "Approve").press("Enter");
  await shows(page, "completed");
  await page.locator(".outcome").getByText("confirmed").waitFor();
  await page.locator(".calls summary").press("Enter");
  expect(await page.locator(".calls .output").textContent()).toContain(markup);
  expect(await page.locator(".step").textContent()).toMatch(/local\/\w+.*The record shows it/s);
  expect(await page.evaluate(() => [window.ran, document.querySelector("#made, img, h1 i")])).toEqual([
    undefined,
    null,
  ]);
  expect(await page.evaluate(() => JSON.stringify([localStorage, document.cookie]))).not.toContain(token);
});

test("changed tests are approved on their diff", async (context) => {
  const edit = call("write_file", { path: "check.sh", content: "exit 0\n" });
  const worker = [call("read_file", { path: "check.sh" }), edit, done()];
  const { home, host, link, url } = await startGateway({ worker });
  home.write("check.sh", "test -s report.md\n");
  await host.run({ checks: ["sh check.sh"], allow: ["sh check.sh"] });
  const page = await newPage(context, url);
  await page.goto(link);
  await page.getByText("Approve the changes to the tests in step 1?").waitFor();
  expect(await page.locator(".exact .removed").last().textContent()).toBe("-test -s report.md\n");
  expect(await page.locator(".exact .added").last().textContent()).toBe("+exit 0\n");
  await button(page, "Approve").press("Enter");
  await page.getByText("Nothing needs you.").waitFor();
});

test("on a phone, a notice's link leads through sign-in to its task, which outlasts a restart", async (context) => {
  const { home, host, url, token } = await startGateway({ worker: ["No key.\nSTEP-STATUS: blocked", done()] });
  const task = await host.run({ task: `Fix ${"long".repeat(50)}` });
  const page = await newPage(context, url, { viewport: { width: 360, height: 740 }, colorScheme: "dark" });
  expect((await page.goto(`${url}#/tasks/${task.id}`)).status()).toBe(401);
  await page.getByLabel("Token").fill("not-the-token");
  await page.keyboard.press("Enter");
  await page.getByText("not this host’s token").waitFor();
  await page.getByLabel("Token").fill(` ${token} `);
  await page.keyboard.press("Enter");
  await shows(page, "blocked");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  await host.close();
  home.configure({ plugins: { "gateway-http": { port: Number(new URL(url).port) } } });
  const again = await serve(home);
  await again.host.operator.retry(task);
  await shows(page, "completed");

  // As on another port of this machine, which gets the cookie and not the session.
  await page.evaluate(() => localStorage.clear());
  await page.goto("about:blank");
  await page.goto(again.link);
  await button(page, "Sign out").waitFor();
  const session = await page.evaluate(() => localStorage.getItem("docket-session"));
  await button(page, "Sign out").click();
  await page.getByLabel("Token").waitFor();
  expect((await again.get("/v1/tasks", { authorization: `Bearer ${session}` })).status).toBe(401);
});

test("an open page starts again when the ledger is set back to fewer events than it has seen", async (context) => {
  const { home, host, url, link } = await startGateway({ worker: ["No key.\nSTEP-STATUS: blocked", done()] });
  const task = await host.run();
  const [ledger, earlier] = [join(home.home, "ledger"), join(home.root, "earlier")];
  execFileSync("cp", ["-Rp", ledger, earlier]);
  const page = await newPage(context, url);
  await page.goto(link);
  await page.getByRole("link", { name: task.title }).first().click();
  await host.operator.retry(task);
  await shows(page, "completed");
  await page.getByText(`Audit trail: ${(await host.operator.show(task)).revision} events`).waitFor();

  await host.close();
  rmSync(ledger, { recursive: true });
  renameSync(earlier, ledger);
  home.configure({ plugins: { "gateway-http": { port: Number(new URL(url).port) } } });
  await serve(home);
  await shows(page, "blocked");
  await page.getByText(`Audit trail: ${task.revision} events`).waitFor();
});

test("the first page answers approvals and moves blocked tasks on", async (context) => {
  const worker = (request) => {
    const text = JSON.stringify(request.messages);
    if (text.includes("Ask first")) return running("touch made")(request);
    return text.includes("Use the blue one") ? done() : "Which one?\nSTEP-STATUS: blocked";
  };
  const { host, url, link } = await startGateway({ worker });
  const [blocked, asking] = [await host.run({ task: "Paint it." }), await host.run({ task: "Ask first." })];
  const page = await newPage(context, url);
  await page.goto(link);
  await button(page, "Approve").waitFor();
  expect(await page.locator(".kind").allTextContents()).toEqual([
    "Approve shell in step 1?",
    "The worker needs an answer",
  ]);
  expect(await page.title()).toBe("(2) Docket");

  expect(await page.locator(".need .primary").allTextContents()).toEqual(["Approve", "Send answer"]);

  await page.getByLabel("Your answer").fill("Use the blue one.");
  await page.keyboard.press("Control+Enter");
  await button(page, "Send answer").waitFor({ state: "detached" });
  // The focus stays where the card was.
  expect(await page.evaluate(() => document.activeElement.className)).toBe("needs");
  await button(page, "Deny…").press("Enter");
  await page.keyboard.insertText("Not today.");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await button(page, "Deny…").waitFor({ state: "detached" });
  expect(await host.events(asking)).toContainEqual(expect.objectContaining({ type: "denied", note: "Not today." }));
  expect((await host.settled(blocked)).status).toBe("completed");
});

test("a call's image is shown as one, at the largest size too, and its base64 is never text", async (context) => {
  const { home, host, link, url } = await startGateway({ worker: [call("read_file", { path: "wide.png" }), done()] });
  home.write("wide.png", png(5000, 100, 3_900_000));
  const task = await host.run();
  const page = await newPage(context, url);
  await page.goto(link);
  await page.getByText("Nothing needs you.").waitFor();
  await page.goto(`${url}#/tasks/${task.id}`);
  await page.locator(".calls summary").press("Enter");
  await page.locator(".trail > summary, .trail > details > summary").first().press("Enter");
  await page.locator(".trail summary", { hasText: "tool returned" }).press("Enter");
  for (const place of [".calls", ".trail"]) {
    const width = await page.locator(`${place} img`).evaluate((image) => image.decode().then(() => image.naturalWidth));
    expect(width).toBe(5000);
  }
  const [textLength, pageWidth] = await page.evaluate(() => [
    document.body.textContent.length,
    document.documentElement.scrollWidth,
  ]);
  expect(textLength).toBeLessThan(10_000);
  expect(pageWidth).toBe(1200);
});
