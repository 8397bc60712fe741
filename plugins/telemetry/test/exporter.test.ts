import { loadPlugin } from "@docket-agent/core/testing";
import { eventually } from "@docket-agent/test-kit/drive";
import { expect, test } from "vitest";
import { Exporter } from "../dist/exporter.js";
import { startCollector } from "./collector.js";

const spanOf = (task) => ({
  traceId: "1".repeat(32),
  id: "1".repeat(16),
  name: task,
  start: 0,
  end: 1,
  attributes: { "docket.task.id": task },
});

test("spans of a task that is erased during a failing request are not sent again", async () => {
  const { settings, spans, requests } = await startCollector((count) => {
    if (count > 1) return 200;
    exporter.forget(new Set(["erased"]));
    return 503;
  });
  let exporter: Exporter;
  const setup = (host) => {
    exporter = new Exporter(host, { ...settings, headers: {}, content: true, exitWaitMs: 30_000 });
  };
  await loadPlugin({ name: "exporting", setup });
  exporter.add([spanOf("erased"), spanOf("kept")]);
  await eventually(() => expect(requests).toHaveLength(1));
  await exporter.close();
  expect(spans.map(({ name }) => name)).toEqual(["kept"]);
});
