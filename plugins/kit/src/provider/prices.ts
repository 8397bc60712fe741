import type { Usage } from "@docket-agent/core";

/** Who bills for a provider's models, as far as its config says. */
export interface Seller {
  readonly url?: string | undefined;
  /** The price library's name for a vendor, for when the address does not identify it. */
  readonly vendor?: string | undefined;
  /** Cache writes are kept for an hour, which costs more. */
  readonly hourCache?: boolean | undefined;
}

/**
 * Only their vendors serve these models, so at any other address they are behind a proxy, and still have the vendor's
 * price.
 */
const closedWeights = /^(claude-|gpt-\d|o\d(-|$)|gemini-)/;

/** The library takes some 50 ms to load, so it is not loaded for a local model. */
const mayBeListed = ({ url, vendor }: Seller, model: string) =>
  url?.startsWith("https:") || vendor || closedWeights.test(model);

async function calculate({ url, vendor }: Seller, model: string, tokens: Record<string, number | undefined>) {
  const isHosted = url?.startsWith("https:");
  const { calcPrice, findProvider } = await import("@pydantic/genai-prices");
  const provider =
    (isHosted && findProvider({ providerApiUrl: url })) ||
    (vendor ? findProvider({ providerId: vendor }) : closedWeights.test(model) && findProvider({ modelId: model }));
  return (provider && calcPrice(tokens, model, { providerId: provider.id })) || undefined;
}

/** In US dollars, from the library's own data: it makes no request. */
export async function listPrice(seller: Seller, model: string, usage: Usage): Promise<number | undefined> {
  if (!mayBeListed(seller, model)) return undefined;
  const { inputTokens, outputTokens, cachedTokens = 0, cacheWriteTokens = 0 } = usage;
  const tokens = {
    // The library refuses a total that is less than its parts, which some gateways report.
    input_tokens: Math.max(inputTokens, cachedTokens + cacheWriteTokens),
    output_tokens: outputTokens,
    cache_read_tokens: cachedTokens,
    cache_write_tokens: cacheWriteTokens,
    ...(seller.hourCache && { cache_write_1h_tokens: cacheWriteTokens }),
  };
  return (await calculate(seller, model, tokens))?.total_price;
}

export const listWindow = async (seller: Seller, model: string): Promise<number | undefined> =>
  mayBeListed(seller, model) ? (await calculate(seller, model, {}))?.model.context_window : undefined;
