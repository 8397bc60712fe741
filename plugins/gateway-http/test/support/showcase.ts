import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { call, done, homeWith, plan, serve, silence, stuck, verdict } from "./gateway.js";

const step = (task, tier, evidence, after, writes, outcomes = [1]) => ({
  task,
  tier,
  reason: "It is a small change.",
  evidence,
  after,
  writes,
  outcomes,
});
const steps = [
  step("Find why sign-in is slow", "medium", "The slow query is named.", [], []),
  step("Read the session code", "simple", "Its callers are listed.", [], []),
  step("Add the index", "simple", "The migration exists.", [1], ["db"]),
  step("Cache the user lookup", "medium", "The cache is used.", [1], ["src"]),
  step("Expire cached sessions", "simple", "A test shows it.", [2, 4], ["src"]),
  step("Measure sign-in again", "simple", "The timings are shown.", [3, 5, 1], []),
  step("Push the branch for review", "simple", "The push succeeded.", [6, 2], []),
];

const slugify = `export function slugify(text) {
  return text
    .toLowerCase()
    .replace(/[^a-z]+/g, "-")
    .replace(/^-|-$/g, "");
}
`;
const slugTest = `import assert from "node:assert/strict";
import { slugify } from "../src/slugify.js";

assert.equal(slugify("Hello, world"), "hello-world");
`;
const fix = `    .normalize("NFD")\n    .replace(/\\p{Mark}/gu, "")\n    .toLowerCase()\n    .replace(/[^a-z0-9]+/g, "-")`;
const check = "node test/slugify.test.js";
const report = `\`slugify\` dropped every letter outside **a–z**, so “café” became “caf”.

- Letters are now split from their accents, and only the accents go.
- Digits are kept too.
- A new test covers both.`;

const scripts = {
  "Make slugify": [
    { calls: ["src/slugify.js", "test/slugify.test.js"].map((path) => ({ name: "read_file", input: { path } })) },
    call("read_file", { path: "CHANGELOG.md" }),
    call("edit_file", {
      path: "src/slugify.js",
      old_text: `    .toLowerCase()\n    .replace(/[^a-z]+/g, "-")`,
      new_text: fix,
    }),
    call("write_file", {
      path: "test/slugify.test.js",
      content: `${slugTest}assert.equal(slugify("Café 24"), "cafe-24");\n`,
    }),
    call("shell", { command: check }),
    done(report),
  ],
  "Push the branch": [call("shell", { command: "git push origin faster-sign-in", outsideSandbox: true })],
  "Renew the": [stuck("Which DNS provider holds example.com? Its key is not among the task’s secrets.")],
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

/** A host, on a scripted model with made-up prices, that has something to show on every page. */
export async function showcase() {
  const roles = Object.fromEntries(
    Object.entries({ dispatcher: "planner", simple: "small", medium: "mid", reviewer: "reviewer" }).map(
      ([role, name]) => [role, { model: `scripted/${name}`, prices: { input: 3, output: 15 } }],
    ),
  );
  const planner = ({ messages }) =>
    JSON.stringify(messages).includes("sign-in faster") ? plan(...steps) : plan({ ...steps[2], after: [] }, steps[3]);
  const reviewer = [verdict("completed", "The diff and the recorded calls bear the report out.")];
  const home = await homeWith({ worker, planner, reviewer });
  const site = join(home.root, "site");
  mkdirSync(site);
  home.configure({
    providers: { local: undefined, scripted: { type: "openai", baseUrl: home.model.url } },
    roles: { ...roles, high: "scripted/large" },
    projects: { shop: { path: home.workspace }, site: { path: site } },
    plugins: { "gateway-http": { port: 0 } },
  });
  home.write("package.json", '{ "type": "module" }\n');
  home.write("src/slugify.js", slugify);
  home.write("test/slugify.test.js", slugTest);
  const gateway = await serve(home);
  const { host, url } = gateway;
  const schedule = {
    name: "backups",
    cron: "30 2 * * *",
    timeZone: "UTC",
    task: { task: "Check last night’s backup", workspace: site },
  };
  await host.operator.callService({ id: "schedules", name: "add", input: schedule });
  await host.operator.callService({ id: "schedules", name: "run", input: { name: "backups" } });
  const outcomes = ["Sign-in takes under 100 ms."];
  const [, reviewed, planned] = await Promise.all([
    host.run({ task: "Renew the wildcard certificate", workspace: site }),
    host.run({ task: "Make slugify keep accented letters", checks: [check], allow: [check] }),
    host.run({ task: "Speed up the user lookup", strategy: "parallel", approve: "plan", outcomes }),
  ]);
  const waiting = await host.run({ task: "Make sign-in faster", strategy: "parallel", outcomes, workspace: site });
  await host.submit({ task: "Find the flaky test in the payments suite" });

  const click = (page, selector) => page.locator(selector).first().click();
  /** Each brings a signed-in page to a state, and waits until that is drawn. */
  const pages = {
    home: ["#/", "main:has(.need) .tasks li"],
    tasks: ["#/tasks", ".tasks li", (page) => click(page, ".tasks input")],
    task: [`#/tasks/${reviewed.id}`, "main:has(.markdown):has(.verdict) .file"],
    record: [
      `#/tasks/${reviewed.id}`,
      ".calls",
      async (page) => {
        await page.locator(".file").first().scrollIntoViewIfNeeded();
        await click(page, ".changes .diff-gutter-insert button");
        await page.keyboard.insertText("Keep underscores too.");
        for (const tool of ["edit_file", "shell"]) await click(page, `.calls summary:has-text("${tool}")`);
        await page.locator(".last-verdicts summary").last().click();
        await page.locator("main:has(.given .file):has(.edit):has(.calls .terminal)").waitFor();
      },
    ],
    plan: [`#/tasks/${waiting.id}`, ".graph"],
    "plan-editor": [`#/tasks/${planned.id}`, ".graph", (page) => click(page, 'button:text("Edit plan")')],
    host: ["#/host", "main:has(canvas) [aria-label=Schedules] table"],
    new: ["#/new", "form:has(option:text('shop'))", (page) => click(page, "summary")],
  };
  /** Calls `look` with each page in turn, from the sign-in page on. */
  async function tour(page, look) {
    await page.goto(url);
    await page.locator("input").waitFor();
    await look("sign-in");
    await page.goto((await host.operator.callService({ id: "gateway", name: "link" })).result.link);
    await page.locator("#needs").waitFor();
    for (const [name, [place, ready, prepare]] of Object.entries(pages)) {
      await page.goto(url + place);
      await page.locator(ready).first().waitFor();
      await prepare?.(page);
      await page.getByText("Loading…").first().waitFor({ state: "detached" });
      await look(name);
    }
  }
  return { ...gateway, tour };
}

export const looks = {
  light: { viewport: { width: 1200, height: 900 } },
  dark: { colorScheme: "dark" },
  phone: { viewport: { width: 380, height: 800 }, hasTouch: true },
};
