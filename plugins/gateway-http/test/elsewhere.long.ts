import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";
import { need } from "@docket-agent/test-kit/need";
import { expect, onTestFinished, test } from "vitest";
import { button, findProgram, newPage, shows } from "./support/browser.js";
import { call, done, startGateway } from "./support/gateway.js";

const worker = [call("shell", { command: "echo one > made.txt" }), done("Made **it**."), done("Explained.")];

/** As a proxy is usually set up: TLS ends there, the gateway is under a path, and the Host header is passed on. */
async function tlsProxy({ url, home }, isUp) {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(home.root, name));
  const subject = ["-nodes", "-subj", "/CN=localhost", "-keyout", key, "-out", cert];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", ...subject], { stdio: "ignore" });
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (asked, answer) => {
    if (asked.method === "POST" && !isUp()) return answer.writeHead(502).end("<h1>502 Bad Gateway</h1>");
    const options = { path: asked.url.replace(/^\/docket/, ""), method: asked.method, headers: asked.headers };
    const sent = request(url, options, (got) => got.pipe(answer.writeHead(got.statusCode, got.headers)));
    answer.on("close", () => sent.destroy());
    asked.pipe(sent.on("error", () => answer.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `https://127.0.0.1:${server.address().port}/docket/`;
}

test("behind a TLS proxy, under a path: a 502 at sign-in is put plainly, and a task is approved and reviewed", async (context) => {
  need(context, findProgram(["openssl"]), "openssl");
  const gateway = await startGateway({ worker });
  const task = await gateway.host.run();
  let isUp = false;
  const url = await tlsProxy(gateway, () => isUp);
  const page = await newPage(context, url, { ignoreHTTPSErrors: true });
  await page.goto(`${url}#/tasks/${task.id}`);
  await page.getByLabel("Token").fill(gateway.token);
  await page.keyboard.press("Enter");
  await page.getByText("Docket does not answer. Check that it is serving").waitFor();
  isUp = true;
  await page.keyboard.press("Enter");
  await button(page, "Approve").click();
  await shows(page, "completed");
  expect(await page.locator(".changes .diff-code").textContent()).toBe("one");
  expect(await page.context().cookies()).toMatchObject([{ secure: true, path: "/docket" }]);
});

test("in Firefox: sign in, submit, approve, read the result, comment on a line and undo", {
  timeout: 180_000,
}, async (context) => {
  const executablePath = findProgram(["firefox-esr", "firefox"], process.env.FIREFOX);
  need(context, executablePath, "Firefox on PATH, or its path in FIREFOX");
  const { home, host, link } = await startGateway({ worker });
  const { launch } = await import("puppeteer-core");
  const browser = await launch({
    browser: "firefox",
    executablePath,
    timeout: 90_000,
    defaultViewport: { width: 1200, height: 900 },
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(40_000);
  const faults = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  const click = (selector) => page.locator(selector).click();
  const see = (selector, text) => page.waitForSelector(`${selector}::-p-text(${text})`);
  const type = async (selector, text) => (await page.waitForSelector(selector)).type(text);

  await page.goto(link);
  await click("a.button");
  await type("textarea", "Make it.");
  await type("input", home.workspace);
  await click("button[type=submit]");
  await click(".need .primary");
  await see(".markdown strong", "it");
  await see(".receipt p", "Only a model vouched");
  await click(".changes .diff-gutter-insert button");
  await type(".diff-widget textarea", "Why?");
  await click(".diff-widget .primary");
  await see(".result-card p", "Explained.");
  await see(".round h3", "Round 1");
  await click(".actions button::-p-text(Undo)");
  await click(".actions .ask .primary");
  await see(".notice p", "Took back the changes to 1 file.");
  const [task] = (await host.operator.list({})).tasks;
  expect(await host.operator.show(task)).toMatchObject({
    clarifications: ['In "made.txt", line 1: Why?'],
    undone: ["all"],
  });
  await click("a[href='#/host']");
  await page.waitForSelector("canvas");
  expect(faults).toEqual([]);
});
