import { Graph, layout } from "@dagrejs/dagre";
import type { StepDetail } from "@docket-agent/core";

const wideBox = { width: 184, height: 84 };
const narrowBox = { width: 92, height: 76 };
const margin = 4;

type Planned = Pick<StepDetail, "after" | "status">;

/** A step with no `after` depends on the one before it. */
export const dependenciesOf = (steps: readonly Planned[]): (readonly number[])[] =>
  steps.map((step, index) => {
    const before = steps.slice(0, index).findLastIndex(({ status }) => status !== "dropped") + 1;
    return step.after ?? (before > 0 ? [before] : []);
  });

interface Layout {
  /** Of each step. */
  readonly box: typeof wideBox;
  readonly isNarrow: boolean;
  readonly width: number;
  readonly height: number;
  readonly corners: readonly { left: number; top: number }[];
  readonly edges: readonly { from: number; to: number; points: readonly { x: number; y: number }[] }[];
}

function laidOut(dependencies: readonly (readonly number[])[], rankdir: "LR" | "TB", box: typeof wideBox): Layout {
  const graph = new Graph().setGraph({
    rankdir,
    nodesep: 12,
    edgesep: 8,
    ranksep: 34,
    marginx: margin,
    marginy: margin,
  });
  for (const [index, after] of dependencies.entries()) {
    graph.setNode(String(index + 1), { ...box });
    for (const number of after) graph.setEdge(String(number), String(index + 1), {});
  }
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  const corners = dependencies.map((_, index) => {
    const { x, y } = graph.node(String(index + 1));
    return { left: x - box.width / 2, top: y - box.height / 2 };
  });
  const edges = graph.edges().map((edge: { v: string; w: string }) => ({
    from: Number(edge.v),
    to: Number(edge.w),
    points: graph.edge(edge).points,
  }));
  return { box, isNarrow: box === narrowBox, width, height, corners, edges };
}

/** It runs from left to right where that fits in `room` pixels, and otherwise downwards, in narrow boxes if need be. */
export function layOut(dependencies: readonly (readonly number[])[], room: number): Layout {
  const across = laidOut(dependencies, "LR", wideBox);
  const down = across.width <= room ? across : laidOut(dependencies, "TB", wideBox);
  return down.width <= room ? down : laidOut(dependencies, "TB", narrowBox);
}
