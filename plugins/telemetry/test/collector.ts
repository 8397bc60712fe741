import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const plain = (value) => value.arrayValue?.values.map(plain) ?? Object.values(value)[0];

/** Takes OTLP as JSON. `answer` gives each request's status, or nothing to leave it unanswered. */
export async function startCollector(answer = (_count): number | undefined => 200) {
  const [requests, spans] = [[], []];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const status = answer(requests.push({ url: request.url, headers: request.headers, body }));
    for (const span of status === 200 ? JSON.parse(body).resourceSpans[0].scopeSpans[0].spans : [])
      spans.push({ ...span, tags: Object.fromEntries(span.attributes.map(({ key, value }) => [key, plain(value)])) });
    if (status) response.writeHead(status).end("{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const settings = { endpoint: `http://127.0.0.1:${server.address().port}`, protocol: "http/json", exitWait: "30s" };
  return { settings, requests, spans, named: (name) => spans.filter((span) => span.name === name) };
}

/** A line for each span, under its parent, in the order of arrival. It throws if one has no parent. */
export function outline(all) {
  const spans = [...new Map(all.map((span) => [span.spanId, span])).values()];
  const under = (parent, indent) =>
    spans
      .filter(({ parentSpanId }) => parentSpanId === parent)
      .flatMap(({ spanId, name, tags }) => [
        [indent + name, tags["docket.status"], tags["error.type"]].filter(Boolean).join(", "),
        ...under(spanId, `${indent}  `),
      ]);
  const lines = under(undefined, "");
  if (lines.length !== spans.length) throw new Error(`Some spans have no parent:\n${lines.join("\n")}`);
  return lines;
}
