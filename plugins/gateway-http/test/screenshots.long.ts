// Draws the dashboard for the docs, into out/screenshots: npx vitest run --mode long screenshots
import { test } from "vitest";
import { newPage } from "./support/browser.js";
import { call, done, homeWith, serve, silence, verdict } from "./support/gateway.js";

const step = (task, tier, reason, evidence, after, writes, outcomes) => ({
  task,
  tier,
  reason,
  evidence,
  after,
  writes,
  outcomes,
});
const steps = [
  step(
    "Find why slugify drops accented letters",
    "medium",
    "It takes some diagnosis.",
    "The faulty line is named.",
    [],
    [],
    [1],
  ),
  step("Fix slugify and add a test", "simple", "The change is small.", "The new test passes.", [1], ["src"], [1]),
  step(
    "Describe the fix in the changelog",
    "simple",
    "It is one line.",
    "The changelog has the entry.",
    [1],
    ["CHANGELOG.md"],
    [2],
  ),
  step("Push the branch for review", "simple", "It is one command.", "The push succeeded.", [2, 3], [], [2]),
];

const scripts = {
  [steps[0].task]: [
    call("search", { pattern: "slugify" }),
    call("read_file", { path: "src/slugify.js" }),
    done("Line 1 strips every character outside a-z without first separating letters from their accents."),
  ],
  [steps[1].task]: [
    call("write_file", { path: "src/slugify.test.js", content: "// café\n" }),
    done("Added the fix and a test."),
  ],
  [steps[2].task]: [call("write_file", { path: "CHANGELOG.md", content: "Keep accents.\n" }), done("Added the entry.")],
  [steps[3].task]: [call("shell", { command: "git push origin fix/slugify-accents" })],
  "Renew the": ["The DNS provider’s API key is not among the task’s secrets.\nSTEP-STATUS: blocked"],
  "Find the flaky": [silence],
};

function worker({ messages, turn }) {
  const brief = messages[1].content
    .split(/# Your step \(\d+ of [2-9]/)
    .at(-1)
    .slice(0, 200);
  const [, lines = [done()]] = Object.entries(scripts).find(([start]) => brief.includes(start)) ?? [];
  return lines[turn];
}

test("screenshots, with a scripted model", async (context) => {
  const prices = { input: 3, output: 15 };
  const roles = Object.fromEntries(
    Object.entries({ dispatcher: "planner", simple: "small", medium: "mid", reviewer: "reviewer" }).map(
      ([role, name]) => [role, { model: `scripted/${name}`, prices }],
    ),
  );
  const home = await homeWith({
    worker,
    planner: [JSON.stringify({ steps })],
    reviewer: [verdict("completed", "The recorded calls bear the report out.")],
  });
  const providers = { scripted: { type: "openai", baseUrl: home.model.url } };
  home.configure({ providers, roles, gates: { sandbox: "none" }, plugins: { "gateway-http": { port: 0 } } });
  home.write("src/slugify.js", 'export const slugify = (text) => text.toLowerCase().replace(/[^a-z]+/g, "-");\n');
  const { host, url, link } = await serve(home);
  for (const task of ["Summarise last night’s backup logs", "Update the lockfile", "Renew the wildcard certificate"]) {
    await host.run({ task });
  }
  const outcomes = ["“café” becomes “cafe”.", "The fix is up for review."];
  const { id } = await host.run({ task: "Make slugify keep accented letters", strategy: "parallel", outcomes });
  await host.submit({ task: "Find the flaky test in the payments suite" });

  const looks = {
    light: { viewport: { width: 1200, height: 965 } },
    dark: { colorScheme: "dark" },
    phone: { viewport: { width: 380, height: 800 }, hasTouch: true },
  };
  for (const [look, options] of Object.entries(looks)) {
    const page = await newPage(context, url, options);
    const shoot = async (name, address, ready) => {
      await page.goto(address);
      await page.locator(ready).first().waitFor();
      await page.screenshot({ path: `out/screenshots/${name}-${look}.png`, fullPage: look === "phone" });
    };
    await shoot("sign-in", url, "input");
    await shoot("home", link, "main:has(.need) .tasks li");
    await shoot("task", `${url}#/tasks/${id}`, "main:has(#step-2 .call)");
    await shoot("new", `${url}#/new`, "form");
  }
});
