import { isObject } from "@docket-agent/kit/json";

/** `own`, with what it lacks taken from `defaults`, in nested objects too. */
export function withDefaults(own: Record<string, unknown>, defaults: Record<string, unknown>): Record<string, unknown> {
  const merged = { ...own };
  for (const [name, value] of Object.entries(defaults)) {
    const held = merged[name];
    merged[name] = isObject(held) && isObject(value) ? { ...value, ...held } : (held ?? value);
  }
  return merged;
}
