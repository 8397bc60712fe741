import type { ComponentChildren, FunctionComponent } from "preact";
import { store } from "../state/store.js";

/** A component whose code is fetched when it is first drawn, since it needs a large library. */
function lazy<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
  meanwhile: (props: Props) => ComponentChildren = () => <p class="hint">Loading…</p>,
) {
  const loaded = store<{ Component: FunctionComponent<Props> } | "failed" | undefined>(undefined);
  let isAskedFor = false;
  function preload(): void {
    if (isAskedFor) return;
    isAskedFor = true;
    load().then(
      (Component) => loaded.set({ Component }),
      (error) => {
        reportError(error);
        loaded.set("failed");
      },
    );
  }
  const Lazy = (props: Props) => {
    preload();
    const state = loaded.use();
    if (state === undefined) return <>{meanwhile(props)}</>;
    if (state !== "failed") return <state.Component {...props} />;
    // A browser never asks again for a module that it could not fetch.
    return (
      <p class="row error">
        This part could not be loaded.
        <button type="button" onClick={() => location.reload()}>
          Reload
        </button>
      </p>
    );
  };
  return Object.assign(Lazy, { preload });
}

export const Markdown = lazy(
  async () => (await import("./markdown.js")).Markdown,
  ({ text }) => <p class="text">{text}</p>,
);
export const DiffViewer = lazy(async () => (await import("../diff/viewer.js")).DiffViewer);
export const EditViewer = lazy(async () => (await import("../diff/viewer.js")).EditViewer);
export const PlanGraph = lazy(async () => (await import("../task/plan-graph.js")).PlanGraph);
export const SpendChart = lazy(async () => (await import("../host/spend-chart.js")).SpendChart);
