import type { Brief, ChangeEvidence, Evidence, RecordedCall } from "../../contract/judge.js";
import { clip, clipDiff, clipJson } from "../clip.js";
import {
  type JudgeVerdict,
  numberInPlan,
  passedSteps,
  planOf,
  requiredOutcomes,
  type Step,
  type Task,
} from "../state.js";

/** With less room than this, cut evidence would say nothing. */
export const leastEvidenceBytes = 2000;
const usefulTextLength = 120;
const leastTextLength = 12;

export const jsonBytes = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

export function briefOf(task: Task, step: Step, final: boolean): Brief {
  const [number, { plan }] = [numberInPlan(step), step];
  const outcomes = requiredOutcomes(task, plan.outcomes ?? []);
  return {
    task: task.entry.task,
    clarifications: task.clarifications,
    outcomes: requiredOutcomes(task),
    checks: task.entry.checks,
    // The brief is never cut, so it leaves the long parts out.
    earlier: task.earlier?.map((each) => ({ ...each, report: each.report && clip(each.report, 500), diff: "" })),
    step: { number, of: planOf(task).length, task: plan.task, evidence: plan.evidence, outcomes, check: plan.check },
    final,
    hiddenChecks: task.entry.hiddenChecks?.length || undefined,
  };
}

/** The host's whole record for one verdict, less the change. `facts` are the verdicts of judges that call no model. */
export function recordFor(task: Task, step: Step, final: boolean, facts: readonly JudgeVerdict[]): Evidence {
  const earlier = final
    ? planOf(task).flatMap((other) => (other.number === numberInPlan(step) ? [] : other.record))
    : [];
  return {
    findings: facts.map(({ judge, reason }) => ({ judge, reason })),
    passRestsOn: facts.find(({ restsOn }) => restsOn)?.restsOn?.paths,
    calls: [...earlier, ...step.record],
    callsLeftOut: 0,
    passedSteps: passedSteps(task),
    report: step.report ?? "",
  };
}

export interface SizeLimit {
  /** For the record. The change does not count against it. */
  readonly maxBytes: number;
  /** What the judge has left for both, as it counts. */
  readonly room: number;
  sizeOf(json: string): number;
}

/** The change comes first, and leaves the record a fifth of the room. Undefined if too little of either would be left. */
export function fitEvidence(
  record: Evidence,
  whole: ChangeEvidence | undefined,
  limit: SizeLimit,
): Evidence | undefined {
  if (!whole) return fitRecord(record, limit);
  const sizeOf = (value: object) => limit.sizeOf(JSON.stringify(value));
  const most = limit.room - Math.min(sizeOf(record), limit.maxBytes, Math.max(leastEvidenceBytes, limit.room / 5));
  let change = whole;
  for (let length = Math.min(whole.diff.length, most); sizeOf({ change }) > most; length = Math.floor(length * 0.8)) {
    if (length < usefulTextLength) return undefined;
    change = { ...whole, diff: clipDiff(whole.diff, length), isCut: true };
  }
  const rest = fitRecord(record, { ...limit, room: limit.room - sizeOf({ change }) });
  return rest && { change, ...rest };
}

function fits(evidence: Evidence, { maxBytes, room, sizeOf }: SizeLimit): boolean {
  const json = JSON.stringify(evidence);
  return Buffer.byteLength(json) <= maxBytes && sizeOf(json) <= room;
}

/** First every text gets shorter, those of reads most. Only then do calls go, the least telling first. */
function fitRecord(whole: Evidence, limit: SizeLimit): Evidence | undefined {
  if (fits(whole, limit)) return whole;
  const maxBytes = Math.min(limit.maxBytes, limit.room);
  if (maxBytes < leastEvidenceBytes) return undefined;
  const perPassedStep = Math.floor(maxBytes / 4 / whole.passedSteps.length);
  const isTelling = (call: RecordedCall, index: number) =>
    call.outcome !== "succeeded" || index >= whole.calls.length - 3;
  const ranked = whole.calls
    .map((call, index) => ({ call, index, weight: isTelling(call, index) ? 4 : call.mayChange ? 3 : 1 }))
    .sort((a, b) => b.weight - a.weight || b.index - a.index);
  let kept = Math.min(ranked.length, Math.floor(maxBytes / 100));
  let length = Math.floor(maxBytes / 4);
  for (;;) {
    const calls = ranked
      .slice(0, kept)
      .sort((a, b) => a.index - b.index)
      .map(({ call, weight }) => ({
        ...call,
        arguments: clipJson(call.arguments, length * weight),
        output: clip(call.output, length * weight),
      }));
    // Findings keep half of the room for as long as there is a call to drop.
    const findingLength = kept > 1 ? Math.max(length * 4, maxBytes / 2 / whole.findings.length) : length * 4;
    const evidence: Evidence = {
      ...whole,
      findings: whole.findings.map(({ judge, reason }) => ({ judge, reason: clip(reason, findingLength) })),
      calls,
      callsLeftOut: ranked.length - kept,
      passedSteps: whole.passedSteps.map(({ step, task, report }) => ({
        step,
        task: clip(task, Math.min(length, perPassedStep)),
        report: clip(report, Math.min(length, perPassedStep)),
      })),
      report: clip(whole.report, length * 4),
    };
    if (fits(evidence, limit)) return evidence;
    if (length <= usefulTextLength && kept > 1) kept = Math.floor(kept * 0.8);
    else if (length > leastTextLength) length = Math.floor(length * 0.8);
    else return undefined;
  }
}
