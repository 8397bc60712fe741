import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterAll, expect, onTestFinished } from "vitest";

export function findProgram(names, given = "") {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return [given, ...folders.flatMap((folder) => names.map((name) => join(folder, name)))].find(existsSync);
}
const executablePath = findProgram(["chromium", "chromium-browser", "google-chrome"], process.env.CHROMIUM);

let launching: Promise<unknown> | undefined;
afterAll(async () => (await launching)?.close());

/** A page in a fresh profile. Its test fails on a script error, a breach of the page's policy, or a request elsewhere. */
export async function newPage({ skip }, url, options = {}) {
  const lack = "Chromium is not on PATH, and CHROMIUM does not name it.";
  if (!executablePath && process.env.CI) throw new Error(lack);
  if (!executablePath) skip(lack);
  const args = ["--disable-gpu", "--disable-quic", "--disable-sync"];
  launching ??= import("playwright-core").then(({ chromium }) => chromium.launch({ executablePath, args }));
  const context = await (await launching).newContext({ viewport: { width: 1200, height: 900 }, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(20_000);
  const faults = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("console", (line) => /Content.Security.Policy|Trusted/i.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return page;
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const shows = (page, status) => page.getByRole("status").getByText(status).waitFor();
export const says = (page, text) => page.locator(".notice").getByText(text).waitFor();

/** A page that is signed in to a gateway, at a place such as `#/tasks`. */
export async function signedIn(context, { url, host }, place = "#/", options = {}) {
  const page = await newPage(context, url, options);
  await page.goto((await host.operator.callService({ id: "gateway", name: "link" })).result.link);
  await page.locator("#needs").waitFor();
  await page.goto(url + place);
  return page;
}

/** Opens an order's form, fills it in if there is `text`, and sends it. */
export async function order(page, label, text = undefined) {
  await button(page, `${label}…`).click();
  if (text) await page.locator(".ask textarea").fill(text);
  await button(page, label).click();
}
