// Measures one contender, in a process of its own: measure.js MODULE SETTING SECONDS
import type { Measured, Setting, Start } from "./contender.js";
import { serverUse } from "./server-use.js";

const [module = "", given = "", seconds = ""] = process.argv.slice(2);
const setting: Setting = JSON.parse(given);
const { start }: { start: Start } = await import(module);
const contender = await start(setting);
await contender.runTask();
const firstTaskMs = performance.now();

async function runFor(ms: number): Promise<number> {
  const end = performance.now() + ms;
  let tasks = 0;
  const lane = async () => {
    for (; performance.now() < end; tasks++) await contender.runTask();
  };
  await Promise.all(Array.from({ length: setting.concurrency }, lane));
  return tasks;
}

const warmUp = await runFor(Number(seconds) * 500);
const serverBefore = serverUse(setting.serverPid);
const [startedAt, cpuBefore] = [performance.now(), process.cpuUsage()];
const tasks = await runFor(Number(seconds) * 1000);
const [ms, { user, system }] = [performance.now() - startedAt, process.cpuUsage(cpuBefore)];
const server = serverUse(setting.serverPid);
await contender.close();

const measured: Measured = {
  tasks: 1 + warmUp + tasks,
  tasksPerSecond: (tasks * 1000) / ms,
  cpuMsPerTask: (user + system) / 1000 / tasks,
  firstTaskMs,
  peakMegabytes: process.resourceUsage().maxRSS / 1024,
  serverCpuMsPerTask: (server.cpuMs - serverBefore.cpuMs) / tasks,
  serverMegabytes: server.megabytes,
};
// A peer may print, or leave a timer running.
process.stdout.write(`\n${JSON.stringify(measured)}`, () => process.exit());
