import { hostname } from "node:os";
import { type HrTime, SpanKind, SpanStatusCode, TraceFlags } from "@opentelemetry/api";
import { JsonTraceSerializer, ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import { detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import type { Config } from "./config.js";
import type { Span } from "./span.js";

const formats = {
  "http/protobuf": { serializer: ProtobufTraceSerializer, contentType: "application/x-protobuf" },
  "http/json": { serializer: JsonTraceSerializer, contentType: "application/json" },
};

const instrumentationScope = { name: "@docket-agent/telemetry" };
const timeOf = (ms: number): HrTime => [Math.floor(ms / 1000), Math.floor((ms % 1000) * 1e6)];

export interface Encoder {
  readonly contentType: string;
  encode(spans: readonly Span[]): Uint8Array | undefined;
}

/** Writes OTLP requests. `OTEL_SERVICE_NAME` and `OTEL_RESOURCE_ATTRIBUTES` apply as they do elsewhere. */
export function encoderFor(protocol: Config["protocol"]): Encoder {
  const { serializer, contentType } = formats[protocol];
  const own = resourceFromAttributes({ "service.name": "docket", "host.name": hostname() });
  const resource = own.merge(detectResources({ detectors: [envDetector] }));

  function readable({ traceId, id, parentId, name, isClient, start, end, attributes, error }: Span) {
    const contextOf = (spanId: string) => ({ traceId, spanId, traceFlags: TraceFlags.SAMPLED });
    return {
      name,
      kind: isClient ? SpanKind.CLIENT : SpanKind.INTERNAL,
      spanContext: () => contextOf(id),
      ...(parentId && { parentSpanContext: contextOf(parentId) }),
      startTime: timeOf(start),
      endTime: timeOf(end),
      duration: timeOf(end - start),
      status: error
        ? { code: SpanStatusCode.ERROR, message: error.message ?? error.type }
        : { code: SpanStatusCode.UNSET },
      attributes: Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== undefined)),
      resource,
      instrumentationScope,
      ended: true,
      links: [],
      events: [],
      droppedAttributesCount: 0,
      droppedEventsCount: 0,
      droppedLinksCount: 0,
    };
  }

  return { contentType, encode: (spans) => serializer.serializeRequest(spans.map(readable)) };
}
