import { BarController, BarElement, CategoryScale, Chart, Legend, LinearScale, Tooltip } from "chart.js";
import { useLayoutEffect, useRef } from "preact/hooks";
import { money } from "../parts/format.js";
import type { Measure, Series } from "./spend-series.js";

Chart.register(BarController, BarElement, CategoryScale, Legend, LinearScale, Tooltip);

/** They stand out on both the light and the dark page. */
const colors = ["#4c78e0", "#e08a1e", "#2a9d78", "#c45ab3", "#45b0d8", "#d9594c", "#9a9a3a", "#8a93a1"];
const [text, grid] = ["#7c8595", "#8a93a133"];

/** Past the last colour but one, the rest are one series. */
function datasetsOf(series: readonly Series[], days: readonly string[]) {
  const rest = series.slice(colors.length - 1);
  const others = {
    name: "Others",
    values: days.map((_, day) => rest.reduce((sum, { values }) => sum + (values[day] ?? 0), 0)),
  };
  const shown = rest.length > 1 ? [...series.slice(0, colors.length - 1), others] : series;
  return shown.map(({ name, values }, index) => ({ label: name, data: [...values], backgroundColor: colors[index] }));
}

export function SpendChart({
  series,
  days,
  measure,
}: {
  series: readonly Series[];
  days: readonly string[];
  measure: Measure;
}) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const shown = (value: number) => (measure === "cost" ? money(value) : `${value.toLocaleString("en-US")} tokens`);
    const format =
      measure === "cost" ? ({ style: "currency", currency: "USD" } as const) : ({ notation: "compact" } as const);
    const chart = new Chart(canvas.current as HTMLCanvasElement, {
      type: "bar",
      data: { labels: days.map((day) => day.slice(5)), datasets: datasetsOf(series, days) },
      options: {
        animation: false,
        maintainAspectRatio: false,
        locale: "en-US",
        color: text,
        scales: {
          x: { stacked: true, grid: { display: false }, ticks: { color: text, maxRotation: 0, autoSkipPadding: 16 } },
          y: { stacked: true, grid: { color: grid }, ticks: { color: text, maxTicksLimit: 6, format } },
        },
        plugins: {
          legend: { position: "bottom", labels: { boxWidth: 12 } },
          tooltip: { callbacks: { label: ({ dataset, raw }) => `${dataset.label}: ${shown(Number(raw))}` } },
        },
      },
    });
    return () => chart.destroy();
  }, [JSON.stringify([series, days, measure])]);
  return (
    <div class="chart">
      <canvas ref={canvas} role="img" aria-label="Spend by day. The table below has the totals." />
    </div>
  );
}
