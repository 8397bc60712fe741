import { spawn } from "node:child_process";
import { openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../repo/free-port.js";
import { run } from "../repo/programs.js";
import { checkout } from "../repo/workspace.js";
import { cache, modelFile, program } from "./download.js";
import { type OpenModel, smollm3 } from "./models.js";

export const modelName = smollm3.name;
const template = (name: string) => join(checkout, "scripts/real-model", name);

/** Starts a server that ends with this process, and waits until `ready` answers. */
async function start([path = "", ...args]: string[], env: object, ready: string, scratch: string): Promise<void> {
  const logFile = join(scratch, `server-${new URL(ready).port}.log`);
  const log = openSync(logFile, "w");
  const child = spawn(path, args, { env: { ...process.env, ...env }, stdio: ["ignore", log, log] });
  child.unref();
  process.once("exit", () => child.kill());
  for (let seconds = 0; seconds < 300 && child.exitCode === null && child.signalCode === null; seconds++) {
    if ((await fetch(ready).catch(() => undefined))?.ok) return;
    await sleep(1000);
  }
  throw new Error(`${path} did not start:\n${readFileSync(logFile, "utf8").slice(-2000)}`);
}

/** Serves SmolLM3 with Ollama's own defaults, its window among them, unless `threads` is given. Gives the base URL. */
export async function ollama(scratch: string, threads?: number): Promise<string> {
  const path = await program("ollama", "ollama");
  const host = `127.0.0.1:${await freePort()}`;
  const env = {
    OLLAMA_HOST: host,
    OLLAMA_MODELS: join(cache, "ollama-models"),
    OLLAMA_NO_CLOUD: "1",
    // A model that is unloaded loses its prompt cache.
    OLLAMA_KEEP_ALIVE: "-1",
    HOME: scratch,
  };
  await start([path, "serve"], env, `http://${host}/api/version`, scratch);
  const lines = [
    `FROM ${await modelFile(smollm3)}`,
    `TEMPLATE """${readFileSync(template("ollama.tmpl"), "utf8")}"""`,
    ...(threads ? [`PARAMETER num_thread ${threads}`] : []),
  ];
  writeFileSync(join(scratch, "Modelfile"), `${lines.join("\n")}\n`);
  await run(scratch, [path, "create", modelName], { env });
  // Loaded, as it is after `ollama run`, so that `init` can see its window.
  await fetch(`http://${host}/api/generate`, { method: "POST", body: JSON.stringify({ model: modelName }) });
  return `http://${host}/v1`;
}

/** conda-forge's build has no vector code, and is three times slower with a cache of half floats. */
const plainCache = ["--cache-type-k", "f32", "--cache-type-v", "f32"];

export async function llamaCpp(scratch: string, open: OpenModel = smollm3, more = plainCache): Promise<string> {
  const [path, file] = [await program("llama-server", "llama.cpp"), await modelFile(open)];
  const port = await freePort();
  const model = ["--model", file, "--alias", open.name, "--ctx-size", "4096", "--parallel", "1", "--flash-attn", "off"];
  const tools = ["--jinja", "--chat-template-file", template(open.template)];
  await start([path, ...model, ...tools, ...more, "--port", `${port}`], {}, `http://127.0.0.1:${port}/health`, scratch);
  return `http://127.0.0.1:${port}/v1`;
}

export const servers: Readonly<Record<string, (scratch: string) => Promise<string>>> = {
  ollama,
  "llama.cpp": llamaCpp,
};
