import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { shellLine } from "@docket-agent/kit/text";
import type { Config } from "../config.js";
import type { Linux } from "../machine.js";
import { Repositories } from "../repositories.js";
import { allowanceFor, kernelProcessCap } from "../resources/allowance.js";
import { raiseWith, Watch, type Watched } from "../resources/watch.js";
import type { Platform } from "../scopes/scopes.js";
import { runSystem } from "../system.js";
import { withoutInherited } from "./descriptors.js";
import { Keeper } from "./keeper.js";
import { enter, innerLayer } from "./layers.js";
import { mountArguments } from "./mounts.js";
import { Bridge, proxyPort } from "./network.js";
import { listeningPorts } from "./ports.js";
import { PrivateFiles } from "./private-files.js";
import { guardsFor, noticeOf } from "./read-only.js";
import { socketFilter } from "./socket-filter.js";
import { findSockets, HostSockets } from "./sockets.js";
import { planWrites } from "./writes.js";

/** The first process of a PID namespace outlasts all the others. Until it is gone, every guard must stay. */
const waitForExitScript = (info: string) => `pid=
while read -r key value; do [ "$key" = '"child-pid":' ] && pid=\${value%,}; done <${shellLine([info])}
tries=0
while [ -n "$pid" ] && read -r _ _ state _ <"/proc/$pid/stat" && [ "$state" != Z ] && [ $((tries += 1)) -lt 2000 ]
do sleep 0.005; done`;

const refusedProcess =
  /(can(not|'t)|unable to|failed to) (fork|create .*thread)|(fork|spawn|thread).*(EAGAIN|temporarily unavailable)/i;

/** The mounts that a command can fill, which take memory. */
function inMemory(mounts: readonly string[]): string[] {
  const after = (option: string) => mounts.filter((_path, index) => mounts[index - 1] === option);
  const readOnly = after("--remount-ro");
  return ["/dev", ...after("--tmpfs").filter((path) => !readOnly.includes(path))];
}

export function bubblewrap(machine: Linux, { overlays, unixSockets, limits: resources }: Config): Platform {
  const repositories = new Repositories();
  const closeInherited = withoutInherited(machine.shell);
  const allowance = allowanceFor(resources);
  const cap = kernelProcessCap(allowance);
  // The option is -u in bash and -p in dash. Both fail if the user's own limit is lower.
  const start = cap ? `({ ulimit -u ${cap} || ulimit -p ${cap}; } 2>/dev/null; exec "$@")` : '"$@"';
  const explainCap = (output: string) =>
    cap && refusedProcess.test(output.slice(-10_000))
      ? `The sandbox lets a command have ${allowance.processes} processes and threads. ${raiseWith("processes")}`
      : undefined;
  return async (opening) => {
    const found = unixSockets ? findSockets(opening.limits) : undefined;
    const keeper = await Keeper.start(machine, opening.scratch);
    const watch = new Watch(allowance, opening.kept);
    const bridge = new Bridge(keeper, machine.socat);
    const sockets = found && new HostSockets(keeper);
    const files = new PrivateFiles(opening, machine.socat ? new URL(`http://127.0.0.1:${proxyPort}`) : undefined);
    const filter = join(opening.scratch.folder, "filter");
    if (!sockets) writeFileSync(filter, socketFilter());
    await Promise.all([
      bridge.open(opening.scratch),
      files.open(overlays ? keeper : undefined),
      found?.then((paths) => sockets?.coverInUse(paths, opening.limits)),
    ]);

    return {
      proxy: bridge.proxy,
      isAlive: () => keeper.isAlive,
      listens: (port) => listeningPorts(keeper.pid).includes(port),
      async confine(command, limits, scratch) {
        const info = join(scratch.folder, "info");
        scratch.runAtCleanup(waitForExitScript(info));
        scratch.onClose(() =>
          keeper
            .run(`(${shellLine([".", scratch.script])})`)
            .catch(() => runSystem("/bin/sh", scratch.script).catch(() => {})),
        );
        const proxyVariables = await bridge.reach(limits.network);
        await files.caches.prepare(command, limits);
        const { writable, readOnly, staged, copyBack } = await planWrites(command, limits, repositories, scratch);
        const guards = guardsFor([...readOnly, ...limits.hidden], writable);
        const mounts = mountArguments({ ...limits, writable }, guards, staged, files, scratch);
        await sockets?.guard(limits, scratch);
        const watched: Watched = { info, inMemory: inMemory(mounts) };
        scratch.onClose(watch.add(watched));

        const options = [
          ...mounts,
          "--chdir",
          limits.shownAt,
          "--info-fd",
          "9",
          ...(sockets ? [] : ["--seccomp", "8"]),
        ];
        const run = `${start} 9>${shellLine([info])}${sockets ? "" : ` 8<${shellLine([filter])}`}`;
        const outer = [run, "code=$?", copyBack ?? [], guards.flatMap(noticeOf), "exit $code"].flat().join("\n");
        const confined = innerLayer(machine, options, [...limits.shell, command]);
        return {
          argv: ["/bin/sh", "-c", outer, "sh", ...closeInherited, ...enter(machine, keeper.pid), ...confined],
          env: { ...files.variables(limits), ...proxyVariables },
          explain: (output) => watched.overrun ?? explainCap(output) ?? files.caches.explain(output),
        };
      },
    };
  };
}
