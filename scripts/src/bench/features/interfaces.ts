import assert from "node:assert/strict";
import { type Script, startScriptedModel } from "@docket-agent/core/testing";
import { chromium, type Page } from "playwright-core";
import { onPath } from "../../repo/programs.js";
import { timed } from "../figures.js";
import { type Home, type HomeOptions, type ServedHost, stores, withHome } from "../home.js";

export type Time = (what: string, work: () => Promise<unknown>) => Promise<void>;

/** Runs `use` in a fresh home on each store, and gives the times that it took there. */
export async function onBothStores(
  { script, config }: Pick<HomeOptions, "config"> & { script?: () => Script },
  use: (home: Home, time: Time) => Promise<void>,
): Promise<Record<string, number>> {
  const times: Record<string, number> = {};
  for (const store of stores) {
    const model = script && (await startScriptedModel(script()));
    const time: Time = async (what, work) => {
      times[`${store}: ${what}`] = await timed(work);
    };
    await withHome({ store, url: model?.url, config }, (home) => use(home, time)).finally(model?.close);
  }
  return times;
}

/** A command, timed until it has printed `expected` that many times. */
export async function prints(home: Home, args: readonly string[], expected: RegExp, times = 1): Promise<void> {
  assert.equal((await home.command(...args)).match(new RegExp(expected, "gm"))?.length, times, args.join(" "));
}

/** A tab of Chromium that is signed in and blank. `open` loads the dashboard afresh, at a place such as `#/`. */
export async function inBrowser(
  home: Home,
  { url }: ServedHost,
  use: (page: Page, open: (place: string) => Promise<unknown>) => Promise<void>,
): Promise<void> {
  const executablePath = process.env.CHROMIUM ?? onPath("chromium");
  if (!executablePath) throw new Error("This topic needs chromium on PATH, or its path in CHROMIUM.");
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  try {
    const page = await browser.newPage();
    await page.goto((await home.command("dashboard")).trim());
    await page.waitForSelector("#needs");
    await page.goto("about:blank");
    await use(page, (place) => page.goto(url + place, { waitUntil: "commit" }));
  } finally {
    await browser.close();
  }
}

/** Resolves once the page has painted something that matches. Playwright's own waits look only every 100 ms or more. */
export async function drawn(page: Page, selector: string, text = ""): Promise<void> {
  await page.evaluate(`(async (selector, text) => {
    const end = Date.now() + 60_000;
    while (![...document.querySelectorAll(selector)].some((each) => each.textContent.includes(text))) {
      if (Date.now() > end) throw new Error("The page never showed " + selector);
      await new Promise(requestAnimationFrame);
    }
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  })(...${JSON.stringify([selector, text])})`);
}
