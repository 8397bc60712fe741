import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterAll, expect, onTestFinished } from "vitest";

const candidates = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)));
const executablePath = [process.env.CHROMIUM ?? "", ...candidates].find(existsSync);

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
