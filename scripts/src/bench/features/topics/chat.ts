// `docket chat` through a pipe: a long conversation, and one with many unfinished tasks.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import type { Script } from "@docket-agent/core/testing";
import { bin, type Home, whileServing } from "../../home.js";
import type { Feature } from "../feature.js";
import { onBothStores } from "../interfaces.js";

const script = (): Script => (request) => {
  const last = request.messages.at(-1);
  const task = last?.role === "user" && /Delegate: (.*)$/.exec(last.content ?? "")?.[1];
  return task ? { calls: [{ name: "delegate", input: { task } }] } : `Noted. ${"So it goes. ".repeat(40)}`;
};

async function chat({ env, workspace }: Home, length: number, start: string, ...flags: string[]): Promise<void> {
  const child = spawn(process.execPath, [bin, "chat", ...flags], { env, cwd: workspace });
  child.stdin.end(Array.from({ length }, (_, index) => `${start} number ${index}.\n`).join(""));
  const [said, complaint] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  assert.equal(said.match(/^ {2}Noted\./gm)?.length, length, complaint);
}

const talk = (home: Home, messages: number) => chat(home, messages, "Here is thought");

export const features: Feature[] = [
  {
    unit: "messages of one conversation",
    usual: 40,
    measure: (size) =>
      onBothStores({ script }, async (home, time) => {
        await time("all of them, no host", () => talk(home, size));
        await time("join and one more, no host", () => talk(home, 1));
        await whileServing(home, async () => {
          await time("join and one more, socket", () => talk(home, 1));
          await time("40 more, socket", () => talk(home, 40));
        });
      }),
  },
  {
    unit: "delegated tasks that wait for approval",
    usual: 5,
    measure: (size) =>
      onBothStores({ script }, (home, time) =>
        whileServing(home, async () => {
          await time("delegate them, socket", () => chat(home, size, "Delegate: read note", "--approve", "plan"));
          await time("40 messages meanwhile, socket", () => talk(home, 40));
        }),
      ),
  },
];
