import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { type ScriptedRequest, startScriptedModel } from "@docket-agent/core/testing";

/** Given the whole conversation as JSON, a command to run or a last message. */
export type Play = (conversation: string) => { readonly command: string } | { readonly text: string };

export interface Served {
  readonly url: string;
  /** The size in bytes of each request so far. */
  sizes(): readonly number[];
  close(): Promise<void>;
}

export interface Wired {
  /** Starts the agent's model on loopback. */
  serve(play: Play): Promise<Served>;
  /** The file in the user's home that points the agent at that address, and its text. */
  settings(url: string): readonly [name: string, text: string];
}

export const openCodeSettings = (baseURL: string, model = "scripted", more: object = {}) =>
  [
    ".config/opencode/opencode.json",
    JSON.stringify({
      model: `local/${model}`,
      provider: { local: { npm: "@ai-sdk/openai-compatible", options: { baseURL }, models: { [model]: {} } } },
      ...more,
    }),
  ] as const;

/** Agents also make side requests, as for a title, which offer no tools. */
const moveFor = (play: Play, conversation: unknown, tools: unknown): ReturnType<Play> =>
  Array.isArray(tools) && tools.length > 0 ? play(JSON.stringify(conversation)) : { text: "A title" };

/** A Chat Completions server. `callOf` puts a command as the agent's own tool takes it, and `aside` may answer first. */
export async function serveChat(
  play: Play,
  callOf: (command: string) => { name: string; input: object },
  aside?: (request: ScriptedRequest) => string | undefined,
): Promise<Served> {
  const { url, requests, close } = await startScriptedModel((request) => {
    const answer = aside?.(request);
    const move = answer ? { text: answer } : moveFor(play, request.messages, request.body.tools);
    return "text" in move ? move.text : { calls: [callOf(move.command)] };
  });
  return { url, close, sizes: () => requests.map(({ body }) => Buffer.byteLength(JSON.stringify(body))) };
}

function responsesEvents(move: ReturnType<Play>) {
  const id = randomUUID();
  const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
  const item =
    "text" in move
      ? { type: "message", id, role: "assistant", content: [{ type: "output_text", text: move.text }] }
      : {
          type: "function_call",
          id,
          call_id: id,
          name: "exec_command",
          arguments: JSON.stringify({ cmd: move.command, yield_time_ms: 30_000 }),
        };
  const streamed =
    "text" in move
      ? [
          { type: "response.output_item.added", output_index: 0, item: { ...item, content: [] } },
          { type: "response.output_text.delta", item_id: id, output_index: 0, content_index: 0, delta: move.text },
        ]
      : [];
  return [
    { type: "response.created", response: { id } },
    ...streamed,
    { type: "response.output_item.done", output_index: 0, item },
    { type: "response.completed", response: { id, usage } },
  ];
}

async function serveResponses(play: Play): Promise<Served> {
  const sizes: number[] = [];
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return void response.writeHead(404).end();
    const body = await text(request);
    sizes.push(Buffer.byteLength(body));
    const { input, tools } = JSON.parse(body);
    const frames = responsesEvents(moveFor(play, input, tools)).map(
      (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`,
    );
    response.writeHead(200, { "content-type": "text/event-stream" }).end(frames.join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = async () => void server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, close, sizes: () => sizes };
}

export const wired: Readonly<Record<"opencode" | "codex" | "pi", Wired>> = {
  opencode: {
    serve: (play) => serveChat(play, (command) => ({ name: "bash", input: { command, description: "A step" } })),
    settings: openCodeSettings,
  },
  pi: {
    serve: (play) => serveChat(play, (command) => ({ name: "bash", input: { command } })),
    settings: (baseUrl) => [
      ".pi/agent/models.json",
      JSON.stringify({
        providers: { local: { baseUrl, api: "openai-completions", apiKey: "none", models: [{ id: "scripted" }] } },
      }),
    ],
  },
  codex: {
    serve: serveResponses,
    settings: (url) => [
      ".codex/config.toml",
      `model = "scripted"\nmodel_provider = "local"\n[model_providers.local]\nname = "local"\nbase_url = "${url}"\nwire_api = "responses"\n`,
    ],
  },
};
