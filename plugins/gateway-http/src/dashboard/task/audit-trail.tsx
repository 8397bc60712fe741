import type { TaskEvent } from "@docket-agent/core";
import { Fold, Output } from "../parts/basics.js";
import { count, spaced } from "../parts/format.js";
import { FullEvent } from "./full-event.js";

export function AuditTrail({ task, events }: { task: string; events: readonly TaskEvent[] }) {
  const entry = (event: TaskEvent, index: number) => {
    const step = "step" in event && event.step ? `, step ${event.step}` : "";
    return (
      <Fold key={index} summary={`${new Date(event.at).toLocaleTimeString()} ${spaced(event.type)}${step}`}>
        {() => (
          <FullEvent task={task} number={index + 1}>
            {(whole) => <Output>{JSON.stringify(whole, null, 2)}</Output>}
          </FullEvent>
        )}
      </Fold>
    );
  };
  return (
    <section class="card trail">
      <Fold summary={`Audit trail: ${count(events.length, "event")}`}>{() => events.map(entry)}</Fold>
    </section>
  );
}
