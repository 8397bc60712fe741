import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, lchownSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Image, inside } from "./image.js";
import type { Pod } from "./manifests.js";

export interface Mounts {
  /** A folder of this machine for each of the pod's volumes. */
  readonly volumes: Readonly<Record<string, string>>;
  readonly env: Readonly<Record<string, string>>;
}

/** What the kubelet does to a volume for `fsGroup`: it sets the group, and adds to the modes. */
export function applyFsGroup(path: string, group: number): void {
  const found = lstatSync(path);
  if (found.isDirectory()) for (const name of readdirSync(path)) applyFsGroup(join(path, name), group);
  lchownSync(path, found.uid, group);
  if (!found.isSymbolicLink()) chmodSync(path, (found.mode & 0o7777) | (found.isDirectory() ? 0o2770 : 0o660));
}

/** Starts the pod's container as PID 1 of a namespace, with its user, its mounts and no capability. */
export function startPod(image: Image, pod: Pod, { volumes, env }: Mounts, command?: readonly string[]) {
  const [{ args, volumeMounts, securityContext }] = pod.containers;
  const { runAsUser, runAsGroup, fsGroup } = pod.securityContext;
  const [, ...options] = inside(image, !securityContext.readOnlyRootFilesystem, env);
  const mounts = volumeMounts.flatMap(({ name, mountPath, readOnly }) => [
    readOnly ? "--ro-bind" : "--bind",
    volumes[name] ?? "",
    mountPath,
  ]);
  const user = [`--reuid=${runAsUser}`, `--regid=${runAsGroup}`, `--groups=${fsGroup}`];
  const limits = ["--no-new-privs", "--bounding-set=-all", "--inh-caps=-all", "--pdeathsig=keep"];
  const program = command ?? [...image.entrypoint, ...args];
  const child = spawn("bwrap", [...options, ...mounts, "--as-pid-1", "setpriv", ...user, ...limits, ...program]);
  let [stdout, output] = ["", ""];
  child.stdin.end();
  child.stdout.setEncoding("utf8").on("data", (text) => (stdout += text));
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  return {
    ended: once(child, "close").then(([code]) => ({ code: code as number | null, stdout, output })),
    /** Signals the container's first process, as a kubelet does. */
    signal(signal: NodeJS.Signals) {
      const first = Number.parseInt(readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8"), 10);
      process.kill(first, signal);
    },
  };
}
