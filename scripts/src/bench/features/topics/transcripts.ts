// One large task, followed while it runs and read afterwards.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TaskDetail } from "@docket-agent/core";
import type { Script } from "@docket-agent/core/testing";
import { type Home, whileServing } from "../../home.js";
import { passes } from "../../scripted-home.js";
import type { Feature } from "../feature.js";
import { drawn, inBrowser, onBothStores, prints, type Time } from "../interfaces.js";

const report = "All was read.\nSTEP-STATUS: complete";

/** A worker that makes that many calls, one a turn. A request with no tools asks for a summary. */
const calling = (calls: number, call: (number: number) => { name: string; input: object }) => (): Script => {
  let made = 0;
  return ({ model, body }) => {
    if (model === "reviewer") return passes;
    if (!body.tools) return "Files were read.";
    return made < calls ? { calls: [call(++made)] } : report;
  };
};

async function runAndRead(home: Home, time: Time, file: object, calls: number): Promise<void> {
  const path = join(home.root, "task.json");
  writeFileSync(path, JSON.stringify({ task: "Read it all.", workspace: home.workspace, ...file }));
  let task = {} as TaskDetail;
  const commands = async (through: string) => {
    await time(`show, ${through}`, () => prints(home, ["show", task.id], /is completed/));
    await time(`logs, ${through}`, () => prints(home, ["logs", task.id], /Z {6}(read_file|shell) /, calls));
  };
  await whileServing(home, async (host) => {
    await time("run and follow, socket", async () => {
      task = JSON.parse(await home.command("run", "--file", path, "--json"));
    });
    const { id, revision, steps } = task;
    await commands("socket");
    await time("logs --json, socket", () => prints(home, ["logs", id, "--json"], /^ {4}"at":/, revision));
    await time("show, HTTP", async () => assert.equal((await host.get<TaskDetail>(`v1/tasks/${id}`)).id, id));
    await time("stream, HTTP", async () => {
      const { body } = await host.request(`v1/tasks/${id}/stream`);
      let tail = "";
      for await (const chunk of body ?? []) {
        tail = tail.slice(-100) + Buffer.from(chunk).toString("latin1");
        if (tail.includes(`\nid: ${revision}\n`)) return;
      }
      throw new Error("The stream ended early.");
    });
    await inBrowser(home, host, async (page, open) => {
      await time("task page", async () => {
        await open(`#/tasks/${id}`);
        await drawn(page, ".trail", `${revision.toLocaleString("en-US")} events`);
      });
      assert.equal(await page.locator(".step").count(), steps.length);
      await time("a call's output on it", async () => {
        await page.evaluate('[...document.querySelectorAll(".calls summary")].at(-1).click()');
        await drawn(page, ".calls .output", "line");
      });
      await time("its audit trail", async () => {
        await page.evaluate('document.querySelector(".trail summary").click()');
        await drawn(page, ".trail details details:last-of-type", "completed");
      });
    });
  });
  await commands("no host");
}

const read = (number: number) => ({ name: "read_file", input: { path: `${number}.txt` } });

function writeFiles({ workspace }: Home, files: number, bytes: number): void {
  for (let file = 1; file <= files; file++) {
    const lines = Array.from({ length: bytes / 50 }, (_, line) => `line ${line} of file ${file} `.padEnd(49, "."));
    writeFileSync(join(workspace, `${file}.txt`), lines.join("\n"));
  }
}

const config = { roles: { medium: { model: "mock/worker", maxInputBytes: 64_000 } } };

export const features: Feature[] = [
  {
    unit: "turns of one task, with 5 kB of tool output each",
    usual: 60,
    measure: (turns) =>
      onBothStores({ script: calling(turns, read), config }, (home, time) => {
        writeFiles(home, turns, 5000);
        return runAndRead(home, time, {}, turns);
      }),
  },
  {
    unit: "kB of output from each of 30 commands",
    usual: 90,
    measure(kilobytes) {
      const cat = (number: number) => ({ name: "shell", input: { command: `cat ${number}.txt` } });
      const allow = Array.from({ length: 30 }, (_, index) => cat(index + 1).input.command);
      const settings = { script: calling(30, cat), config: { ...config, gates: { sandbox: "none" } } };
      return onBothStores(settings, (home, time) => {
        writeFiles(home, 30, kilobytes * 1000);
        return runAndRead(home, time, { allow }, 30);
      });
    },
  },
  {
    unit: "steps of one plan",
    usual: 10,
    measure: (length) =>
      onBothStores({}, (home, time) => {
        writeFileSync(join(home.workspace, "notes.txt"), "One line.\n");
        const steps = Array.from({ length }, (_, index) => ({ task: `Read the notes for part ${index + 1}.` }));
        return runAndRead(home, time, { steps }, length);
      }),
  },
];
