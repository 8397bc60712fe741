// The recipes that need npm's registry or a packed release.
import { copyFileSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { startScriptedModel } from "@docket-agent/core/testing";
import { reader } from "@docket-agent/test-kit/reader";
import { call, cast, done, verdict } from "@docket-agent/test-kit/script";
import { expect, onTestFinished, test } from "vitest";
import { npmPack } from "../dist/package/tarballs.js";
import { checkout } from "../dist/repo/workspace.js";

const timeout = 600_000;

async function withHome(worker) {
  const play = cast({ worker });
  const model = await startScriptedModel((request) => (request.body.tools ? play(request) : verdict()));
  onTestFinished(() => model.close());
  const npm = { npm_config_userconfig: join(homedir(), ".npmrc"), npm_config_cache: join(homedir(), ".npm") };
  const user = await reader({ "http://localhost:11434/v1": model.url }, { ...npm, ...process.env });
  await user.follow("tutorial.md", "1. Choose a model");
  return user;
}

test("the cookbook's judge sends a TODO back", { timeout }, async () => {
  const writes = (text) => call("shell", { command: `echo ${text} > notes.txt` });
  const { follow, type, shop } = await withHome([writes("TODO"), done(), writes("Done"), done()]);
  await follow("cookbook.md", "Write a judge");
  await type("sed -i.bak 's/^judges:.*/judges: [checks, no-todo, model]/' ~/.docket/docket.yaml");
  expect(await type('cd ~/code/shop && docket run "Write the notes."')).toContain("Finish this: +TODO");
  expect(readFileSync(join(shop, "notes.txt"), "utf8")).toBe("Done\n");
});

test("the cookbook's upgrade keeps the tasks", { timeout }, async () => {
  const { follow, type, tasks, root } = await withHome([done()]);
  await type('docket run "Say hello." --workspace ~/code/shop');
  const [tarball] = await npmPack([checkout], root);
  copyFileSync(tarball, join(root, "docket-0.1.1.tgz"));
  await follow("cookbook.md", "Upgrade");
  expect(await type("command -v docket")).toBe(`${root}/npm/bin/docket\n`);
  expect(await tasks()).toMatchObject([{ status: "completed" }]);
});
