import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { eventually, temporaryFolder, write } from "@docket-agent/test-kit/home";
import { onTestFinished } from "vitest";

const [program, version] = ["github.com/jaegertracing/jaeger/cmd/jaeger", "v1.75.0"];

/** Jaeger 2: the one that `JAEGER` names, or else one that Go builds, once. */
export async function findJaeger() {
  if (process.env.JAEGER) return process.env.JAEGER;
  const cwd = fileURLToPath(new URL(`../../../node_modules/.cache/jaeger-${version}`, import.meta.url));
  const go = (...args) => promisify(execFile)("go", args, { cwd, maxBuffer: 16e6 });
  if (!existsSync(join(cwd, "jaeger"))) {
    mkdirSync(cwd, { recursive: true });
    write(join(cwd, "go.mod"), "module build-jaeger\n");
    await go("get", "-tool", `${program}@${version}`);
    await go("build", "-o", "jaeger", program);
  }
  return join(cwd, "jaeger");
}

async function freeAddresses(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const addresses = servers.map((server) => `127.0.0.1:${server.address().port}`);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return addresses;
}

/** It keeps traces in memory, and listens on loopback alone. */
export async function startJaeger(file) {
  const [otlp, query, grpc] = await freeAddresses(3);
  const config = {
    service: {
      extensions: ["jaeger_storage", "jaeger_query"],
      pipelines: { traces: { receivers: ["otlp"], exporters: ["jaeger_storage_exporter"] } },
      telemetry: { metrics: { level: "none" }, logs: { level: "error" } },
    },
    extensions: {
      jaeger_storage: { backends: { own: { memory: { max_traces: 1000 } } } },
      jaeger_query: { storage: { traces: "own" }, http: { endpoint: query }, grpc: { endpoint: grpc } },
    },
    receivers: { otlp: { protocols: { http: { endpoint: otlp } } } },
    exporters: { jaeger_storage_exporter: { trace_storage: "own" } },
  };
  const path = write(join(temporaryFolder(), "jaeger.yaml"), JSON.stringify(config));
  // Otherwise it sends traces of itself to the usual port.
  const env = { OTEL_TRACES_SAMPLER: "always_off" };
  const child = spawn(file, ["--config", path], { env, stdio: ["ignore", "ignore", "inherit"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  await eventually(() => Promise.all([fetch(`http://${query}/api/services`), fetch(`http://${otlp}`)]));

  const spanOf = ({ spanID, operationName, references, tags, startTime, duration, warnings }) => ({
    spanId: spanID,
    parentSpanId: references[0]?.spanID,
    name: operationName,
    tags: Object.fromEntries(tags.map(({ key, value }) => [key, value])),
    ...{ startTime, duration, warnings },
  });
  return {
    endpoint: `http://${otlp}`,
    /** Searches by tag, as a user would. Each trace is a list of spans. */
    async tracesOf(task) {
      const search = new URLSearchParams({ service: "docket", tags: JSON.stringify({ "docket.task.id": task }) });
      const { data } = await (await fetch(`http://${query}/api/traces?${search}`)).json();
      return data.map(({ spans }) => spans.map(spanOf).sort((a, b) => a.startTime - b.startTime));
    },
  };
}
