import { spawn } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder, write } from "@docket-agent/test-kit/home";
import { expect, onTestFinished, test, vi } from "vitest";
import { gitOn } from "../src/tasks/git.js";

test("a git that lies in the repository is not run, though the PATH has a relative folder", async () => {
  const folder = temporaryFolder();
  chmodSync(write(join(folder, "bin/git"), "#!/bin/sh\necho Planted.\n"), 0o755);
  vi.stubEnv("PATH", `bin:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const git = gitOn({ spawn: ([program, ...args], cwd, env) => spawn(program, args, { cwd, env }) });
  expect(await git.text(folder, "--version")).toMatch(/^git version/);
});
