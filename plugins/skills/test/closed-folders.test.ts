import { chmodSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createAnswer } from "../dist/answer.js";
import { Catalog } from "../dist/catalog.js";

test("a folder that cannot be read is reported, and costs only what it holds", async () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "docket-skills-")));
  const closed = [".agents/skills", "skills/backups/private"].map((name) => join(root, name));
  for (const folder of closed) mkdirSync(folder, { recursive: true });
  writeFileSync(join(root, "skills/backups/SKILL.md"), "---\ndescription: Dumps.\n---\nRestore it.\n");
  chmodSync(root, 0o755);
  for (const folder of closed) chmodSync(folder, 0);
  // Root may read anything.
  const user = process.geteuid();
  process.seteuid(user || 65534);
  onTestFinished(() => {
    process.seteuid(user);
    for (const folder of closed) chmodSync(folder, 0o700);
    rmSync(root, { recursive: true });
  });

  const reported = [];
  const answer = createAnswer(new Catalog(root, (path) => reported.push(path)));
  expect(await answer({}, root)).toEqual({ text: "- backups: Dumps." });
  expect(reported).toEqual([closed[0]]);
  expect((await answer({ name: "backups" }, root)).text).toContain("Restore it.");
});
