import { useState } from "preact/hooks";
import { Toggle } from "../parts/basics.js";
import { count } from "../parts/format.js";
import { CallBody, CallFold } from "./call.js";
import { FullEvent } from "./full-event.js";
import type { Call } from "./record.js";

const callsShown = 8;

function RecordedCall({ task, call }: { task: string; call: Call }) {
  const { result } = call;
  const shown = { ...call, outcome: result?.outcome ?? "running", ms: result?.ms };
  const body = () =>
    result ? (
      <FullEvent task={task} number={result.number}>
        {(event) => <CallBody call={shown} output={"output" in event ? event.output : ""} />}
      </FullEvent>
    ) : (
      <CallBody call={shown} />
    );
  return <CallFold call={shown}>{body}</CallFold>;
}

const hasFailed = ({ result }: Call) => result !== undefined && result.outcome !== "succeeded";

/** The latest calls of a step. Once the operator has opened one, none leaves the list. */
export function Calls({ task, calls }: { task: string; calls: readonly Call[] }) {
  const [heldFrom, setHeldFrom] = useState<number>();
  const [onlyFailed, setOnlyFailed] = useState(false);
  const first = onlyFailed ? 0 : (heldFrom ?? Math.max(0, calls.length - callsShown));
  const failed = calls.filter(hasFailed).length;
  return (
    <div class="calls" onClickCapture={() => onlyFailed || setHeldFrom(first)}>
      <div class="row">
        {failed > 0 && (
          <Toggle
            label="Calls"
            of={[
              [`All ${calls.length}`, false],
              [`${failed} failed`, true],
            ]}
            value={onlyFailed}
            choose={setOnlyFailed}
          />
        )}
        {first > 0 && (
          <button type="button" class="quiet" onClick={() => setHeldFrom(0)}>
            Show {count(first, "earlier call")}
          </button>
        )}
      </div>
      {calls.map(
        (call, index) =>
          index >= first && (!onlyFailed || hasFailed(call)) && <RecordedCall key={index} task={task} call={call} />,
      )}
    </div>
  );
}
