import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { startReplayServer } from "@docket-agent/core/testing";
import { fromCaller } from "../repo/command.js";
import { connectClients } from "./clients.js";
import { expectations } from "./expectations.js";

const seeds = [0, 1, 2, 3, 5, 8, 13, 21, 34];

function recordingsIn(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => !/(^|\/)\.|\.md$/.test(path))
    .map((path) => join(folder, path))
    .filter((path) => statSync(path).isFile())
    .sort();
}

const [given] = process.argv.slice(2);
const files = given ? recordingsIn(fromCaller(given)) : [];
if (files.length === 0) {
  console.error(`${given ? `${given} is not a folder with recordings. ` : ""}Usage: npm run test:recorded -- DIR`);
  process.exit(2);
}

const server = await startReplayServer();
const clients = await connectClients(server);
let failed = 0;
for (const file of files) {
  const name = `${basename(dirname(file))}/${basename(file)}`;
  let stage = "";
  try {
    const check = expectations[name];
    if (!check)
      throw new Error("Nothing says what this file should give. Add it to scripts/src/recorded/expectations.ts.");
    const text = readFileSync(file, "utf8");
    for (const seed of seeds) {
      stage = ` (seed ${seed})`;
      await check({ name, text, seed, clients });
    }
    console.log(`ok    ${name}`);
  } catch (error) {
    failed++;
    console.log(`FAIL  ${name}${stage}\n${(error as Error).message.replace(/^/gm, "      ")}`);
  }
}
await clients.close();
server.close();
console.log(`${files.length - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
