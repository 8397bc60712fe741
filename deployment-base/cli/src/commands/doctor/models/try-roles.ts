import type { Role, Spent } from "@docket-agent/core";
import { failureOf } from "@docket-agent/core/errors";
import { totalSpent } from "@docket-agent/kit/spent";
import type { Context } from "../../../context.js";
import { grouped } from "../../../render/text.js";
import { withRuntime } from "../../runtime.js";
import { callsTools, reachable, structuredOutput } from "./abilities.js";
import { type ContextFinding, contextSize, reportedWindow, usualProbeBytes } from "./context-size.js";
import { type Finding, Probe } from "./probe.js";

/** The rest is not tried on a model that cannot be reached. */
interface Findings {
  readonly reachable: Finding;
  readonly tools?: Finding;
  readonly structuredOutput?: Finding;
  readonly context?: ContextFinding;
}

export interface RoleTrial {
  readonly role: Role;
  readonly model: string;
  readonly findings: Findings;
}

const orFailure = <Found extends Finding>(trial: Promise<Found>, status: Finding["status"] = "failed") =>
  trial.catch((thrown): Finding => ({ status, message: `The trial did not finish. ${failureOf(thrown).message}` }));

/** How much of a model's window is tried. */
const windowTrials = { none: 0, usual: usualProbeBytes, full: Number.POSITIVE_INFINITY };
type WindowTrial = keyof typeof windowTrials;

async function tryModel(probe: Probe, maxInputBytes: number, window: WindowTrial): Promise<Findings> {
  const reached = await orFailure(reachable(probe));
  if (reached.status !== "ok") return { reachable: reached };
  const abilities = {
    reachable: reached,
    tools: await orFailure(callsTools(probe)),
    structuredOutput: await orFailure(structuredOutput(probe)),
  };
  if (window === "none") return abilities;
  if (window === "usual" && probe.window) return { ...abilities, context: reportedWindow(probe.window, maxInputBytes) };
  const probeBytes = Math.min(maxInputBytes, windowTrials[window]);
  return { ...abilities, context: await orFailure(contextSize(probe, maxInputBytes, probeBytes), "warning") };
}

/** Workers need tools, and the planner and the reviewer structured output. Lacking the other ability is only a warning. */
function forRole(role: Role, findings: Findings): Findings {
  const unneeded = role === "dispatcher" || role === "reviewer" ? "tools" : "structuredOutput";
  const finding = findings[unneeded];
  if (finding?.status !== "failed") return findings;
  return { ...findings, [unneeded]: { status: "warning", message: `${finding.message} This role does not need it.` } };
}

/** One model at a time, since a local server may hold only one. Roles with the same settings share a trial. */
export function tryRoles(
  context: Context,
  roles: readonly Role[],
  window: WindowTrial,
): Promise<{ roles: RoleTrial[]; usage: Spent }> {
  return withRuntime(context, async ({ models }, { config }) => {
    const tried = new Map<string, { probe: Probe; findings: Findings }>();
    const trials: RoleTrial[] = [];
    for (const role of roles) {
      const settings = config.settings.roles[role];
      const model = models[role];
      if (!settings || !model) continue;
      const key = JSON.stringify({ ...settings, guided: undefined, worker: undefined });
      let trial = tried.get(key);
      if (!trial) {
        const probeBytes = Math.min(settings.maxInputBytes, windowTrials[window]);
        const tokens = (Math.ceil(probeBytes / 4000) + 2) * 1000;
        const size = `usually 6 requests and about ${grouped(tokens)} input tokens`;
        context.say(`Trying ${model.name}: ${model.agent ? "1 request" : probeBytes > 0 ? size : "4 short requests"}.`);
        const probe = new Probe(model);
        // An agent's tools and window are its own affair.
        const findings = model.agent
          ? { reachable: await orFailure(reachable(probe)) }
          : await tryModel(probe, settings.maxInputBytes, window);
        trial = { probe, findings };
        tried.set(key, trial);
      }
      trials.push({ role, model: model.name, findings: forRole(role, trial.findings) });
    }
    return { roles: trials, usage: totalSpent([...tried.values()].flatMap(({ probe }) => probe.spent)) };
  });
}
