import type { StepDetail } from "@docket-agent/core";
import { Status, toneOf } from "./parts.js";

const box = { width: 208, height: 92, across: 44, down: 14 };

interface Node {
  readonly step: StepDetail;
  readonly number: number;
  readonly after: readonly number[];
  readonly x: number;
  readonly y: number;
}

/** A step stands one column past the last that it needs. One that names none follows the step before it. */
function layOut(steps: readonly StepDetail[]): Node[] {
  const needs = steps.map((step, index) => {
    const before = steps.slice(0, index).findLastIndex(({ status }) => status !== "dropped") + 1;
    return step.after ?? (before > 0 ? [before] : []);
  });
  const depths: number[] = [];
  const depth = (index: number): number => {
    depths[index] ??= Math.max(-1, ...(needs[index] ?? []).map((number) => depth(number - 1))) + 1;
    return depths[index];
  };
  const columns: number[][] = [];
  for (const index of steps.keys()) columns[depth(index)] = [...(columns[depth(index)] ?? []), index];
  const tallest = Math.max(...columns.map(({ length }) => length));
  return steps.map((step, index) => {
    const column = columns[depth(index)] ?? [];
    const row = column.indexOf(index) + (tallest - column.length) / 2;
    const [x, y] = [depth(index) * (box.width + box.across), row * (box.height + box.down)];
    return { step, number: index + 1, after: needs[index] ?? [], x, y };
  });
}

function arrow(from: Node, to: Node): string {
  const [x1, y1, x2, y2] = [from.x + box.width, from.y + box.height / 2, to.x - 2, to.y + box.height / 2];
  const bend = box.across / 2;
  // An edge that skips a column runs under the row, so that it does not seem to pass through a step.
  const lane = y1 + (box.height + box.down) / 2;
  const skip = `C${x1 + bend} ${y1} ${x1 + bend} ${lane} ${x1 + 2 * bend} ${lane}H${x2 - 2 * bend}`;
  const [start, x, y] = x2 - x1 > box.across ? [skip, x2 - 2 * bend, lane] : ["", x1, y1];
  return `M${x1} ${y1}${start}C${x + bend} ${y} ${x2 - bend - 6} ${y2} ${x2} ${y2}m-6 -4l6 4l-6 4`;
}

export function PlanGraph({ steps }: { steps: readonly StepDetail[] }) {
  const nodes = layOut(steps);
  const width = Math.max(...nodes.map(({ x }) => x)) + box.width;
  const height = Math.max(...nodes.map(({ y }) => y)) + box.height;
  const edges = nodes.flatMap((to) =>
    to.after.flatMap((number) => (nodes[number - 1] ? arrow(nodes[number - 1] as Node, to) : [])),
  );
  return (
    <div class="card graph">
      <div class="canvas" style={{ width: `${width}px`, height: `${height}px` }}>
        <svg width={width} height={height} aria-hidden="true">
          {edges.map((path) => (
            <path key={path} d={path} />
          ))}
        </svg>
        {nodes.map(({ step, number, after, x, y }) => (
          <button
            key={number}
            type="button"
            class={`node ${toneOf(step.status)}`}
            style={{ left: `${x}px`, top: `${y}px`, width: `${box.width}px`, height: `${box.height}px` }}
            onClick={() => document.getElementById(`step-${number}`)?.focus()}
          >
            <span class="name">
              {number}. {step.task.slice(0, 200)}
            </span>
            <span class="row">
              <Status is={step.status} />
              <span class="hint">{step.call ? "command" : step.tier}</span>
            </span>
            {after.length > 0 && <span class="unseen">after {after.join(", ")}</span>}
          </button>
        ))}
      </div>
    </div>
  );
}
