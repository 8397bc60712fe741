import { isObject } from "@docket-agent/kit/json";
import * as z from "zod";

interface Leniency<Key> {
  /** Names that models learned from other tools, and the argument that each means here. */
  readonly aliases?: Readonly<Record<string, Key>>;
  /** Unknown keys that would change what the call does, so dropping them is unsafe, and what to do instead. */
  readonly refused?: Readonly<Record<string, string>>;
}

/** Values with which a refused key asks for what the tool does anyway. */
const harmlessValues = new Set<unknown>([false, "false", 0, "", ".", "./", "w", "overwrite"]);

/** A tool's arguments, as small models send them: null means absent, and unknown keys are dropped. */
export function toolArguments<Shape extends z.ZodRawShape>(
  shape: Shape,
  { aliases = {}, refused = {} }: Leniency<keyof Shape & string> = {},
) {
  const meanings = new Map(Object.entries(aliases));
  const refusals = new Map(Object.entries(refused));
  return z.preprocess((given, context) => {
    if (!isObject(given)) return given;
    const tidy: Record<string, unknown> = {};
    for (const [key, value] of Object.entries(given)) {
      if (value === null) continue;
      const meant = meanings.get(key);
      const refusal = refusals.get(key);
      if (Object.hasOwn(shape, key)) tidy[key] = value;
      else if (meant) tidy[meant] ??= value;
      else if (refusal && !harmlessValues.has(value))
        context.addIssue({ code: "custom", path: [key], message: refusal });
    }
    return tidy;
  }, z.object(shape));
}

export const pathAliases = { file_path: "path", filePath: "path", file: "path", filename: "path" } as const;

/** A whole number that may come quoted. Tools read 0 as absent. */
export const count = z.coerce.number().nonnegative().overwrite(Math.ceil).optional();

/** A boolean that may come quoted. */
export const flag = z
  .preprocess((value) => (typeof value === "string" ? z.stringbool().safeParse(value).data : value), z.boolean())
  .optional();
