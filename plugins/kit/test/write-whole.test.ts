import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@docket-agent/test-kit/files";
import { expect, test } from "vitest";
import { writeWhole } from "../dist/write-whole.js";

test("a file is replaced with the mode that is asked for, and a failure leaves no draft", () => {
  const folder = temporaryFolder();
  const [file, inTheWay] = [join(folder, "file"), join(folder, "folder")];
  writeFileSync(file, "old", { mode: 0o644 });
  writeWhole(file, "new", { mode: 0o600 });
  expect([readFileSync(file, "utf8"), statSync(file).mode & 0o777]).toEqual(["new", 0o600]);

  mkdirSync(inTheWay);
  expect(() => writeWhole(inTheWay, "secret")).toThrow("EISDIR");
  expect(readdirSync(folder).sort()).toEqual(["file", "folder"]);
});
