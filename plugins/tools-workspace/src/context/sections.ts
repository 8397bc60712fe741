import type { Host, RuntimeHooks } from "@docket-agent/core";
import { repositoryOf } from "@docket-agent/kit/repository";
import { sharedLooks } from "@docket-agent/kit/shared-looks";
import { inputLimitFor } from "@docket-agent/kit/window";
import { maxRulesBytes, type RulesFile, rulesDownTo, rulesText } from "./agents-file.js";
import { surroundings } from "./surroundings.js";

type Section = RuntimeHooks["workerContext"];

const surroundingsBytes = { most: 1000, guided: 450 };
const maxTasksKept = 1000;
const keepMs = 3_600_000;
const nothingHidden = () => false;

/** The AGENTS.md of each folder from the repository's root down to the workspace. */
export function rulesSection({ roles }: Host): Section {
  const shared = sharedLooks<RulesFile[]>();
  return (task, workspace, _tools, isHidden = nothingHidden) => {
    const files = shared(workspace, () => rulesDownTo(workspace, isHidden));
    if (files.length === 0) return undefined;
    return rulesText(files, workspace, Math.min(maxRulesBytes, inputLimitFor(task, roles) / 6));
  };
}

/** The later steps of a plan get the first one's text, so they look at nothing again, and prompt caches hold. */
export function surroundingsSection({ roles, clock }: Host): Section {
  const kept = new Map<string, { readonly text: ReturnType<Section>; readonly at: number; readonly key: string }>();
  const shared = sharedLooks<ReturnType<Section>>();
  return (task, workspace, _tools, isHidden = nothingHidden) => {
    const { id, steps, clarifications } = task;
    const isGuided = steps.some(({ status, tier }) => status === "running" && roles[tier]?.guided);
    const maxBytes = Math.min(surroundingsBytes[isGuided ? "guided" : "most"], inputLimitFor(task, roles) / 24);
    const [now, key] = [clock.now(), `${maxBytes} ${clarifications.length} ${workspace}`];
    const known = kept.get(id);
    const isLaterStep = steps.some(({ status }) => status === "completed");
    if (isLaterStep && known?.key === key && now - known.at < keepMs) return known.text;
    const text = shared(key, () => surroundings({ workspace, root: repositoryOf(workspace), isHidden }, now, maxBytes));
    if (kept.size >= maxTasksKept) kept.delete(kept.keys().next().value as string);
    if (steps.length > 1) kept.set(id, { text, at: now, key });
    return text;
  };
}
