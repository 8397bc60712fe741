import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { manualClock } from "@docket-agent/core/testing";
import { distribution, openHost } from "@docket-agent/test-kit/command";
import { eventually, makeHome } from "@docket-agent/test-kit/home";
import { call, done } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";
import { filesIn, git, makeRepository } from "./support.js";

/** `npm run test:year` runs 360 days. A sample is taken each time that the tasks have all been replaced. */
const isYear = process.env.WHOLE_YEAR !== undefined;
const [days, keptDays, tasksPerDay] = isYear ? [360, 30, 2] : [8, 2, 2];
const dayMs = 86_400_000;

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");
const kilobytesIn = (folder) => Math.round(filesIn(folder).reduce((sum, file) => sum + statSync(file).size, 0) / 1000);

/** Writes a file that does not compress, which makes a stored value and a snapshot, and leaves a note. */
const worker = ({ turn }) =>
  turn === 0
    ? call("shell", { command: `echo ${randomBytes(6000).toString("base64")} > data.txt` })
    : done(`PROJECT-NOTE: ${randomBytes(8).toString("hex")} is a fact`);

test("with retention on, disk, memory and the work of a start level off", async () => {
  const plugins = { memory: { enabled: true }, retention: { olderThan: `${keptDays}d`, unmerged: true } };
  const { home, workspace, model, configuredLedger } = await makeHome({ worker }, { config: { plugins } });
  makeRepository(workspace);
  const clock = manualClock();
  const env = { PATH: process.env.PATH };
  const host = await openHost({ home, env, clock, mode: "work", plugins: distribution.plugins(), logLevel: "warn" });
  const { operator } = host;
  await host.serve();
  const { driver, options } = await configuredLedger();

  const samples = [];
  for (let day = 1; day <= days; day++) {
    for (let number = 0; number < tasksPerDay; number++) {
      const task = {
        task: `Write the data of day ${day}.`,
        key: `${day}/${number}`,
        workspace,
        worktree: number === 0 && day % 2 === 0,
      };
      const [{ id }] = await operator.submit({ tasks: [task] });
      expect((await operator.wait({ id, waitMs: 30_000 })).status).toBe("completed");
    }
    await host.idle();
    model.requests.length = 0;
    clock.advance(dayMs);
    const kept = tasksPerDay * Math.min(day, keptDays);
    await eventually(async () => expect((await operator.list({ limit: 500 })).tasks).toHaveLength(kept));
    // It waits for the prune under way.
    await operator.callService({ id: "retention", name: "prune", input: { before: 0 } });
    // Snapshots copy the project's own git folder, where the commits of removed branches stay until git collects them.
    git(workspace, "prune");
    if (day % keptDays !== 0 || day === keptDays) continue;
    const opens = [];
    for (let count = 0; count < 9; count++) {
      const began = performance.now();
      await (await driver.open(options, "read")).close();
      opens.push(performance.now() - began);
    }
    collectGarbage();
    samples.push({
      day,
      ledgerKb: kilobytesIn(join(home, "ledger")),
      homeKb: kilobytesIn(home),
      files: filesIn(home).length,
      heapMb: Math.round(process.memoryUsage().heapUsed / 1e5) / 10,
      openMs: Math.round(10 * Math.min(...opens)) / 10,
    });
  }
  await host.close();
  if (isYear) console.table(samples);
  expect((await driver.verify(options)).faults).toEqual([]);
  // Without retention the last sample of the disk would be at least twice the first.
  for (const figure of ["ledgerKb", "homeKb", "files", "heapMb"]) {
    expect(samples.at(-1)[figure], figure).toBeLessThan(1.25 * samples[0][figure]);
  }
}, 3_600_000);
