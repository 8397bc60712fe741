import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { innerLayer, keeperArguments, type Programs } from "./linux/layers.js";
import { trustedPath } from "./system.js";

export interface Linux extends Programs {
  readonly kind: "linux";
  /** Without it no host can be granted. */
  readonly socat: string | undefined;
  /** One that can name a descriptor above 9, which dash cannot. */
  readonly shell: string;
}

type Machine = Linux | { readonly kind: "macos" } | { readonly kind: "unavailable"; readonly reason: string };

const unavailable = (reason: string): Machine => ({ kind: "unavailable", reason });

/** Starts one real sandbox, since an installed bubblewrap is often forbidden to work. */
export function probeMachine(path = trustedPath()): Machine {
  if (process.platform === "darwin") {
    const refusal = attempt("/usr/bin/sandbox-exec", ["-p", "(version 1)(allow default)", "/usr/bin/true"]);
    if (refusal === undefined) return { kind: "macos" };
    return unavailable(`sandbox-exec cannot start (${refusal}). Run Docket outside any other sandbox.`);
  }
  if (process.platform !== "linux" || !["x64", "arm64"].includes(process.arch)) {
    return unavailable(`The sandbox needs macOS, or Linux on x64 or arm64, not ${process.platform} ${process.arch}.`);
  }

  const find = (name: string) => path.map((folder) => join(folder, name)).find(existsSync);
  const [bwrap, socat, nsenter, setsid, mount] = ["bwrap", "socat", "nsenter", "setsid", "mount"].map(find);
  if (!bwrap) return unavailable("bubblewrap is missing. Install it, as with: sudo apt-get install bubblewrap socat");
  if (!nsenter || !setsid || !mount) {
    return unavailable(
      "nsenter, setsid or mount is missing. Install them, as with: sudo apt-get install util-linux mount",
    );
  }
  const linux: Linux = { kind: "linux", bwrap, socat, nsenter, setsid, shell: find("bash") ?? "/bin/sh" };
  const refusal = attempt(bwrap, [...keeperArguments, ...innerLayer(linux, [], ["/bin/sh", "-c", ":"])]);
  if (refusal === undefined) return linux;
  return unavailable(
    `bubblewrap is installed but cannot start a sandbox (${refusal}). It needs user namespaces. ` +
      "On Ubuntu 24.04 and later: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0. " +
      "In Docker: --security-opt seccomp=unconfined --security-opt apparmor=unconfined " +
      "--security-opt systempaths=unconfined. Elsewhere, check that user.max_user_namespaces is above 0.",
  );
}

function attempt(program: string, args: string[]): string | undefined {
  const { status, error, stderr } = spawnSync(program, args, { cwd: "/", env: {}, encoding: "utf8", timeout: 10_000 });
  if (status === 0) return undefined;
  return error?.message ?? (stderr.trim().split("\n")[0] || `exit code ${status}`);
}
