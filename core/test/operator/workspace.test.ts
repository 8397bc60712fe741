import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@docket-agent/test-kit/home";
import { memoryHost } from "@docket-agent/test-kit/memory-host";
import { expect, test } from "vitest";

test("of all that plugins keep in the home's worktrees folder, only a task's worktree can be a workspace", async () => {
  const home = temporaryFolder();
  const host = await memoryHost({}, { home });
  const submitIn = (folder) => {
    const workspace = join(home, "worktrees", folder);
    mkdirSync(workspace, { recursive: true });
    return host.submit({ workspace });
  };
  for (const folder of ["", "snapshots", "attempts/a", "agents/0123456789ab-1-1-medium-one/home"])
    await expect(submitIn(folder), folder).rejects.toThrow("within a worker's reach");
  for (const folder of ["0123456789ab", "0123456789ab/src"]) expect((await submitIn(folder)).status).toBe("queued");
});
