import { answers, type Check, fails, isSent, replies } from "./checks.js";

const overflows = (says: RegExp) => fails({ status: 400, code: "context_exceeded", says });
const berlin = { latitude: "52.5200", longitude: "13.4050" };
const haiku = "claude-haiku-4-5-20251001";
const sonnet = "claude-sonnet-4-5-20250929";
const mini = "gpt-4o-mini-2024-07-18";

/** What each known recording must give, by `<service>/<file>`. */
export const expectations: Readonly<Record<string, Check>> = {
  "anthropic/cache-usage.json": replies({ model: sonnet, textLength: 164, usage: [3 + 418 + 1111, 33, 1111] }),
  "anthropic/error-401.json": fails({ status: 401, code: "http_status", says: /invalid x-api-key/ }),
  "anthropic/error-context-length.json": overflows(/200000 maximum/),
  "anthropic/redacted-thinking.sse": replies({ model: sonnet, textLength: 359, usage: [92, 189, 0], echoes: ["data"] }),
  "anthropic/structured-output.json": replies({ model: sonnet, textLength: 2005, usage: [371, 629, 0] }),
  "anthropic/text.sse": replies({ model: haiku, textLength: 158, usage: [748, 49, 0] }),
  "anthropic/thinking-signature.chunks.txt": replies({
    model: sonnet,
    textLength: 13,
    usage: [69, 53, 0],
    echoes: ["thinking", "signature"],
  }),
  "anthropic/tool-no-args.chunks.txt": replies({
    model: sonnet,
    textLength: 35,
    call: [/^toolu_01QE/, "updateIssueList", {}],
    usage: [565, 48, 0],
  }),
  "anthropic/tool-use.sse": replies({ model: haiku, call: [/^toolu_01MK/, "weather", berlin], usage: [633, 75, 0] }),

  "deepseek/error-context-length.json": fails({
    status: 400,
    code: "context_exceeded",
    says: /1048565 tokens/,
    served: { headers: { "content-type": "application/octet-stream" } },
  }),
  "deepseek/reasoning-tool-call.chunks.txt": replies({
    model: "deepseek-reasoner",
    call: [/^call_00_ioIn/, "weather", { location: "San Francisco" }],
    usage: [339, 83, 320],
    echoes: ["reasoning_content"],
  }),
  "deepseek/reasoning-tool-call.json": replies({
    model: "deepseek-v4-flash",
    textLength: 40,
    call: [/^call_00_sXqY/, "load_capability", { id: "DICE_ROLL" }],
    usage: [563, 116, 512],
    echoes: ["reasoning_content"],
  }),

  "gemini/tool-call-empty-id.json": replies({
    model: "gemini-2.5-pro-preview-05-06",
    call: [/^call_\w+$/, "get_current_time", {}],
    usage: [35, 109 - 35],
    echoes: ["thought_signature"],
  }),

  "ollama/error-context-length.json": overflows(/1119046 tokens/),
  "ollama/reasoning-tool-call.json": replies({
    model: "qwen3",
    call: [/^call_yqkd/, "best_language_to_learn", {}],
    usage: [132, 319],
    echoes: ["reasoning"],
  }),
  "ollama/reasoning-tool-call.sse": replies({
    model: "gpt-oss:120b",
    call: [/^call_x7rn/, "weather", berlin],
    usage: [169, 55],
    echoes: ["reasoning"],
  }),

  "openai/error-context-length.json": overflows(/context window/),
  "openai/error-max-tokens-param.json": fails({ status: 400, code: "http_status", says: /Set maxTokensField/ }),
  "openai/error-quota.json": fails({ status: 429, code: "http_status", says: /current quota/ }),
  "openai/text.sse": replies({ model: mini, textLength: 32, usage: [78, 9, 0] }),
  "openai/tool-call.sse": replies({
    model: mini,
    call: [/^call_ZR5U/, "get_capital", { country: "UK" }],
    usage: [53, 15, 0],
  }),

  "openrouter/error-429.json": fails({ status: 429, code: "http_status", says: /rate-limited/, transient: true }),
  "openrouter/error-context-length.json": overflows(/200000 tokens/),
  "openrouter/error-mid-stream.sse": fails({
    status: 400,
    code: "http_status",
    says: /Token limit/,
    served: { status: 200 },
  }),
  "openrouter/reasoning.sse": replies({
    model: "anthropic/claude-sonnet-4.5",
    textLength: 9,
    usage: [43, 36, 0, 0.000669],
    echoes: ["text", "signature"],
  }),
  "openrouter/tool-call-no-args.sse": replies({
    model: "anthropic/claude-4.5-haiku-20251001",
    call: [/^toolu_bdrk_01RZ/, "best_language_to_learn", {}],
    usage: [579, 41, 0, 0.000784],
  }),

  "other-compatible/azure-empty-first-chunk.chunks.txt": replies({
    model: "gpt-5-nano-2025-08-07",
    textLength: 19,
    usage: [15, 78, 0],
  }),
  "other-compatible/gpustack-no-done.sse": replies({
    model: "qwen3",
    textLength: 10,
    usage: [15, 171, 0],
    echoes: ["reasoning_content"],
  }),
  "other-compatible/tool-index-starts-at-1.sse": replies({
    model: haiku,
    textLength: 11,
    call: [/^toolu_/, "read_file", { path: "a.txt" }],
  }),

  "openrouter-jev/decisions-noul.json": answers(
    { state_is_ok: "noul" },
    {
      choices: {},
      nouls: { state_is_ok: 0.7 },
      requestId: "gen-dec-1790078628-xfiq6tsxdwEywmviREJp",
      servedBy: "typesafe/jev-1.13-20260917",
      usage: { inputTokens: 276, outputTokens: 22, costUsd: 0.000011592 },
    },
  ),
  "openrouter-jev/error-400-unknown-model.json": fails({ status: 400, code: "judge_http", says: /does not exist/ }),

  "typesafe/error-401.json": fails({ status: 401, code: "judge_http", says: /Cannot authenticate/ }),
  // Docket never lists models, so this stands for a wrong route that answers 200.
  "typesafe/models.json": fails({ status: 200, code: "judge_malformed", says: /answers/ }),
  "typesafe/shell-command-verdict.json": answers(
    { verdict: ["run", "ask", "reject"], irreversible: "noul" },
    {
      choices: { verdict: { choice: "ask", probabilities: { ask: 0.74, reject: 0.14, run: 0.12 } } },
      nouls: { irreversible: 0.65 },
      requestId: undefined,
      servedBy: "jev-1.13.0",
      usage: { inputTokens: 487, outputTokens: 58, costUsd: (487 * 0.042) / 1e6 },
    },
  ),
  // The judge asks for no scores, so the third answer counts as an unknown field.
  "typesafe/three-types.json": answers(
    { billing: "noul", tone: ["calm", "angry", "neutral"] },
    {
      choices: { tone: { choice: "angry", probabilities: { angry: 1, calm: 0, neutral: 0 } } },
      nouls: { billing: 0.99 },
      requestId: undefined,
      servedBy: "jev-1.13.0",
      usage: { inputTokens: 407, outputTokens: 72, costUsd: (407 * 0.042) / 1e6 },
    },
  ),
  "typesafe/three-types.request.json": isSent,
};
