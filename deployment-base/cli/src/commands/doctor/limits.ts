import type { Sandbox } from "@docket-agent/core";
import type { Check } from "./checks.js";

/** Which limits hold for commands. `sandbox` is absent if none is in use, which has a warning of its own. */
export async function limitChecks(sandbox: Sandbox | undefined): Promise<Check[]> {
  const limits = await sandbox?.resourceLimits?.();
  if (!limits) {
    const message = sandbox ? `the sandbox "${sandbox.id}" names none` : "none hold without a sandbox";
    return [{ part: "limits", name: "memory, processes and temporary space", status: "ok", message }];
  }
  return limits.map(({ resource, status, text }) => ({
    part: "limits",
    name: resource,
    status: status === "unsupported" ? "warning" : "ok",
    message: text,
  }));
}
