import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { reader } from "@docket-agent/test-kit/reader";
import { verdict } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";
import { playing } from "./support/home.js";

test("the cookbook's agent fixes a test, and reviews the fix", async () => {
  const { root, program, follow, type } = await reader();
  const fix = `node -e 'fs.writeFileSync("slugify.js", fs.readFileSync("slugify.js", "utf8").replace("()", "().replace(/[,!]/g, \\"\\")"))'`;
  // A reviewer starts in an empty folder.
  const saysOutput = `if [ "$STARTED_IN" = nothing ]; then echo '${verdict()}'; else ${fix}; echo Fixed.; fi`;
  const { command, env } = playing([[{ saysOutput }]]);
  copyFileSync(command[0], join(root, "bin/agent.mjs"));
  program("opencode", `read -r PLAY <<'END'\n${env.PLAY}\nEND\nexport PLAY\nexec node "$(dirname "$0")/agent.mjs"`);
  expect(await follow("cookbook.md", "Wrap the agent that you have")).toMatch(/Check +`npm test` .*passes/);
  expect(await type("npm test")).toContain("fail 0");
});
