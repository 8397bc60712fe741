import { spawnSync } from "node:child_process";

export const works = (...argv) => spawnSync(argv[0], argv.slice(1)).status === 0;

export const hasSandbox =
  process.platform === "darwin" || works("bwrap", "--unshare-all", "--ro-bind", "/", "/", "true");

export const hasNetworkPrograms = works("curl", "-V") && (process.platform === "darwin" || works("socat", "-V"));

/** Skips a test that needs what this machine lacks, and says so. In CI that is a failure. */
export function need(context, available, what) {
  if (available) return;
  if (process.env.CI) throw new Error(`CI needs ${what}.`);
  context.skip(`It needs ${what}.`);
}
