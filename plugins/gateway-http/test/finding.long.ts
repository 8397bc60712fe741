import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { answers } from "../dist/openapi/schemas.js";
import { button, order, says, shows, signedIn } from "./support/browser.js";
import { done, eventually, homeWith, serve, startGateway, stuck } from "./support/gateway.js";

async function withProject(parts, config = {}) {
  const home = await homeWith(parts);
  const path = join(home.root, "shop");
  mkdirSync(path);
  home.configure({ projects: { shop: { path } }, plugins: { "gateway-http": { port: 0 } }, ...config });
  return serve(home);
}

const lists = (page, titles) =>
  eventually(async () =>
    expect(await page.locator(".tasks .pick").allTextContents()).toEqual(titles.map((title) => `Select ${title}`)),
  );

test("a project is picked in the form, and tasks are found by words, status, project and day, all in the address", async (context) => {
  const gateway = await withProject({ worker: [done("Met a walrus."), stuck(), done()] });
  await gateway.host.run({ task: "Swim." });
  await gateway.host.run({ task: "Dive.\nLook for a narwhal." });
  // Its day is never UTC's.
  const timezoneId = new Date().getUTCHours() < 10 ? "Pacific/Pago_Pago" : "Pacific/Kiritimati";
  const page = await signedIn(context, gateway, "#/new", { timezoneId });
  await page.getByLabel("What should be done?").fill("Sell.");
  await page.getByLabel("Project").selectOption("shop");
  await button(page, "Submit task").click();
  await shows(page, "completed");

  await page.getByRole("link", { name: "Tasks", exact: true }).click();
  await page.getByLabel("Search").pressSequentially("WALRUS");
  await lists(page, ["Swim."]);
  await page.getByLabel("Search").fill("narwhal");
  await lists(page, ["Dive."]);
  await page.getByLabel("Status").selectOption("completed");
  await page.getByRole("link", { name: "Clear the filters." }).click();
  await page.getByLabel("Project").selectOption("shop");
  await lists(page, ["Sell."]);
  const dayIn = (days) =>
    new Date(Date.now() + days * 86_400_000).toLocaleDateString("en-CA", { timeZone: timezoneId });
  await page.getByLabel("From").fill(dayIn(1));
  await lists(page, []);
  await page.getByLabel("From").fill(dayIn(0));
  await page.getByLabel("To", { exact: true }).fill(dayIn(0));
  await page.waitForURL(`${gateway.url}#/tasks?project=shop&since=${dayIn(0)}&until=${dayIn(0)}`);
  await page.reload();
  await lists(page, ["Sell."]);
});

test("paging keeps the focus, a page that empties says so, and an order goes to many", async (context) => {
  let isStuck = true;
  const gateway = await startGateway({ worker: () => (isStuck ? stuck() : done()) });
  const { host } = gateway;
  const tasks = await Promise.all(Array.from({ length: 27 }, (_, index) => host.run({ task: `Task ${index}.` })));
  const page = await signedIn(context, gateway, "#/tasks?status=unfinished");
  await page.locator(".tasks li").nth(24).waitFor();
  await button(page, "Older").press("Enter");
  await page.locator(".tasks li").nth(2).waitFor({ state: "detached" });
  expect(await page.evaluate(() => document.activeElement.textContent)).toBe("Older");
  await page.reload();
  await page.getByText("Page 2").waitFor();
  await page.locator(".tasks li").nth(1).waitFor();
  await page.getByLabel("Select all").check();
  await order(page, "Cancel 2");
  await says(page, "Cancelled 2 tasks.");
  await page.getByText("This page has no tasks now.").waitFor();

  await page.goto(`${gateway.url}#/tasks`);
  await page.goto(`${gateway.url}#/tasks?status=cancelled`);
  await page.locator(".tasks li", { hasText: "cancelled" }).first().getByRole("checkbox").check();
  await order(page, "Retry 1");
  await says(page, /Retried 0 tasks\. 1 did not take the order:\sTask \w+ is cancelled/);

  isStuck = false;
  await page.getByRole("link", { name: "25 blocked" }).click();
  await order(page, "Retry all 25");
  await says(page, "Retried 25 tasks.");
  const ended = await Promise.all(tasks.map(host.settled));
  expect(ended.filter(({ status }) => status === "completed")).toHaveLength(25);
});

test("the host's page has spend by model and project, schedules' runs and providers' health", async (context) => {
  const roles = { medium: { model: "local/mid", prices: { input: 1000, output: 1000 } } };
  const gateway = await withProject({ worker: [done(), { status: 503 }] }, { roles });
  const { host, get } = gateway;
  const schedules = (name, input) => host.operator.callService({ id: "schedules", name, input });
  await schedules("add", {
    name: "nightly",
    cron: "0 3 1 1 *",
    timeZone: "UTC",
    task: { task: "Count.", workspace: join(gateway.home.root, "shop") },
  });
  await schedules("run", { name: "nightly" });
  const [fired] = (await host.operator.list({})).tasks;
  await host.settled(fired);
  const { costUsd } = (await host.operator.usage({})).find(({ model }) => model === "local/mid");
  const waiting = await host.submit();

  const page = await signedIn(context, gateway, "#/host");
  const row = (table, text) => page.getByRole("table", { name: table }).getByRole("row").filter({ hasText: text });
  expect(await row("Spend", "local/mid").textContent()).toContain(`$${costUsd.toFixed(costUsd < 1 ? 4 : 2)}`);
  expect(await row("Spend", "local/reviewer").textContent()).toContain("unknown");
  await button(page, "By project").click();
  await row("Spend", "shop").waitFor();
  const bars = (canvas) =>
    canvas
      .getContext("2d")
      .getImageData(0, 0, canvas.width, canvas.height / 2)
      .data.join()
      .includes("76,120,224,255");
  await eventually(async () => expect(await page.locator("canvas").evaluate(bars)).toBe(true));
  expect(await row("Schedules", "nightly").textContent()).toMatch(/completed.*in \d/);
  expect(await row("Schedules", "nightly").getByRole("link").getAttribute("href")).toBe(`#/tasks/${fired.id}`);
  await row("Providers", /down.*503.*1 task waiting/).waitFor();
  await page.goto(`${gateway.url}#/tasks/${waiting.id}`);
  await page.locator(".delay", { hasText: "503" }).waitFor();

  for (const name of ["Spend", "Providers", "Schedules", "Projects"])
    answers[name].parse((await get(`/v1/${name.toLowerCase()}`)).json);
  expect((await get("/v1/spend?days=many")).status).toBe(400);
});
