import type { StepDetail } from "@docket-agent/core";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { colorOf, Status } from "../parts/basics.js";
import { useWidth } from "../state/browser.js";
import { dependenciesOf, layOut } from "./plan-layout.js";

const inPixels = (sizes: Record<string, number>) =>
  Object.fromEntries(Object.entries(sizes).map(([name, size]) => [name, `${size}px`]));

const isCurrent = ({ status }: StepDetail) => ["running", "judging", "waiting", "blocked"].includes(status);

export function PlanGraph({ steps }: { steps: readonly StepDetail[] }) {
  const frame = useRef<HTMLDivElement>(null);
  const room = useWidth(frame);
  const dependencies = dependenciesOf(steps);
  const { box, isNarrow, width, height, corners, edges } = useMemo(
    () => layOut(dependencies, room),
    [JSON.stringify(dependencies), room],
  );
  const current = corners[steps.findIndex(isCurrent)];
  // Only the frame scrolls, and never the page.
  useLayoutEffect(() => {
    if (!current || !frame.current) return;
    const { clientWidth, clientHeight } = frame.current;
    frame.current.scrollTo(current.left - (clientWidth - box.width) / 2, current.top - (clientHeight - box.height) / 2);
  }, [current]);
  return (
    <div class="card">
      <div class="graph" ref={frame}>
        <div class={isNarrow ? "canvas compact" : "canvas"} style={inPixels({ width, height })}>
          <svg style={inPixels({ width, height })} aria-hidden="true">
            <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
              <path d="M0 0 8 4 0 8z" />
            </marker>
            {edges.map(({ from, to, points }) => (
              <polyline
                key={`${from} ${to}`}
                points={points.map(({ x, y }) => `${x},${y}`).join(" ")}
                marker-end="url(#arrow)"
              />
            ))}
          </svg>
          {steps.map((step, index) => (
            <button
              key={index}
              type="button"
              class={`node ${colorOf(step.status)}`}
              style={inPixels({ ...corners[index], ...box })}
              onClick={() => document.getElementById(`step-${index + 1}`)?.focus()}
            >
              <span class="name">
                {index + 1}. {step.task.slice(0, 200)}
              </span>
              <span class="row">
                <Status is={step.status} />
                {!isNarrow && <span class="hint">{step.call ? "command" : step.tier}</span>}
              </span>
              {dependencies[index]?.[0] && <span class="unseen">after {dependencies[index].join(", ")}</span>}
            </button>
          ))}
        </div>
      </div>
    </div>
  );
}
