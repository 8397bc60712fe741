import { expect, test } from "vitest";
import { violationsIn } from "./support/axe.js";
import { newPage } from "./support/browser.js";
import { looks, showcase } from "./support/showcase.js";

test("every page passes axe, light on a desk and dark on a phone, and fetches only the libraries that it needs", {
  timeout: 240_000,
}, async (context) => {
  const { url, tour } = await showcase();
  for (const options of [looks.light, { ...looks.phone, ...looks.dark }]) {
    const page = await newPage(context, url, options);
    const firstNeededBy = {};
    const fetched = new Set();
    page.on("request", (request) => fetched.add(/([a-z-]+)-[\w-]{8}\.mjs$/.exec(request.url())?.[1]));
    await tour(page, async (name) => {
      expect.soft(await violationsIn(page), name).toEqual([]);
      expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(options.viewport.width);
      for (const part of fetched) if (part) firstNeededBy[part] ??= name;
    });
    expect(firstNeededBy).toEqual({ markdown: "task", viewer: "task", "plan-graph": "plan", "spend-chart": "host" });
  }
});
