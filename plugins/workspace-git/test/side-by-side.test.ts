import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { openTestHost } from "@docket-agent/core/testing";
import { temporaryFolder } from "@docket-agent/test-kit/home";
import { expect, onTestFinished, test } from "vitest";
import * as z from "zod";

const paths = ["quick", "slow"];
const together = {
  id: "together",
  version: 1,
  decide({ steps }) {
    const stepFor = (path) => ({ task: `Put ${path}.`, tier: "simple", reason: "", evidence: "Done.", writes: [path] });
    if (steps.length === 0) return [{ type: "plan", steps: paths.map((path) => ({ ...stepFor(path), after: [] })) }];
    if (steps.every(({ status }) => status === "completed")) return [{ type: "finish" }];
    return steps.flatMap(({ status, tier }, at) => (status === "pending" ? { type: "start", step: at + 1, tier } : []));
  },
};

function model({ messages }) {
  if (messages.some(({ role }) => role === "assistant")) return "Done.";
  const path = paths.find((each) => JSON.stringify(messages).includes(`Put ${each}.`));
  return { calls: [{ id: "call", name: "put", arguments: JSON.stringify({ path }) }] };
}

test("a step that ends while another is replacing a file leaves that one's draft out of every snapshot", async () => {
  const workspace = temporaryFolder();
  const put = {
    name: "put",
    description: "Replaces a file through a draft.",
    input: z.object({ path: z.string() }),
    access: ({ path }) => ({ type: "write", path }),
    async run({ path }) {
      writeFileSync(join(workspace, `${path}.draft`), "new\n");
      await sleep(path === "slow" ? 500 : 20);
      renameSync(join(workspace, `${path}.draft`), join(workspace, path));
      return { text: "Put.", changed: [path] };
    },
  };
  const host = await openTestHost({
    plugins: [fileURLToPath(new URL("..", import.meta.url))],
    provides: { strategies: [together], tools: [put] },
    model,
    env: { PATH: process.env.PATH },
    home: temporaryFolder(),
  });
  onTestFinished(() => host.close());
  const [{ id }] = await host.operator.submit({ tasks: [{ task: "Both.", workspace }] });
  await host.serve();
  await Promise.race([host.failed, host.idle()]);

  expect(await host.operator.show({ id })).toMatchObject({ status: "completed", filesChanged: paths });
  for (const [at, path] of paths.entries())
    expect((await host.operator.diff({ id, step: at + 1 })).files).toMatchObject([{ path, status: "added" }]);
});
