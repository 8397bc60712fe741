// A large change, opened in the dashboard from a blank tab.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Script } from "@docket-agent/core/testing";
import { whileServing } from "../../home.js";
import { passes } from "../../scripted-home.js";
import type { Feature } from "../feature.js";
import { drawn, inBrowser, onBothStores } from "../interfaces.js";

const command = "cp ../new/*.ts .";
const script =
  (): Script =>
  ({ model, turn }) => {
    if (model === "reviewer") return passes;
    return turn === 0 ? { calls: [{ name: "shell", input: { command } }] } : "Renamed.\nSTEP-STATUS: complete";
  };

/** Every line is replaced, so half of the diff's lines are removed and half are added. */
function writeFiles(folder: string, files: number, lines: number, name: string): void {
  mkdirSync(folder, { recursive: true });
  for (let file = 0; file < files; file++) {
    const line = (_: unknown, at: number) =>
      `export const value${at} = ${name}("item ${file}/${at}", { size: ${at} });\n`;
    writeFileSync(join(folder, `part-${file}.ts`), Array.from({ length: lines / files / 2 }, line).join(""));
  }
}

const roles = { reviewer: { model: "mock/reviewer", maxInputBytes: 20_000_000 } };

const diffIn = (files: number): Feature => ({
  unit: `lines of a diff, in ${files} ${files === 1 ? "file" : "files"}`,
  usual: 5000,
  measure: (lines) =>
    onBothStores({ script, config: { roles, gates: { sandbox: "none" } } }, (home, time) => {
      writeFiles(home.workspace, files, lines, "fetch");
      writeFiles(join(home.workspace, "../new"), files, lines, "load");
      return whileServing(home, async (host) => {
        const submit = ["submit", "Rename it.", "--workspace", home.workspace, "--allow", command, "--json"];
        const { id } = JSON.parse(await home.command(...submit));
        // The larger diff is too large for a judge, so its task blocks.
        await host.get(`v1/tasks/${id}/wait?waitMs=120000`);
        await inBrowser(home, host, async (page, open) => {
          await page.setViewportSize({ width: 1280, height: 1000 });
          await time("task page, until the diff is in colour", async () => {
            await open(`#/tasks/${id}`);
            await drawn(page, ".changes .diff-code-edit", "load");
          });
          assert.match(await page.locator(".changes .counts").first().innerText(), new RegExp(`\\+${lines / 2} `));
          await time("scrolling to its last line", async () => {
            await page.evaluate('[...document.querySelectorAll(".changes .file")].at(-1).scrollIntoView(false)');
            await drawn(page, ".changes .file:last-of-type > :last-child .diff-code", `/${lines / files / 2 - 1}"`);
          });
        });
      });
    }),
});

export const features = [diffIn(1), diffIn(50)];
