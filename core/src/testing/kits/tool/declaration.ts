import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { JsonSchema } from "../../../contract/model.js";
import { access } from "../../../contract/tool.js";
import { Secrets } from "../../../gates/secrets/secrets.js";
import { Toolbox } from "../../../gates/toolbox.js";
import { blankTask } from "../../../task/state.js";
import { shown } from "../shown.js";
import type { Fixture } from "./fixture.js";
import type { ToolSample } from "./samples.js";

export type Rules = Readonly<Record<string, (fixture: Fixture) => Promise<void>>>;

/** The schema as the host gives it to a model. */
const schemaOf = ({ tool }: Fixture): JsonSchema =>
  new Toolbox([tool], { secrets: new Secrets({}) }).catalog.specsFor(blankTask("kit").entry.authority)[0]?.parameters ??
  {};

function hasArrayWithoutItems(schema: unknown): boolean {
  if (typeof schema !== "object" || schema === null) return false;
  const { type, items } = schema as JsonSchema;
  return ([type].flat().includes("array") && !items) || Object.values(schema).some(hasArrayWithoutItems);
}

/** What a tool says of itself, before it runs. */
export const declarationRules: Rules = {
  async "has a name and a schema that model servers take"(fixture) {
    const { name, description } = fixture.tool;
    const schema = schemaOf(fixture);
    const refused = "Some servers then refuse every request.";
    assert.ok(/^[\w-]{1,64}$/.test(name), `Its name is not 1 to 64 letters, digits, _ and -. ${refused}`);
    assert.ok(description?.trim(), "It has no description, so a model cannot know when to call it.");
    const isPlain = schema.type === "object" && !["oneOf", "anyOf", "allOf"].some((key) => key in schema);
    assert.ok(isPlain, `Its schema is not one object, with no choice at the top. ${refused}\n${shown(schema)}`);
    assert.ok(!hasArrayWithoutItems(schema), `Its schema has an array without \`items\`. ${refused}\n${shown(schema)}`);
  },

  async "shows the model the arguments that it takes"(fixture) {
    const schema = schemaOf(fixture);
    const { properties = {}, required = [] } = schema as { properties?: object; required?: string[] };
    for (const { input } of fixture.samples) {
      const keys = Object.keys(Object(input));
      const hidden = keys.find((key) => !(key in properties) && !schema.additionalProperties);
      assert.ok(!hidden, `A sample has the argument "${hidden}", and the schema that the model sees does not.`);
      const needless = required.find((key) => !keys.includes(key));
      assert.ok(!needless, `The schema that the model sees requires "${needless}", and a sample does without it.`);
    }
  },

  async "its access is pure"(fixture) {
    const { tool, samples } = fixture;
    const parsed = ({ input }: ToolSample) => tool.input.parse(JSON.parse(JSON.stringify(input)));
    const accessOf = (sample: ToolSample) => {
      const input = parsed(sample);
      const { data, error } = access.safeParse(tool.access(input));
      if (error) assert.fail(`It gave no valid access for ${shown(sample.input)}.\n${z.prettifyError(error)}`);
      assert.ok(isDeepStrictEqual(input, parsed(sample)), "Its access changes the arguments that it is given.");
      return data;
    };
    const first = samples.map(accessOf);
    for (const sample of samples) if (!sample.slow) await fixture.call(sample);
    // An approval holds for one access, and the host asks again after the wait.
    for (const [index, sample] of [...samples.entries()].reverse()) {
      const again = accessOf(sample);
      const both = `For ${shown(sample.input)} it gave ${shown(first[index])}, and later ${shown(again)}.`;
      assert.ok(isDeepStrictEqual(again, first[index]), both);
    }
  },
};
