// Many tasks: submitted at once, listed, and all waiting for consent.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TaskSummary } from "@docket-agent/core";
import { type Home, whileServing } from "../../home.js";
import type { Feature } from "../feature.js";
import { drawn, inBrowser, onBothStores, prints } from "../interfaces.js";

function fileOf({ root, workspace }: Home, length: number, more = {}): string {
  const path = join(root, "tasks.jsonl");
  const line = (_: unknown, index: number) => JSON.stringify({ task: `Read note ${index}.`, workspace, ...more });
  writeFileSync(path, Array.from({ length }, line).join("\n"));
  return path;
}

const silence = () => () => () => {};
const row = /Read (note|the notes)/;

export const features: Feature[] = [
  {
    unit: "tasks in each of three submissions, while the model keeps silent",
    usual: 500,
    measure: (size) =>
      onBothStores({ script: silence }, async (home, time) => {
        const commands = async (through: string, total: number) => {
          await time(`submit, ${through}`, () => prints(home, ["submit", "--file", fileOf(home, size)], row, size));
          await time(`list, ${through}`, () => prints(home, ["list"], row, 20));
          await time(`list --json, ${through}`, () => prints(home, ["list", "--json"], row, total));
          await time(`book --json, ${through}`, () => prints(home, ["book", "--json"], row, total));
        };
        await commands("no host", size);
        const host = await home.serve();
        try {
          await commands("socket", 2 * size);
          await time("submit, HTTP", async () => assert.equal((await host.submit(size)).length, size));
          await time("list, HTTP", async () => {
            assert.equal((await host.get<{ tasks: TaskSummary[] }>("v1/tasks")).tasks.length, 20);
          });
          await inBrowser(home, host, (page, open) =>
            time("first page", () => open("#/").then(() => drawn(page, ".tasks li:nth-child(25)"))),
          );
        } finally {
          await host.stop("SIGKILL");
        }
      }),
  },
  {
    unit: "tasks that wait for approval",
    usual: 100,
    measure: (size) =>
      onBothStores({ config: { dispatcher: { capacity: 64 } } }, async (home, time) => {
        const approvals = () => prints(home, ["approvals"], /^Approval /, size);
        await whileServing(home, async (host) => {
          await time("run and follow all, socket", async () => {
            const needsYou = { code: 3, stdout: new RegExp(`(waiting[^]*?){${size}}`) };
            await assert.rejects(home.command("run", "--file", fileOf(home, size, { approve: "plan" })), needsYou);
          });
          await time("approvals, socket", approvals);
          await time("overview, HTTP", async () => {
            assert.equal((await host.get<{ needing: number }>("v1/overview")).needing, size);
          });
          await inBrowser(home, host, (page, open) =>
            time("first page", () => open("#/needs").then(() => drawn(page, ".need:nth-child(50)"))),
          );
        });
        await time("approvals, no host", approvals);
        await whileServing(home, (host) =>
          time("metrics after a restart, HTTP", async () => {
            assert((await host.metric("docket_oldest_waiting_seconds")) > 0);
          }),
        );
      }),
  },
];
