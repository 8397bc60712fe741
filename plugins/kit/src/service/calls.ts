import type { Host, OpenService } from "@docket-agent/core";
import * as z from "zod";

/** Throws `input_invalid`, with each fault and its place. */
export function parseInput<Input>(host: Pick<Host, "error">, schema: z.ZodType<Input>, given: unknown): Input {
  const { data, error } = schema.safeParse(given);
  if (error) throw host.error("input_invalid", z.prettifyError(error));
  return data;
}

/** A service's `call`, from its calls by name. */
export const answerCalls =
  (
    host: Pick<Host, "error">,
    service: string,
    calls: Readonly<Record<string, (input: unknown) => Promise<unknown>>>,
  ): NonNullable<OpenService["call"]> =>
  async (name, input) => {
    if (Object.hasOwn(calls, name)) return calls[name]?.(input);
    throw host.error("input_invalid", `The ${service} service takes: ${Object.keys(calls).join(", ")}.`);
  };
