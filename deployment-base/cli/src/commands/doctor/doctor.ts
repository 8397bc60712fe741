import { commandCodes, failureOf, isCommandCode } from "@docket-agent/core/errors";
import { coreVersion } from "@docket-agent/core/host";
import type { Context } from "../../context.js";
import { type Installed, inventory } from "../../plugins/inventory.js";
import { lockFile, type Pin, readPins } from "../../plugins/lock.js";
import { count, indented } from "../../render/text.js";
import { type Check, homeChecks, outcome, pluginCheck, tryPlugins } from "./checks.js";
import { projectChecks } from "./projects.js";
import { readUpgrade, skipIfVariablesUnset, upgradeChecks } from "./upgrade.js";

export interface DoctorFlags {
  readonly core?: string;
  readonly models?: boolean;
  readonly fullContext?: boolean;
  /** In seconds. */
  readonly timeout?: number;
}

/** There are dozens of bundled plugins, and a line for each sound one would push the findings out of sight. */
function withBundledAsOne(checks: readonly Check[], tried: readonly Installed[]): Check[] {
  const bundled = new Set(tried.flatMap(({ name, version, pin }) => (pin ? [] : `${name} ${version}`)));
  const sound = checks.filter(({ part, name, status }) => part === "plugins" && status === "ok" && bundled.has(name));
  const all = { name: count(sound.length, "bundled plugin"), message: "load" };
  return checks.flatMap((check) => (check === sound[0] ? { ...check, ...all } : sound.includes(check) ? [] : check));
}

function describe(checks: readonly Check[]): string {
  const marks = { ok: "ok     ", warning: "warning", failed: "FAILED ", skipped: "skipped" };
  const line = ({ name, status, message }: Check) =>
    `  ${marks[status]} ${name}${status === "ok" ? `: ${message}` : `\n${indented(message, 10)}`}`;
  const parts = [...new Set(checks.map(({ part }) => part))];
  const sections = parts.map((part) => [part, ...checks.filter((each) => each.part === part).map(line)].join("\n"));
  const failed = checks.filter(({ status }) => status === "failed").length;
  const verdict = checks.every(({ status }) => status === "ok") ? "All is well." : "No check failed.";
  return [...sections, failed === 0 ? verdict : `${count(failed, "check")} failed.`].join("\n\n");
}

/** Changes nothing, and without `--models` runs no plugin's code in this process. */
export async function doctor(context: Context, flags: DoctorFlags): Promise<number> {
  const { home } = context;
  const upgrade = flags.core === undefined ? undefined : await readUpgrade(context, flags.core);
  const unreadable: Check[] = [];
  let pins: Pin[] = [];
  try {
    pins = readPins(home);
  } catch (thrown) {
    unreadable.push({ part: "plugins", name: lockFile(home), ...outcome(failureOf(thrown), "") });
  }
  const tried = await tryPlugins(context, inventory(context, pins), flags.timeout);
  const ofHome = await homeChecks(context, tried, flags.timeout);
  const checks = [
    ...(upgrade && !flags.models ? ofHome.map(skipIfVariablesUnset) : ofHome),
    ...projectChecks(context),
    ...unreadable,
    ...tried.map(pluginCheck),
    ...(upgrade && unreadable.length === 0 ? upgradeChecks(tried, upgrade) : []),
  ];
  if (flags.models) {
    const { modelChecks } = await import("./models/checks.js");
    checks.push(...(await modelChecks(context, checks, flags.fullContext === true)));
  }

  const failed = checks.filter(({ status }) => status === "failed");
  context.print({ ok: failed.length === 0, coreVersion, checks }, () => describe(withBundledAsOne(checks, tried)));
  return Math.max(0, ...failed.map(({ code = "" }) => (isCommandCode(code) ? commandCodes[code].exit : 1)));
}
