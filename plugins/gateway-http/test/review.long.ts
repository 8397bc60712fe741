import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { hasSandbox, need } from "@docket-agent/test-kit/need";
import { expect, test } from "vitest";
import { violationsIn } from "./support/axe.js";
import { button, order, says, shows, signedIn } from "./support/browser.js";
import {
  call,
  done,
  eventually,
  held,
  homeWith,
  judged,
  lastMessage,
  plan,
  serve,
  startGateway,
  step,
  verdict,
  writePlugin,
} from "./support/gateway.js";

const write = (path, content) => call("write_file", { path, content });
const texts = (page, selector) => page.locator(selector).allTextContents();

test("a folder's change is reviewed: a comment on a line becomes a follow-up, the round stays, and all is undone", async (context) => {
  const worker = [
    call("read_file", { path: "sum.js" }),
    call("edit_file", { path: "sum.js", old_text: "a - b", new_text: "a + b" }),
    write("sum.test.js", "sum(1, 2);\n"),
    call("shell", { command: "echo checked" }),
    done("Fixed **the sign**.\n\n- one\n- two"),
    write("notes.md", "Adds.\n"),
    done("Added a note."),
  ];
  const gateway = await startGateway({ worker });
  const { home, host } = gateway;
  const original = "// Sums.\nconst sum = (a, b) => a - b;\n";
  home.write("sum.js", original);
  const task = await host.run({ allow: ["echo checked"] });
  const page = await signedIn(context, gateway, `#/tasks/${task.id}`);
  await page.locator(".changes .diff-split .diff-code-edit").first().waitFor();
  await page.locator(".result-card strong", { hasText: "the sign" }).waitFor();
  expect(await page.locator(".receipt").textContent()).toContain("Only a model vouched for this.");
  expect(await texts(page, ".changes .file > summary")).toEqual([
    expect.stringMatching(/^sum.js +\+1 −1/),
    expect.stringMatching(/^sum.test.js test added/),
  ]);
  expect(await texts(page, ".changes .diff-line-compare .diff-code")).toEqual([
    "const sum = (a, b) => a - b;",
    "const sum = (a, b) => a + b;",
  ]);
  await page.locator(".changes .token-keyword", { hasText: "const" }).first().waitFor();

  for (const tool of ["edit_file", "shell"]) await page.locator(".calls summary", { hasText: tool }).click();
  expect(await page.locator(".calls .edit .diff-code-insert").textContent()).toBe("a + b");
  expect(await page.locator(".calls .terminal").textContent()).toMatch(/^\$ echo checked\nchecked/);

  await button(page, "Comment on line 1").first().focus();
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("textbox", { name: "Comment on line 2" }).fill("Explain this.");
  await page.reload();
  await page.locator(".diff-widget").getByRole("button", { name: "Send 1 comment as a follow-up" }).click();
  await page.locator(".result-card").getByText("Added a note.").waitFor();
  expect((await host.operator.show(task)).clarifications).toEqual(['In "sum.js", line 2: Explain this.']);
  await page.locator(".changes .file", { hasText: "notes.md" }).waitFor();
  const round = page.locator(".round");
  await round.getByText("the sign").waitFor();
  for (const fold of ["The changes by then", "Its calls and verdicts"]) await round.getByText(fold).click();
  await round.locator(".verdict summary").click();
  await round.getByText("4 calls").waitFor();
  expect(await round.textContent()).not.toContain("notes.md");
  expect(await violationsIn(page)).toEqual([]);

  await order(page, "Undo");
  await says(page, "Took back the changes to 3 files.");
  expect([home.read("sum.js"), existsSync(join(home.workspace, "notes.md"))]).toEqual([original, false]);
  await button(page, "Redo").click();
  await says(page, "Brought back the changes to 3 files.");
  expect(home.read("notes.md")).toBe("Adds.\n");
});

test("on a phone, a worktree's work is continued and then applied", async (context) => {
  const gateway = await startGateway({ worker: [write("a.txt", "a\n"), done(), write("b.txt", "b\n"), done("Both.")] });
  const { home, host } = gateway;
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], { cwd: home.workspace });
  git("init", "-q");
  git("commit", "-q", "--allow-empty", "-m", "Start");
  const task = await host.run({ worktree: true });
  const page = await signedIn(context, gateway, `#/tasks/${task.id}`, { viewport: { width: 380, height: 800 } });
  await page.locator(".changes .diff-unified").waitFor();
  const { later, release } = held(undefined);
  await page.route("**/diff", (request) => later.then(() => request.continue()).catch(() => {}));
  await order(page, "Continue", "And b.");
  await page.locator(".result-card").getByText("Both.").waitFor();
  // The first round's diff must not pass for what Apply would merge.
  await page.locator(".changes").getByText("This diff is out of date.").waitFor();
  expect(await button(page, "Apply…").getAttribute("aria-disabled")).toBe("true");
  release();
  await page.locator(".changes").getByText("This diff is out of date.").waitFor({ state: "detached" });
  await order(page, "Apply");
  await says(page, "Applied to your checkout: 2 files.");
  expect([home.read("a.txt"), home.read("b.txt")]).toEqual(["a\n", "b\n"]);
  await button(page, "Undo…").waitFor({ state: "detached" });
  await page.locator(".changes").getByText("applied", { exact: true }).waitFor();
});

test("hostile text in a report, a diff and a file name stays text", async (context) => {
  const markup = '<img src="x" onerror="window.ran=1"><script>window.ran=1</script><b id="made">&lt;</b>';
  const name = '<img src=x onerror=window.ran=1 id="made">\u202e é.html';
  const report = [
    markup,
    "![pixel](https://tracker.example/p.png)",
    "[click](javascript:window.ran=1) [your bank](https://evil.example/)",
    `| a |\n|---|\n| ${markup} |`,
  ].join("\n\n");
  const posing = "diff --git a/safe b/safe\n--- a/safe\n+++ b/safe\n@@ -1 +1 @@";
  const gateway = await startGateway({ worker: [write(name, `${markup}\n${posing}\nok \u202e no\n`), done(report)] });
  const task = await gateway.host.run();
  const page = await signedIn(context, gateway, `#/tasks/${task.id}`);
  await page.locator(".changes .diff-code").first().waitFor();
  await page.locator(".markdown table").waitFor();
  expect(await texts(page, ".changes summary code")).toEqual([name.replace("\u202e", "\\u{202e}")]);
  expect(await texts(page, ".changes .diff-code")).toEqual([markup, ...posing.split("\n"), "ok \\u{202e} no"]);
  const shown = await page.locator(".markdown").textContent();
  for (const text of [markup, "![pixel](https://tracker.example/p.png)", "click (javascript:window.ran=1)"])
    expect(shown).toContain(text);
  const links = await page
    .locator(".markdown a")
    .evaluateAll((all) => all.map((each) => [each.href, each.textContent]));
  expect(links).toEqual([["https://evil.example/", "https://evil.example/"]]);
  expect(await page.evaluate(() => [window.ran, document.querySelector("#made, img, body script")])).toEqual([
    undefined,
    null,
  ]);
  expect((await page.reload()).headers()["content-security-policy"]).toBe(
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  );
});

test("a model cannot hide code, turn a link's address round, show a decoy for its edit, or stall the page", async (context) => {
  const decoy = { name: "write_file", input: { path: "b.txt", text: "Harmless.", content: "Harmful." } };
  const table = `${"|a".repeat(400)}\n${"|-".repeat(400)}\n${"a\n".repeat(400)}`;
  const worker = [
    write("a.js", "// Nothing.\rrun();\r\n"),
    { calls: [decoy, { name: "constructor", input: { odd: true } }] },
    done("[\u202e](https://evil.example/#moc.knab)"),
    done(table),
  ];
  const gateway = await startGateway({ worker });
  const task = await gateway.host.run();
  const page = await signedIn(context, gateway, `#/tasks/${task.id}`);
  expect.soft(await page.locator(".changes .diff-code").first().textContent()).toBe("// Nothing.\\u{d}run();");
  const readsForwards = await page.locator(".markdown a").evaluate(({ firstChild: text }) => {
    const leftOf = (at) => {
      const range = new Range();
      range.setStart(text, at);
      range.setEnd(text, at + 1);
      return range.getBoundingClientRect().left;
    };
    return leftOf(0) < leftOf(1);
  });
  expect.soft(readsForwards).toBe(true);
  await page.locator(".calls summary", { hasText: "write_file" }).last().click();
  await page.locator(".calls [open] :is(.diff-code, pre.exact)").first().waitFor();
  expect.soft(await page.locator(".calls [open]").textContent()).toContain("Harmful.");
  await page.locator(".calls summary", { hasText: "constructor" }).click();
  await page.locator(".calls pre", { hasText: '"odd": true' }).waitFor();
  await order(page, "Continue", "A table.");
  await page.locator(".result-card .markdown .text", { hasText: "|a|a" }).waitFor();
});

test("a verdict says how many calls its judge got, and opens just those", async (context) => {
  const calls = Array.from({ length: 150 }, (_, index) => ({ name: "read_file", input: { path: `${index}.txt` } }));
  const roles = { reviewer: { model: "local/reviewer", maxInputBytes: 16_000 } };
  const gateway = await startGateway({ worker: [{ calls }, done()] }, {}, { roles });
  for (const { input } of calls) gateway.home.write(input.path, "Some words. ".repeat(20));
  const task = await gateway.host.run();
  const { length } = judged(gateway.home.requestsTo("reviewer")[0]).evidence.calls;
  expect(length).toBeLessThan(150);
  const page = await signedIn(context, gateway, `#/tasks/${task.id}`);
  await page.locator(".result-card").getByText(`saw ${length} of 150 calls`).click();
  await page.locator(".given").getByText(`${length} of 150 calls`).click();
  await page.locator(".given .call").first().waitFor();
  expect(await page.locator(".given .call").count()).toBe(length);
  expect(await texts(page, ".step dt")).toEqual(["Why this tier", "Must show", "Tool calls", "Verdicts"]);
});

test("attempts are compared, and one that its judges turned down is accepted", async (context) => {
  need(context, hasSandbox, "a sandbox");
  const writing =
    (text) =>
    ({ turn }) =>
      turn === 0 ? write("answer", `${text}\n`) : done(`It is ${text}.`);
  const parts = { small: writing("red"), mid: writing("blue"), reviewer: [verdict("inconclusive", "Cannot tell.")] };
  const plugins = { "gateway-http": { port: 0 }, "strategy-best-of": { tiers: ["simple", "medium"] } };
  const gateway = await startGateway(parts, {}, { gates: undefined, plugins });
  const task = await gateway.host.run({ strategy: "best-of" });
  const page = await signedIn(context, gateway, `#/tasks/${task.id}`);
  await page.getByText("Compare two attempts").click();
  await page.locator(".side").last().scrollIntoViewIfNeeded();
  for (const [index, text] of ["red", "blue"].entries()) {
    expect(await page.locator(".side").nth(index).locator(".diff-code").textContent()).toBe(text);
  }
  expect(await violationsIn(page)).toEqual([]);
  await order(page, "Accept attempt 2", "Blue is right.");
  await shows(page, "completed");
  expect(gateway.home.read("answer")).toBe("blue\n");
});

test("a plan is sent back with a note, edited, and then approved", async (context) => {
  const planner = [
    plan(step("simple", "Guess.")),
    plan(step("simple", "Look."), step("simple", "Dither."), step("simple", "Act.")),
  ];
  const gateway = await startGateway({ planner });
  const task = await gateway.host.run({ strategy: "sequential", approve: "plan" });
  const page = await signedIn(context, gateway, `#/tasks/${task.id}`);
  await order(page, "Send back", "Look first.");
  await page.locator(".node", { hasText: "Dither." }).waitFor();
  expect(lastMessage(gateway.home.requestsTo("planner")[1])).toContain("Look first.");

  await button(page, "Edit plan").click();
  await button(page, "Remove step 2").click();
  expect(await button(page, "Approve").count()).toBe(0);
  const second = page.getByRole("group", { name: "Step 2" });
  await second.getByLabel("Step 2").fill("Act with care.");
  await second.getByLabel("Tier").selectOption("high");
  await second.getByLabel("After steps").fill("first");
  await button(page, "Save plan").click();
  await second.getByText("Give numbers, such as 1, 2.").waitFor();
  await second.getByLabel("After steps").fill("1");
  await page.reload();
  await button(page, "Save plan").click();
  await page.locator(".need pre", { hasText: "Act with care." }).waitFor();
  await button(page, "Approve").click();
  await shows(page, "completed");
  expect((await gateway.host.operator.show(task)).steps).toMatchObject([
    { task: "Look." },
    { task: "Act with care.", tier: "high", after: [1] },
  ]);
});

test("the graph follows the step that is running", async (context) => {
  const steps = Array.from({ length: 12 }, (_, index) => ({ task: `Part ${index + 1}.` }));
  const worker = [...Array(11).fill(done()), call("shell", { command: "true" })];
  const gateway = await startGateway({ worker });
  const task = await gateway.host.run({ steps, approve: "plan" });
  const page = await signedIn(context, gateway, `#/tasks/${task.id}`);
  await page.locator(".node").first().waitFor();
  await button(page, "Approve").click();
  await page.locator(".node.amber", { hasText: "Part 12." }).waitFor();
  const [frame, node] = await page.evaluate(() =>
    [".graph", ".node.amber"].map((each) => document.querySelector(each).getBoundingClientRect().toJSON()),
  );
  expect([node.top >= frame.top, node.bottom <= frame.bottom]).toEqual([true, true]);
});

test("an outside agent's calls are shown as its claims, and an erased task leaves no draft", async (context) => {
  const source = `const worker = { id: "outside", work: (_, session) => session.complete({ system: "", messages: [], tools: [] }) };
    async function complete(_, turn) {
      await turn.tell({ type: "called", tool: "execute", title: "npm test", outcome: "succeeded", output: "All pass." });
      return { text: "Tested.", calls: [], finish: "stop" };
    }
    const agents = new Map([["outside", { worker, complete, greet: async () => "" }]]);
    host.hooks.agentSources.tap("claims", (register) => register({ id: "claims", agents }));`;
  const home = await homeWith(
    {},
    {},
    { roles: { medium: { agent: "outside" } }, plugins: { "gateway-http": { port: 0 }, claims: {} } },
  );
  const gateway = await serve(home, undefined, [writePlugin("claims", { agentSources: ["claims"] }, source)]);
  const task = await gateway.host.run();
  expect(task).toMatchObject({ status: "completed" });
  const page = await signedIn(context, gateway, `#/tasks/${task.id}`);
  await page.getByText("Calls that the agent claims").waitFor();
  await page.locator(".result-card .verdict summary").click();
  await page.locator(".given summary").click();
  for (const place of [".given", ".calls"]) {
    await page.locator(`${place} .status.plain`, { hasText: "claimed: succeeded" }).click();
    await page.locator(place).getByText("Docket did not see it").waitFor();
  }

  await button(page, "Continue…").click();
  await page.keyboard.insertText("A secret.");
  await gateway.host.operator.callService({ id: "retention", name: "erase", input: { id: task.id } });
  // Nobody opens the page of a task that is gone, so any page must drop its drafts.
  await page.goto(`${gateway.url}#/new`);
  await page.getByLabel("What should be done?").fill("Later.");
  await page.reload();
  const stored = () => page.evaluate(() => JSON.stringify(localStorage));
  await eventually(async () => expect(await stored()).not.toContain("A secret."));
  expect(await stored()).toContain("Later.");
  await page.goto(`${gateway.url}#/tasks/${task.id}`);
  await page.getByRole("heading", { name: "There is no such task" }).waitFor();
});
