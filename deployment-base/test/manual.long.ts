import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { startScriptedModel } from "@docket-agent/core/testing";
import { write } from "@docket-agent/test-kit/home";
import { blocksOf, reader } from "@docket-agent/test-kit/reader";
import { call, done, verdict } from "@docket-agent/test-kit/script";
import { expect, onTestFinished, test } from "vitest";

const fix = `sed -i.bak 's/toLowerCase()/&.replace(\\/[,!]\\/g, "")/' slugify.js && rm slugify.js.bak`;

/** The model fixes the example, unless it is the 4B one. */
async function withModel() {
  const model = await startScriptedModel((request) => {
    if (!request.body.tools) return verdict();
    if (request.model === "qwen3:4b" || request.messages.at(-1).role === "tool") return done();
    const isFollowUp = JSON.stringify(request.messages).includes("CHANGES.md");
    return call("shell", { command: isFollowUp ? "echo Fixed. > CHANGES.md" : fix });
  });
  onTestFinished(() => model.close());
  return reader({ "http://localhost:11434/v1": model.url });
}

async function afterSetUp() {
  const user = await withModel();
  await user.follow("tutorial.md", "1. Choose a model");
  await user.follow("tutorial.md", "2. Describe your project");
  return user;
}

test("the tutorial", async () => {
  const { follow, type } = await afterSetUp();
  expect(await follow("tutorial.md", "3. Run a task")).toMatch(/Check +`npm test` .*passes/);
  expect(await follow("tutorial.md", "4. Look, and ask for more")).toContain("+++ b/slugify.js");
  expect(await type("git status --short")).toBe(" M slugify.js\n?? CHANGES.md\n");
  await follow("tutorial.md", "5. Take it back");
  expect(await type("git status --short")).toBe("");
  await follow("tutorial.md", "6. Work beside it");
  expect(await type("npm test && git status --short")).toContain("fail 0");
});

test("a test is fixed overnight", async () => {
  const { follow, type } = await withModel();
  expect(await follow("cookbook.md", "Fix a test overnight on a local model")).toMatch(/Check +`npm test` .*passes/);
  expect(await type("npm test")).toContain("fail 0");
});

test("a nightly job", async () => {
  const { follow, tasks } = await afterSetUp();
  await follow("cookbook.md", "A nightly job");
  expect(await tasks()).toMatchObject([{ status: "completed", origin: "schedule/nightly" }]);
});

test("a model is chosen", async () => {
  const { follow, type, shop } = await afterSetUp();
  const tests = readFileSync(join(shop, "slugify.test.js"), "utf8");
  write(join(shop, "slugify.test.js"), tests.slice(0, tests.lastIndexOf("test(")));
  await type("git commit -qam 'Test only the hyphens'");
  write(join(shop, "slugify.test.js"), tests);
  await type(`${fix} && git commit -qam 'Drop punctuation from slugs'`);
  const printed = await follow("cookbook.md", "Choose a model");
  expect(printed).toMatch(/qwen3:4b +0 of 1/);
  expect(printed).toMatch(/qwen3:8b +1 of 1/);
});

test("a lost home is recovered", async () => {
  const { follow, type, root } = await withModel();
  await follow("tutorial.md", "1. Choose a model");
  await type('cd ~/code/shop && docket submit "Do this later."');
  const [backup, restore] = blocksOf("cookbook.md", "Recover a lost home");
  await type(backup.text);
  rmSync(join(root, ".docket"), { recursive: true });
  let printed = "";
  for (const line of restore.text.trim().split("\n")) printed += await type(line);
  expect(printed).toContain("Do this later.");
});
