// Prints what the sandbox adds to one command: node plugins/sandbox-os/test/overhead.js
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createSandbox } from "../dist/sandbox.js";

const rounds = 21;
const root = mkdtempSync(join(tmpdir(), "docket-overhead-"));
const sandbox = createSandbox({ hidden: [], macosLoopback: false });

function repository(name, folders, filesInEach) {
  for (let index = 0; index < folders; index++) {
    const folder = join(root, name, `p${index % 70}`, `d${index}`);
    mkdirSync(folder, { recursive: true });
    for (let file = 0; file < filesInEach; file++) writeFileSync(join(folder, `f${file}`), "");
  }
  execFileSync("git", ["init", "-q", join(root, name)]);
  return join(root, name);
}

async function run([program, ...args], env) {
  const [code] = await once(spawn(program, args, { env, detached: true, stdio: "inherit" }), "exit");
  if (code !== 0) throw new Error(`The command ended with ${code}.`);
}

function confined(workspace, { writes = ".", network = [] } = {}) {
  const readOnly = [".git/hooks", ".git/config", ".husky", ".envrc"].map((name) => join(workspace, name));
  const limits = { workspace, writable: [join(workspace, writes)], readOnly, hidden: [], network };
  return async () => {
    const { argv, env, release } = await sandbox.confine("true", limits, process.env);
    await run(argv, env).finally(release);
  };
}

async function timed(action) {
  const start = performance.now();
  await action();
  return Math.round(performance.now() - start);
}

try {
  const [small, large, flat] = [repository("s", 10, 10), repository("l", 5000, 10), repository("f", 1, 1000)];
  // Folders that changed in the last two seconds are read again for every command.
  await sleep(2100);
  console.log(`probe: ${await timed(() => sandbox.unavailable())} ms`);
  const cases = {
    "no sandbox": () => run(["/bin/sh", "-c", "true"]),
    "100 files": confined(small),
    "50,000 files in 5,000 folders": confined(large),
    "100 files, one host granted": confined(small, { network: ["127.0.0.1:50000"] }),
    "one writable file among 10": confined(small, { writes: "p0/d0/f0" }),
    "one writable file among 1,000": confined(flat, { writes: "p0/d0/f0" }),
  };
  for (const [name, action] of Object.entries(cases)) {
    const times = [];
    for (let round = 0; round < rounds; round++) times.push(await timed(action));
    console.log(`${name}: first ${times[0]} ms, median ${times.sort((a, b) => a - b)[rounds >> 1]} ms`);
  }
} finally {
  rmSync(root, { recursive: true });
}
