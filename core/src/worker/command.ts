import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Authority } from "../contract/task.js";
import type { RunCommand } from "../contract/tool.js";
import { clip } from "../task/clip.js";
import { gateCommand } from "../task/gates.js";
import type { Secrets } from "./secrets.js";

const maxOutputLength = 24_000;
/** Well over what is shown, so that a secret split by this first cut is gone after the second. */
const heldLength = 50_000;
/** How long to wait for output from a process that left the group and still holds the pipe. */
const strayMs = 250;

/** The first line ends the group when descriptor 3 closes, which it does even if the host is killed. */
const wrapper = `( (read -r _ <&3; kill -9 0) >/dev/null 2>&1 & )
exec /bin/sh -c "$1" 2>&1 3<&-`;

/** Runs only the commands in `granted`. It throws once the signal has fired, for then the outcome is not known. */
export function commandRunner(
  granted: readonly string[],
  authority: Authority,
  secrets: Secrets,
  signal: AbortSignal,
): RunCommand {
  return async (command, timeoutMs) => {
    const refusal = gateCommand(command, granted);
    if (refusal) throw new Error(refusal);
    signal.throwIfAborted();
    const child = spawn("/bin/sh", ["-c", wrapper, "sh", command], {
      cwd: authority.workspace,
      env: { ...secrets.environment(authority.secrets), PWD: authority.workspace },
      detached: true,
      stdio: ["ignore", "pipe", "ignore", "pipe"],
    });
    await once(child, "spawn").catch((error: Error) => {
      throw new Error(`Could not start a command in ${authority.workspace}: ${error.message}`);
    });

    let output = "";
    let cut = 0;
    child.stdout?.setEncoding("utf8").on("data", (piece: string) => {
      output += piece;
      if (output.length < 4 * heldLength) return;
      cut += output.length - 2 * heldLength;
      output = output.slice(0, heldLength) + output.slice(-heldLength);
    });

    let timedOut = false;
    const endGroup = () => killGroup(child.pid as number);
    const timer = setTimeout(() => {
      timedOut = true;
      endGroup();
    }, timeoutMs);
    signal.addEventListener("abort", endGroup);
    if (signal.aborted) endGroup();
    const closed = once(child, "close");
    const [code, killedBy] = await once(child, "exit");
    clearTimeout(timer);
    signal.removeEventListener("abort", endGroup);
    endGroup();
    const stray = setTimeout(() => {
      for (const stream of child.stdio) stream?.destroy();
    }, strayMs);
    await closed;
    clearTimeout(stray);
    if (killedBy) signal.throwIfAborted();

    const ending = killedBy ? `killed by ${killedBy}` : `exit code ${code}`;
    return {
      ending: timedOut ? `timed out after ${timeoutMs / 1000} s` : ending,
      succeeded: code === 0 && !timedOut,
      output: clip(secrets.mask(output), maxOutputLength, cut),
    };
  };
}

function killGroup(pid: number): void {
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // The group is already gone.
  }
}
