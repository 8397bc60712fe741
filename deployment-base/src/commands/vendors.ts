export interface Vendor {
  /** The provider's name in the config. */
  readonly name: string;
  readonly label: string;
  readonly type: string;
  readonly baseUrl: string;
  /** The variable that usually holds the key. It is only ever paired with this vendor's own address. */
  readonly keyVariable?: string | undefined;
  /** Starting points for the simple, medium and high tiers. */
  readonly models?: readonly [string, string, string] | undefined;
}

export const localServer: Vendor = {
  name: "local",
  label: "A server of your own (Ollama, llama.cpp, vLLM, LM Studio)",
  type: "openai",
  baseUrl: "http://127.0.0.1:11434/v1",
};

export const vendors: readonly Vendor[] = [
  {
    name: "openai",
    label: "OpenAI",
    type: "openai",
    baseUrl: "https://api.openai.com/v1",
    keyVariable: "OPENAI_API_KEY",
    models: ["gpt-5-nano", "gpt-5-mini", "gpt-5"],
  },
  {
    name: "anthropic",
    label: "Anthropic",
    type: "anthropic",
    baseUrl: "https://api.anthropic.com/v1",
    keyVariable: "ANTHROPIC_API_KEY",
    models: ["claude-haiku-4-5", "claude-sonnet-5-5", "claude-opus-5-5"],
  },
  {
    name: "openrouter",
    label: "OpenRouter",
    type: "openai",
    baseUrl: "https://openrouter.ai/api/v1",
    keyVariable: "OPENROUTER_API_KEY",
    models: ["openai/gpt-5-nano", "openai/gpt-5-mini", "openai/gpt-5"],
  },
  {
    name: "deepseek",
    label: "DeepSeek",
    type: "openai",
    baseUrl: "https://api.deepseek.com/v1",
    keyVariable: "DEEPSEEK_API_KEY",
  },
  {
    name: "gemini",
    label: "Gemini",
    type: "openai",
    baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai",
    keyVariable: "GEMINI_API_KEY",
  },
];

export const isHttpUrl = (text: string): boolean => /^https?:\/\//i.test(text) && URL.canParse(text);

export function vendorAt(baseUrl: string): Vendor {
  const { origin } = new URL(baseUrl);
  return { ...(vendors.find((vendor) => new URL(vendor.baseUrl).origin === origin) ?? localServer), baseUrl };
}
