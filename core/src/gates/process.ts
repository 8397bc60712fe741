import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import type { ConfinedCommand } from "../contract/sandbox.js";
import type { CommandResult } from "../contract/tool.js";

/** Of longer output, the first and the last this many characters are kept. */
const heldLength = 600_000;
/** How long to wait for output from a process that left the group and still holds the pipe. */
const strayMs = 250;

/**
 * The first line ends the group when descriptor 3 closes, which it does even if the host is killed. The second has Linux
 * end this program before the host when memory runs out.
 */
const wrapper = `( (read -r _ <&3; kill -9 0) >/dev/null 2>&1 & )
echo 1000 2>/dev/null >/proc/self/oom_score_adj
exec "$@" 3<&-`;

/** Starts a program in a process group of its own, which ends with the program or with this process. */
export function spawnInGroup(
  argv: readonly string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
  oneStream = false,
): ChildProcessWithoutNullStreams {
  const unlessOne = oneStream ? "ignore" : "pipe";
  const child = spawn("/bin/sh", ["-c", oneStream ? `${wrapper} 2>&1` : wrapper, "sh", ...argv], {
    cwd,
    env: { ...env, PWD: cwd },
    detached: true,
    stdio: [unlessOne, "pipe", unlessOne, "pipe"],
  });
  child.once("exit", () => killGroup(child.pid as number));
  return child as ChildProcessWithoutNullStreams;
}

export interface Running {
  /** So far. `cut` counts the characters dropped from the middle. */
  output(): { readonly text: string; readonly cut: number };
  /** Rejects if the signal ended it, for then the outcome is not known. */
  readonly ended: Promise<Omit<CommandResult, "output">>;
}

/** Starts a program in a process group of its own, and ends the whole group with it. */
export async function startProcess(
  { argv, env }: Pick<ConfinedCommand, "argv" | "env">,
  cwd: string,
  timeoutMs: number | undefined,
  signal: AbortSignal,
): Promise<Running> {
  signal.throwIfAborted();
  const child = spawnInGroup(argv, cwd, env, true);
  await once(child, "spawn").catch((error: Error) => {
    throw new Error(`Could not start a command in ${cwd}: ${error.message}`);
  });

  let output = "";
  let cut = 0;
  child.stdout?.setEncoding("utf8").on("data", (piece: string) => {
    output += piece;
    if (output.length < 4 * heldLength) return;
    cut += output.length - 2 * heldLength;
    output = output.slice(0, heldLength) + output.slice(-heldLength);
  });

  return { output: () => ({ text: output, cut }), ended: endOf(child, timeoutMs, signal) };
}

/** Counts in short ticks, so that a pause of the host uses up only one. A command can be held up by it, on a full pipe. */
function afterRunningFor(ms: number, then: () => void): NodeJS.Timeout {
  const ticks = Math.max(10, Math.ceil(ms / 1000));
  let left = ticks;
  return setInterval(() => --left === 0 && then(), ms / ticks);
}

export async function endOf(child: ChildProcess, timeoutMs: number | undefined, signal: AbortSignal): Running["ended"] {
  let isLate = false;
  const endGroup = () => killGroup(child.pid as number);
  const timer =
    timeoutMs === undefined
      ? undefined
      : afterRunningFor(timeoutMs, () => {
          isLate = true;
          endGroup();
        });
  signal.addEventListener("abort", endGroup);
  if (signal.aborted) endGroup();
  const closed = once(child, "close");
  const [code, killedBy] = await once(child, "exit");
  clearInterval(timer);
  signal.removeEventListener("abort", endGroup);
  const stray = afterRunningFor(strayMs, () => {
    for (const stream of child.stdio) stream?.destroy();
  });
  await closed;
  clearInterval(stray);
  if (killedBy) signal.throwIfAborted();

  // A timer can fire before the host hears that the command has already ended by itself.
  const timedOut = isLate && killedBy === "SIGKILL";
  const ending = killedBy ? `killed by ${killedBy}` : `exit code ${code}`;
  return {
    ending: timedOut ? `timed out after ${Number(timeoutMs) / 1000} s` : ending,
    succeeded: code === 0,
  };
}

function killGroup(pid: number): void {
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // The group is already gone.
  }
}
