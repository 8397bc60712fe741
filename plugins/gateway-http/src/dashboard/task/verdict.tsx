import type { Evidence, Judged } from "@docket-agent/core";
import { oneLine } from "@docket-agent/kit/layout";
import { Awaited, Facts, Fold, Output, Status } from "../parts/basics.js";
import { count } from "../parts/format.js";
import { DiffViewer } from "../parts/lazy.js";
import { useFetched } from "../state/queries.js";
import { CallBody, CallFold } from "./call.js";
import type { Verdict } from "./record.js";

/** Of a reason, until its verdict is opened. */
const briefLength = 240;

const callsSeen = ({ calls, callsLeftOut }: Evidence) =>
  callsLeftOut > 0 ? `${calls.length} of ${count(calls.length + callsLeftOut, "call")}` : count(calls.length, "call");

function Given({ brief, evidence }: Judged) {
  const { change, findings, calls, passedSteps, report } = evidence;
  const shownCalls = calls.map((each, index) => {
    const call = { ...each, isClaimed: each.claimed };
    return (
      <CallFold key={index} call={call}>
        {() => <CallBody call={call} output={each.output} />}
      </CallFold>
    );
  });
  return (
    <>
      <Facts
        of={{
          Request: [brief.task, ...brief.clarifications].join("\n\n"),
          Step: brief.step.task !== brief.task && brief.step.task,
          "Had to find": [brief.step.evidence, ...(brief.final ? brief.outcomes : brief.step.outcomes)].join("\n"),
          "Other judges": findings.map(({ judge, reason }) => `${judge}: ${reason}`).join("\n"),
          "Earlier steps": passedSteps.map((each) => `${each.step}. ${each.report}`).join("\n"),
          "Worker’s claim": report,
          Calls: <Fold summary={callsSeen(evidence)}>{() => shownCalls}</Fold>,
          Change: change
            ? [
                change.isCut ? "Only a part of the diff:" : "The whole diff:",
                ...change.notes,
                ...change.dependencies,
              ].join("\n")
            : "None.",
        }}
      />
      {change && <DiffViewer patch={change.diff} files={change.files} />}
    </>
  );
}

function Fetched({ task, part, verdict }: Props) {
  const answer = useFetched<Judged[]>(`tasks/${task}/evidence?${part}`);
  const judged = answer.value?.find(({ revision }) => revision === verdict.number);
  const checks = (verdict.checks ?? []).filter(({ hidden }) => !hidden);
  return (
    <div class="given">
      {verdict.reason.length > briefLength && <p class="text">{verdict.reason}</p>}
      {checks.map(({ command, now, output }, index) => (
        <Output key={index} isTerminal>
          <b>$ {command}</b>
          {`\n${output ?? ""}\n[${now}]`}
        </Output>
      ))}
      <p class="kind plain">What the {verdict.judge} judge was given</p>
      {!answer.value ? (
        <Awaited answer={answer} />
      ) : judged ? (
        <Given {...judged} />
      ) : (
        <p>Only a step’s latest 20 verdicts can be opened.</p>
      )}
    </div>
  );
}

interface Props {
  readonly task: string;
  /** Whose verdict it is, as the API's query has it: `step=1` or `attempt=2`. */
  readonly part: string;
  readonly verdict: Verdict;
}

export function VerdictFold(props: Props) {
  const { verdict, judge, reason, given } = props.verdict;
  const limits = [
    given && given.callsLeftOut > 0 && callsSeen(given),
    given?.change?.isCut && "a part of the diff",
  ].filter(Boolean);
  const summary = (
    <>
      <Status is={verdict} /> <span class="hint">{judge} judge</span>{" "}
      {limits.length > 0 && <span class="status amber">saw {limits.join(" and ")}</span>} {oneLine(reason, briefLength)}
    </>
  );
  return (
    <div class="verdict">
      <Fold summary={summary}>{() => <Fetched {...props} />}</Fold>
    </div>
  );
}
