import { delimiter, join } from "node:path";
import type { ConfinedCommand } from "@docket-agent/core";

export type Environment = ConfinedCommand["env"];

/** The host's own proxy and desktop cannot be reached from inside. */
const outOfReach =
  /^((npm_config_|yarn_|cargo_)?(https?|ftp|all|no)_proxy|(npm_config|pip)_(no)?proxy|dbus_session_bus_address)$/i;

/** These keep an install from setting up git's hooks, which are read-only. The first also keeps the hooks from running. */
const noHookInstalls = { HUSKY: "0", SKIP_INSTALL_SIMPLE_GIT_HOOKS: "1" };

export function environmentFor(env: Environment, command: string): Environment {
  const kept = Object.entries(env).filter(([name]) => !outOfReach.test(name));
  return {
    ...(!/\bgit\s/.test(command) && noHookInstalls),
    ...Object.fromEntries(kept),
    npm_config_update_notifier: "false",
  };
}

export const temporaryVariables = (folder: string): Environment => ({ TMPDIR: folder, TMP: folder, TEMP: folder });

/** What tells programs to use the proxy at `url`. */
export function proxyVariables(url: string, direct: string): Record<string, string> {
  const variables = { http_proxy: url, https_proxy: url, all_proxy: url, no_proxy: direct };
  const inCapitals = Object.entries(variables).map(([name, value]) => [name.toUpperCase(), value]);
  return { ...variables, ...Object.fromEntries(inCapitals), NODE_USE_ENV_PROXY: "1" };
}

/** The paths that entries such as `GOPATH/pkg` stand for: each folder that the variable names, with the rest added. */
export const pathsNamedBy = (entries: readonly string[], env: Environment): string[] =>
  entries.flatMap((entry) => {
    const [name = "", ...inside] = entry.split("/");
    return (env[name]?.split(delimiter) ?? []).flatMap((folder) => (folder ? join(folder, ...inside) : []));
  });
