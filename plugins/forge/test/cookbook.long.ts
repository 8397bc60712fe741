import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { startScriptedModel } from "@docket-agent/core/testing";
import { blocksOf, reader } from "@docket-agent/test-kit/reader";
import { call, done, verdict } from "@docket-agent/test-kit/script";
import { expect, onTestFinished, test } from "vitest";
import { startGitHub, token } from "./support/github.js";

const fix = `sed -i.bak 's/toLowerCase()/&.replace(\\/[,!]\\/g, "")/' slugify.js && rm slugify.js.bak`;

test("the cookbook goes from an issue to a pull request", async () => {
  const model = await startScriptedModel((request) => {
    if (!request.body.tools) return verdict();
    return request.messages.at(-1).role === "tool" ? done() : call("shell", { command: fix });
  });
  onTestFinished(() => model.close());
  const github = await startGitHub();
  const { follow, type, root } = await reader({ "http://localhost:11434/v1": model.url }, { FORGE_TOKEN: token });
  await follow("tutorial.md", "1. Choose a model");
  await follow("tutorial.md", "2. Describe your project");
  await type(`git push -q "${github.folder}" HEAD:refs/heads/main`);

  const [config, commands] = blocksOf("cookbook.md", "From issue to pull request");
  const section = config.text.replace(/( +)url: .*/, `$1url: ${github.url}\n$1type: github`);
  appendFileSync(join(root, ".docket/docket.yaml"), section);
  github.label(github.open("Fix the failing test"), "ann");
  let printed = "";
  for (const line of commands.text.trim().split("\n")) printed += await type(line);

  expect(printed).toContain(`${github.url}/pull/2`);
  const [pull] = github.pulls();
  expect(pull.body).toMatch(/^Closes #1\n.*npm test/s);
  expect(github.git(`git diff --name-only main ${pull.head}`)).toBe("slugify.js");
});
