import { isObject } from "@docket-agent/kit/json";

export type Table = Record<string, unknown>;

export const isTable = (value: unknown): value is Table => isObject(value) && !(value instanceof Date);

/** Undefined for a text that the parser refuses. */
export function parsedWith(parse: (text: string) => unknown, text: string | undefined): Table | undefined {
  try {
    const value = text === undefined ? undefined : parse(text);
    return typeof value === "object" && value !== null ? (value as Table) : undefined;
  } catch {
    return undefined;
  }
}

export const parsedJson = (text: string | undefined): Table | undefined => parsedWith(JSON.parse, text);
