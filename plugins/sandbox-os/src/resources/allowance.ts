import { statfsSync } from "node:fs";
import { availableParallelism, release, totalmem } from "node:os";
import type { ResourceLimit } from "@docket-agent/core";
import { entryAt, parentsOf, textAt } from "../paths.js";
import { type ResourceSettings, showSize } from "./sizes.js";

/** What one command may use. Infinity means no limit. */
export interface Allowance {
  readonly memoryBytes: number;
  /** Threads count, as they do for the kernel. */
  readonly processes: number;
  /** Given the bytes that a scope holds, and those that are free on its disk. */
  temporaryBytes(held: number, free: number): number;
}

/** The lowest cap on this process's number of descendants: the kernel's, a container's or a systemd unit's. */
function processCeiling(): number {
  const groups = textAt("/proc/self/cgroup").matchAll(/^\d+:(pids|):(.*)$/gm);
  const folders = [...groups].map(([, controller, path]) => `/sys/fs/cgroup/${controller}${path}`);
  const files = folders.flatMap((folder) => [folder, ...parentsOf(folder)]).map((folder) => `${folder}/pids.max`);
  const caps = [...files, "/proc/sys/kernel/pid_max", "/proc/sys/kernel/threads-max"].map(textAt).map(Number);
  return Math.min(...caps.filter((cap) => cap > 0));
}

/** Swap counts as in use, so it counts as there too: a small machine may need it for an ordinary build. */
export function defaultMemoryBytes(meminfo: string, containerBytes: number | undefined): number {
  const swapBytes = 1024 * Number(/^SwapTotal:\s+(\d+)/m.exec(meminfo)?.[1] ?? 0);
  return 0.75 * Math.min(totalmem() + swapBytes, containerBytes || Number.POSITIVE_INFINITY);
}

export function allowanceFor({ memory, processes, temporarySpace }: ResourceSettings): Allowance {
  return {
    memoryBytes: memory ?? defaultMemoryBytes(textAt("/proc/meminfo"), process.constrainedMemory()),
    processes: processes ?? Math.min(Math.max(4096, 128 * availableParallelism()), Math.floor(processCeiling() / 2)),
    temporaryBytes: (held, free) => temporarySpace ?? (held + free) / 2,
  };
}

/**
 * Where the kernel itself refuses a scope another process, which covers the time between two looks. It exempts root,
 * and before Linux 5.14 it counts all of the user's processes, inside the sandbox or not.
 */
export function kernelProcessCap({ processes }: Allowance): number | undefined {
  const [major = 0, minor = 0] = release().split(/\D/, 2).map(Number);
  const countsByNamespace = major > 5 || (major === 5 && minor >= 14);
  const applies = countsByNamespace && process.getuid?.() !== 0 && Number.isFinite(processes);
  return applies ? Math.ceil(1.5 * processes) + 32 : undefined;
}

export function freeBytes(folder: string): number {
  const { bavail, bsize } = statfsSync([folder, ...parentsOf(folder)].find(entryAt) ?? "/");
  return bavail * bsize;
}

/** `home` is Docket's, which holds the scopes' files. */
export function describeLimits(settings: ResourceSettings, home: string): ResourceLimit[] {
  if (process.platform !== "linux") {
    const text = "Only Linux can limit this. Run Docket in a virtual machine or a container to bound it.";
    return ["memory", "processes", "temporary space"].map((resource) => ({ resource, status: "unsupported", text }));
  }
  const allowance = allowanceFor(settings);
  const { memoryBytes, processes } = allowance;
  const [cap, temporaryBytes] = [kernelProcessCap(allowance), allowance.temporaryBytes(0, freeBytes(home))];
  const line = (resource: string, most: number, text: string): ResourceLimit =>
    Number.isFinite(most)
      ? { resource, status: "held", text }
      : { resource, status: "off", text: "none, by the config" };
  const byKernel = cap ? `the kernel refuses a task more than ${cap}` : "the kernel adds no cap for this user";
  return [
    line("memory", memoryBytes, `a command is stopped past ${showSize(memoryBytes)}`),
    line("processes", processes, `a command is stopped past ${processes} with their threads; ${byKernel}`),
    line("temporary space", temporaryBytes, `a task's commands are stopped past ${showSize(temporaryBytes)}`),
  ];
}
