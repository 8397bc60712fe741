// Draws the dashboard for the docs, into out/screenshots: npx vitest run --mode long screenshots
import { test } from "vitest";
import { newPage } from "./support/browser.js";
import { looks, showcase } from "./support/showcase.js";

test("screenshots, with a scripted model", { timeout: 300_000 }, async (context) => {
  const { url, tour, home } = await showcase();
  for (const [look, options] of Object.entries(looks)) {
    const page = await newPage(context, url, options);
    // The pages name a folder such as a user would have, in place of the temporary one.
    await page.route(/\/v1\/(tasks\/\w+|overview|projects)$/, async (route) => {
      const response = await route.fetch();
      const body = (await response.text()).replaceAll(home.workspace, "/srv/shop").replaceAll(home.root, "/srv");
      await route.fulfill({ response, body });
    });
    await tour(page, async (name) => {
      const path = `out/screenshots/${name}-${look}.png`;
      if (name === "task" && look === "light") await page.screenshot({ path: "out/screenshots/dashboard.png" });
      // A diff is painted only near the screen, so the screen is made as tall as the page.
      const size = page.viewportSize();
      await page.setViewportSize({ ...size, height: await page.evaluate(() => document.documentElement.scrollHeight) });
      await page.locator(".unpainted").first().waitFor({ state: "detached" });
      await page.screenshot({ path, fullPage: true });
      await page.setViewportSize(size);
    });
    await page.unrouteAll({ behavior: "wait" });
  }
});
