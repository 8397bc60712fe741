// `npm run test:deploy:kubernetes`: a server-side dry run of every kustomization, on an API server of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../repo/command.js";
import { freePort } from "../repo/free-port.js";
import { attempt, run } from "../repo/programs.js";
import { build, kustomizations } from "./manifests.js";
import { eventually, hasPrograms } from "./needs.js";

if (!hasPrograms("kustomize", "etcd", "kube-apiserver", "kubectl")) process.exit();

const scratch = scratchFolder("api-server");
const at = (name: string) => join(scratch, name);
const flags = (settings: object) => Object.entries(settings).map(([name, value]) => `--${name}=${value}`);

function start(program: string, settings: object): void {
  const log = openSync(at(`${program}.log`), "w");
  const child = spawn(program, flags(settings), { cwd: scratch, stdio: ["ignore", log, log] });
  const stop = () => child.kill("SIGKILL");
  process.prependOnceListener("exit", stop);
  child.once("exit", () => {
    console.error(`${program} ended:\n${readFileSync(at(`${program}.log`), "utf8").slice(-3000)}`);
    process.exit(1);
  });
}

const [etcd, peer] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
const port = await freePort();
const token = randomUUID();
const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
writeFileSync(at("accounts.key"), privateKey.export({ type: "pkcs1", format: "pem" }));
writeFileSync(at("tokens.csv"), `${token},checker,checker,system:masters\n`);
writeFileSync(at("kubeconfig"), "");

start("etcd", {
  "data-dir": at("etcd"),
  "listen-client-urls": etcd,
  "advertise-client-urls": etcd,
  "listen-peer-urls": peer,
  "initial-advertise-peer-urls": peer,
  "initial-cluster": `default=${peer}`,
});
start("kube-apiserver", {
  "etcd-servers": etcd,
  "bind-address": "127.0.0.1",
  "advertise-address": "127.0.0.1",
  "endpoint-reconciler-type": "none",
  "secure-port": port,
  "cert-dir": at("certs"),
  "token-auth-file": at("tokens.csv"),
  "authorization-mode": "RBAC",
  "service-cluster-ip-range": "10.96.0.0/24",
  "service-account-issuer": "https://127.0.0.1",
  "service-account-key-file": at("accounts.key"),
  "service-account-signing-key-file": at("accounts.key"),
});

// With a config, a cache and a server of its own, kubectl cannot reach a cluster of the user's.
const kubectl = [
  "kubectl",
  ...flags({
    kubeconfig: at("kubeconfig"),
    "cache-dir": at("cache"),
    server: `https://127.0.0.1:${port}`,
    "certificate-authority": at("certs/apiserver.crt"),
    token,
    namespace: "docket",
  }),
];
const ask = (...args: string[]) => run(scratch, [...kubectl, ...args]);
await eventually(() => ask("get", "--raw", "/readyz"));
await ask("create", "namespace", "docket");
await ask("label", "namespace", "docket", "pod-security.kubernetes.io/warn=restricted");

function dryRun(text: string) {
  writeFileSync(at("manifests.yaml"), text);
  const strictly = ["--dry-run=server", "--validate=strict", "--warnings-as-errors"];
  return attempt(scratch, [...kubectl, "create", ...strictly, "--filename", "manifests.yaml"]);
}

// The server must be seen to refuse: a misspelt field, and a pod that the restricted standard forbids.
const { text: base } = await build("kubernetes");
assert.match((await dryRun(base.replace("fsGroup:", "fsGroups:"))).output, /unknown field/);
await eventually(async () => {
  const { ok, output } = await dryRun(base.replace("Escalation: false", "Escalation: true"));
  assert.ok(!ok && output.includes("PodSecurity"), output);
});

const { gitVersion } = JSON.parse(await ask("get", "--raw", "/version"));
for (const folder of kustomizations()) {
  const { text, resources } = await build(folder);
  const { ok, output } = await dryRun(text);
  assert.ok(ok, `${folder} was refused:\n${output}`);
  console.log(`Kubernetes ${gitVersion} takes ${folder}: ${resources.map(({ kind }) => kind).join(", ")}.`);
}
process.exit();
