import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { isWithin } from "@docket-agent/kit/paths";
import type { Config } from "./config.js";
import { proxyVariables, temporaryVariables } from "./environment.js";
import type { Limits } from "./limits.js";
import { ScopeProxy } from "./network/proxy.js";
import { isWithinAny, parentsOf, realPath, words } from "./paths.js";
import { Repositories } from "./repositories.js";
import type { Platform } from "./scopes/scopes.js";

const devices = words("/dev/stdout /dev/stderr /dev/null /dev/zero /dev/tty /dev/dtracehelper /dev/autofs_nowait");

/** What programs ask of the system in order to start: logging, users, fonts and folders. */
const systemServices = words(`
  logd system.logger system.notification_center system.opendirectoryd.libinfo system.opendirectoryd.membership
  bsd.dirhelper fonts FontObjectsServer lsd.mapdb PowerManagement.control SecurityServer securityd.xpc
  coreservices.launchservicesd
`);

/** Seatbelt cannot show one folder in place of another, so only caches that a build can do without are moved. */
const cacheVariables = words("npm_config_cache GOCACHE PIP_CACHE_DIR UV_CACHE_DIR");

const rule = (action: string, filter: string, values: readonly string[]) =>
  values.length === 0 ? [] : `(${action} ${values.map((each) => `(${filter} ${JSON.stringify(each)})`).join(" ")})`;

/** Of the rules that match, the last one counts. `own` is the scope's folder. */
function profile(limits: Limits, own: string, proxyPort: number, config: Config): string {
  const { workspace, writable, hidden, homes } = limits;
  const services = [...systemServices, ...(config.macosTrustd ? ["trustd.agent"] : [])];
  const open = [workspace, ...writable, ...homes.opened, own];
  const stillHidden = hidden.filter((path) => !open.some((inner) => inner !== path && isWithin(inner, path)));
  const held = [...limits.readOnly.flatMap((path) => [path, realPath(path)]), ...stillHidden].filter((path) =>
    isWithinAny(path, writable),
  );
  return [
    "(version 1)",
    "(deny default)",
    "(allow process-exec process-fork user-preference-read ipc-posix-shm ipc-posix-sem iokit-get-properties)",
    "(allow process-info* signal (target same-sandbox))",
    '(allow sysctl-read) (deny sysctl-read (sysctl-name-prefix "kern.procargs"))',
    rule(
      "allow mach-lookup",
      "global-name",
      services.map((name) => `com.apple.${name}`),
    ),
    "(allow file-read*)",
    rule("deny file-read*", "subpath", [...homes.closed, ...hidden]),
    rule("allow file-read*", "subpath", open),
    rule("allow file-read-metadata", "literal", [
      ...new Set(open.flatMap(parentsOf)),
      ...homes.links.map(({ path }) => path),
    ]),
    rule("deny file-read*", "subpath", stillHidden),
    rule("allow file-write* file-ioctl", "literal", devices),
    rule("allow file-write*", "subpath", [...writable, own]),
    rule("deny file-write*", "subpath", [...new Set(held)]),
    // Moving a folder above a held path would free it.
    rule("deny file-write-unlink", "literal", [...new Set(held.flatMap(parentsOf))]),
    `(allow network-outbound (remote ip "localhost:${config.macosLoopback ? "*" : proxyPort}"))`,
    config.macosLoopback ? '(allow network-bind network-inbound (local ip "*:*"))' : [],
    config.unixSockets
      ? [
          "(allow system-socket (socket-domain AF_UNIX))",
          `(allow network-bind (local unix-socket (subpath ${JSON.stringify(own)})))`,
          `(allow network-outbound (remote unix-socket (subpath ${JSON.stringify(own)})))`,
        ]
      : [],
  ]
    .flat()
    .join("\n");
}

/** Seatbelt rules name paths, so unlike mounts they need nothing to exist. */
export function seatbelt(config: Config): Platform {
  const repositories = new Repositories();
  return async ({ kept, scratch }) => {
    // Every process on the machine can reach a loopback port, so the proxy wants a password.
    const password = randomBytes(16).toString("hex");
    const proxy = new ScopeProxy(password);
    scratch.onClose(() => proxy.close());
    const port = await proxy.listen({ host: "127.0.0.1", port: 0 });
    mkdirSync(join(kept, "tmp"), { recursive: true });
    const env = {
      ...temporaryVariables(join(kept, "tmp")),
      ...Object.fromEntries(cacheVariables.map((name) => [name, join(kept, name)])),
      ...proxyVariables(
        `http://docket:${password}@localhost:${port}`,
        config.macosLoopback ? "localhost,127.0.0.1,::1" : "",
      ),
    };
    return {
      proxy,
      isAlive: () => true,
      async confine(command, limits) {
        const readOnly = [...limits.readOnly, ...(await repositories.readOnlyPaths(limits))];
        const rules = profile({ ...limits, readOnly }, kept, port, config);
        return { argv: ["/usr/bin/sandbox-exec", "-p", rules, ...limits.shell, command], env };
      },
    };
  };
}
