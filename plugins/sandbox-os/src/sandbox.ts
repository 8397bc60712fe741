import { join } from "node:path";
import type { Sandbox } from "@docket-agent/core";
import type { Config } from "./config.js";
import { credentialPaths, operatorPaths } from "./credentials.js";
import type { Hidden } from "./limits.js";
import { probeMachine } from "./machine.js";
import { Kept } from "./scopes/kept.js";
import { wasOffline } from "./scopes/offline-note.js";
import type { Scopes } from "./scopes/scopes.js";

/** The host asks for the hidden paths at each call of a tool, and their links seldom change. */
const resolveAgainMs = 1000;

/** Nothing is probed or loaded until it is needed. `home` is Docket's. */
export function createSandbox(config: Config, home: string): Sandbox {
  let probed: ReturnType<typeof probeMachine> | undefined;
  let loaded: Promise<Scopes> | undefined;
  let resolved: (Hidden & { readonly at: number }) | undefined;
  const machine = () => (probed ??= probeMachine());
  const kept = new Kept(join(home, "sandbox"));

  function hidden() {
    if (!resolved || performance.now() - resolved.at > resolveAgainMs) {
      const byOperator = operatorPaths(config.hidden);
      resolved = { at: performance.now(), all: [...credentialPaths(), ...byOperator], byOperator };
    }
    return resolved;
  }

  async function load(): Promise<Scopes> {
    const found = machine();
    if (found.kind === "unavailable") throw new Error(found.reason);
    const platform =
      found.kind === "linux"
        ? (await import("./linux/confine.js")).bubblewrap(found, config)
        : (await import("./macos.js")).seatbelt(config);
    return new (await import("./scopes/scopes.js")).Scopes(platform, kept, hidden);
  }

  const ifLoaded = () => loaded?.catch(() => undefined);
  const pause = async (scope: string) => (await ifLoaded())?.pause(scope);

  return {
    id: "os",
    unavailable() {
      const found = machine();
      return found.kind === "unavailable" ? found.reason : undefined;
    },
    hidden: () => hidden().all,
    async confine(command, limits, env) {
      loaded ??= load();
      return (await loaded).confine(command, limits, env);
    },
    resourceLimits: async () => (await import("./resources/allowance.js")).describeLimits(config.limits, home),
    showsCopies: process.platform === "linux",
    scopes: {
      list: () => kept.scopes(),
      listens: async (scope, port) =>
        process.platform === "linux" ? ((await ifLoaded())?.listens(scope, port) ?? false) : undefined,
      wasWritten: (scope, from, to) => kept.wasWritten(scope, from, to),
      async hasConnected(scope, since) {
        // There a command reaches local services without the proxy.
        if (process.platform === "darwin" && config.macosLoopback) return true;
        const admittedAt = (await ifLoaded())?.admittedAt(scope);
        return admittedAt === undefined ? !wasOffline(kept.offlineNote(scope), since) : admittedAt >= since;
      },
      pause,
      async end(scope) {
        await pause(scope);
        await kept.remove(scope);
      },
    },
  };
}
