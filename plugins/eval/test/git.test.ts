import { chmodSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder, write } from "@docket-agent/test-kit/home";
import { expect, onTestFinished, test, vi } from "vitest";
import { git } from "../src/tasks/git.js";

test("a git that lies in the repository is not run, though the PATH has a relative folder", async () => {
  const folder = temporaryFolder();
  chmodSync(write(join(folder, "bin/git"), "#!/bin/sh\necho Planted.\n"), 0o755);
  vi.stubEnv("PATH", `bin:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await git(folder, "--version")).toMatch(/^git version/);
});
