import { readdirSync, readFileSync } from "node:fs";

/** Linux reports times in hundredths of a second, whatever the kernel's own tick. */
const tickMs = 10;

function procFile(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    // The process has ended since the listing.
    return "";
  }
}

/**
 * What a server and its children have used so far, and hold now, with shared memory counted once. It reads `/proc`,
 * so elsewhere than on Linux it counts nothing.
 */
export function serverUse(server: number | undefined): { cpuMs: number; megabytes: number } {
  const use = { cpuMs: 0, megabytes: 0 };
  if (server === undefined || process.platform !== "linux") return use;
  for (const pid of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    const fields = procFile(pid, "stat")
      .replace(/^.*\) /s, "")
      .split(" ")
      .map(Number);
    if (Number(pid) !== server && fields[1] !== server) continue;
    // Its own user and system time, and those of its children that have ended.
    use.cpuMs += fields.slice(11, 15).reduce((sum, ticks) => sum + ticks * tickMs, 0);
    use.megabytes += Number(/^Pss: +(\d+)/m.exec(procFile(pid, "smaps_rollup"))?.[1] ?? 0) / 1024;
  }
  return use;
}
