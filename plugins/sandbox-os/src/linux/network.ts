import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { shellLine } from "@docket-agent/kit/text";
import { proxyVariables } from "../environment.js";
import { isLoopback, parseAddress } from "../network/grants.js";
import { ScopeProxy } from "../network/proxy.js";
import type { ScopeScratch } from "../scratch.js";
import type { Keeper } from "./keeper.js";
import { listeningPorts } from "./ports.js";

/** Above the range that the kernel hands out, and unlikely to be one that a test wants. */
export const proxyPort = 61_080;
const firstOpenPort = 1024;
const startTimeoutMs = 20_000;

/** Leads from a scope's network to its proxy: every host through the proxy's port, and local ones at their own. */
export class Bridge {
  readonly proxy = new ScopeProxy();
  /** By the address that each listens at. */
  readonly #relays = new Map<string, Promise<void>>();

  constructor(
    private readonly keeper: Keeper,
    private readonly socat: string | undefined,
  ) {}

  async open(scratch: ScopeScratch): Promise<void> {
    if (!this.socat) return;
    const path = join(scratch.folder, "net");
    if (Buffer.byteLength(path) > 107) throw new Error(`${path} is too long for a socket. Set a shorter TMPDIR.`);
    scratch.onClose(() => this.proxy.close());
    // The socket is named from its folder, since socat gives meaning to characters that a path may hold.
    await Promise.all([this.proxy.listen({ path }), this.#relay("127.0.0.1", proxyPort, "UNIX-CONNECT:net")]);
  }

  /** Gives the variables for a command with these grants. */
  async reach(grants: readonly string[]): Promise<Record<string, string>> {
    if (!this.socat) {
      if (grants.length === 0) return {};
      throw new Error("Granted network needs socat. Install it, as with: sudo apt-get install socat");
    }
    const local = grants.map(parseAddress).filter(({ host }) => isLoopback(host));
    const relays = local.flatMap(({ host, port: named }) =>
      (named ? [named] : listeningPorts("self"))
        .filter((port) => port >= firstOpenPort)
        .map((port) => this.#relay(host, port, `PROXY:127.0.0.1:${host}:${port},proxyport=${proxyPort}`)),
    );
    await Promise.all(relays);
    // A service on a low port is reached through the proxy.
    const direct = local.some(({ port }) => port && port < firstOpenPort) ? "" : "localhost,127.0.0.1,::1,0.0.0.0";
    const ssh = `ssh -o ControlPath=none -o ProxyCommand='socat - PROXY:127.0.0.1:%h:%p,proxyport=${proxyPort}'`;
    return { ...proxyVariables(`http://127.0.0.1:${proxyPort}`, direct), GIT_SSH_COMMAND: ssh };
  }

  #relay(host: string, port: number, target: string): Promise<void> {
    const bound = host === "localhost" ? "127.0.0.1" : host;
    const address = `TCP${host === "[::1]" ? 6 : 4}-LISTEN:${port},bind=${bound},fork,reuseaddr,backlog=128`;
    const relay = this.#relays.get(address) ?? this.#start(address, port, target);
    this.#relays.set(address, relay);
    return relay;
  }

  async #start(address: string, port: number, target: string): Promise<void> {
    await this.keeper.run(`${shellLine([this.socat as string, "-t", "60", address, target])} &`);
    const deadline = performance.now() + startTimeoutMs;
    while (!listeningPorts(this.keeper.pid, [address.startsWith("TCP6") ? "tcp6" : "tcp"]).includes(port)) {
      if (!this.keeper.isAlive || performance.now() > deadline)
        throw new Error("The sandbox could not start socat for the network.");
      await setTimeout(2);
    }
  }
}
