// `npm run test:deploy:container [-- CHECKOUT]`: the container files' steps, then the Job's and the pod's commands.

import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startScriptedModel } from "@docket-agent/core/testing";
import { passes } from "../bench/scripted-home.js";
import { fromCaller, scratchFolder } from "../repo/command.js";
import { freePort } from "../repo/free-port.js";
import { run } from "../repo/programs.js";
import { snapshot } from "../repo/snapshot.js";
import { checkout } from "../repo/workspace.js";
import { buildImage, type Image } from "./image.js";
import { build, configOf, deployment, podOf } from "./manifests.js";
import { eventually, hasPrograms, skip } from "./needs.js";
import { applyFsGroup, startPod } from "./pod.js";

const isRoot = process.getuid?.() === 0 || skip("this needs root, to mount and to change user.");
if (!isRoot || !hasPrograms("kustomize", "bwrap", "setpriv", "apt-get")) process.exit();

const scratch = scratchFolder("container");

function folder(name: string): string {
  mkdirSync(join(scratch, name));
  return join(scratch, name);
}

/** Docket's image, and on it the example overlay's, with one plugin pinned as an operator would pin it. */
async function buildImages(): Promise<Image> {
  const context = await snapshot(process.argv[2] ? fromCaller(process.argv[2]) : checkout, folder("context"));
  const image = await buildImage(join(deployment, "Containerfile"), context, scratch);
  const [own, plugin] = [folder("own-image"), folder("plugin")];
  cpSync(join(deployment, "overlays/example/image"), own, { recursive: true });
  const manifest = { name: "hello", version: "1.0.0", type: "module", docket: { provides: { commands: ["hello"] } } };
  const peerDependencies = { "@docket-agent/core": ">=0.1.0" };
  writeFileSync(join(plugin, "package.json"), JSON.stringify({ ...manifest, peerDependencies }));
  const tap = `hooks.commands.tap("hello", (add) => add({ id: "hello", run: async () => console.log("pinned") }))`;
  writeFileSync(join(plugin, "index.js"), `export default { name: "hello", setup({ hooks }) { ${tap} } };`);
  const docket = join(image.root, "opt/docket/app/bin/docket.js");
  await run(own, [process.execPath, docket, "--home", "pins", "plugin", "add", plugin]);
  return buildImage(join(own, "Containerfile"), own, scratch, image);
}

const image = await buildImages();
const { resources } = await build("kubernetes");
const [pod, job] = [podOf(resources, "StatefulSet"), podOf((await build("kubernetes/bootstrap")).resources, "Job")];
assert.ok(pod && job);
const { runAsUser, runAsGroup, fsGroup } = pod.securityContext;
assert.equal(image.user, `${runAsUser}:${runAsGroup}`, "the image and the pod name different users");

let isSlow = false;
const model = await startScriptedModel(async ({ body, turn }) => {
  if (body.response_format) return passes;
  if (isSlow) await sleep(2000);
  if (turn === 0) return { calls: [{ name: "shell", input: { command: "id -u >> runs" } }] };
  return "Done.\nSTEP-STATUS: complete";
});

// The pod shares this machine's network, so it listens on a free port of loopback.
const port = await freePort();
const volumes = { data: folder("data"), config: folder("config"), tmp: folder("tmp") };
const config = configOf(resources)?.replace("host: 0.0.0.0, port: 8700", `host: 127.0.0.1, port: ${port}`) ?? "";
assert.ok(config.includes(`port: ${port}`));
writeFileSync(join(volumes.config, "docket.yaml"), config);
const env = { MODEL_URL: model.url, MODEL_NAME: "scripted", MODEL_API_KEY: "none", DOCKET_TOKEN: "made-up-token-1234" };
const mounts = { volumes, env };
const mount = () => [volumes.data, volumes.tmp].map((volume) => applyFsGroup(volume, fsGroup));

const exec = async (...args: string[]) => {
  const { code, stdout, output } = await startPod(image, pod, mounts, ["docket", ...args]).ended;
  assert.equal(code, 0, `docket ${args.join(" ")}:\n${output}`);
  return stdout;
};
const submit = async (workspace = "/data/work", ...more: string[]) => {
  const flags = ["--workspace", workspace, ...more, "--allow", "id -u >> runs", "--json"];
  return JSON.parse(await exec("submit", "Note who runs this.", ...flags)).id as string;
};

const serve = async () => {
  mount();
  const host = startPod(image, pod, mounts);
  const [{ startupProbe, livenessProbe, readinessProbe }] = pod.containers;
  const probes = [startupProbe, livenessProbe, readinessProbe].map((probe) =>
    eventually(async () => assert.ok((await fetch(`http://127.0.0.1:${port}${probe?.httpGet.path}`)).ok)),
  );
  const ended = await Promise.race([Promise.all(probes).then(() => undefined), host.ended]);
  assert.equal(ended?.output, undefined);
  return host;
};

mount();
const early = await startPod(image, pod, mounts).ended;
assert.equal(early.code, 4, early.output);
assert.ok(!existsSync(join(volumes.data, "home/ledger")));
console.log("On an empty volume the pod exits with 4, and makes no ledger.");

const created = await startPod(image, job, mounts).ended;
assert.equal(created.code, 0, created.output);
assert.equal((await startPod(image, job, mounts).ended).code, 2);
console.log("The Job creates the ledger, and a second run is refused.");

let host = await serve();
assert.equal(await exec("hello"), "pinned\n");
await exec("wait", await submit());
const commit = "git init -q && git -c user.name=D -c user.email=d@example.invalid commit -q --allow-empty -m Start";
await startPod(image, pod, mounts, ["sh", "-c", `mkdir work/repository && cd work/repository && ${commit}`]).ended;
await exec("wait", await submit("/data/work/repository", "--worktree"));
const worktrees = join(volumes.data, "worktrees");
assert.equal(readdirSync(worktrees).filter((name) => existsSync(join(worktrees, name, "runs"))).length, 1);
isSlow = true;
const asked = model.requests.length;
const cutOff = await submit();
await eventually(async () => assert.ok(model.requests.length > asked));
host.signal("SIGTERM");
const stopped = await host.ended;
assert.equal(stopped.code, 0, stopped.output);
console.log("The pod answers its probes, loads its pin, runs tasks, and drains on SIGTERM.");

isSlow = false;
host = await serve();
const ledger = join(volumes.data, "home/ledger");
assert.equal(statSync(ledger).mode & 0o7777, 0o2770);
assert.ok(readdirSync(ledger).some((name) => (statSync(join(ledger, name)).mode & 0o777) === 0o660));
await exec("wait", cutOff);
host.signal("SIGKILL");
await host.ended;
host = await serve();
await exec("wait", await submit());
await exec("ledger", "verify");
assert.equal(readFileSync(join(volumes.data, "work/runs"), "utf8"), `${runAsUser}\n`.repeat(3));
host.signal("SIGTERM");
await host.ended;
console.log(`After two remounts and a SIGKILL the ledger is whole, and each command ran once as ${runAsUser}.`);
console.log(`The image ran Node ${process.version}.`);
await model.close();
