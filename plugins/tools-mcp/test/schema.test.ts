import { expect, test } from "vitest";
import { acceptableSchema } from "../src/schema.ts";

const text = { type: "string" };
const object = (properties, required = undefined) => ({ type: "object", properties, required });

test("leaves a plain schema as it is", () => {
  const schema = { ...object({ a: text, b: { type: "array", items: text } }, ["a"]), additionalProperties: false };
  expect(acceptableSchema(schema)).toEqual(schema);
});

test("joins the forms at the top, and requires only what every form does", () => {
  const forms = [object({ kind: { const: "a" }, id: text }, ["kind", "id"]), { $ref: "#/$defs/b" }];
  const $defs = { b: object({ kind: { const: "b" }, name: text }, ["kind", "name"]) };
  expect(acceptableSchema({ oneOf: forms, allOf: [object({ org: text }, ["org"])], $defs })).toEqual({
    ...object({ org: text, kind: { anyOf: [{ const: "a" }, { const: "b" }] }, id: text, name: text }, ["org", "kind"]),
    $defs,
  });
});

test("gives every array its items, however deep, and takes no argument's name for a keyword", () => {
  const given = object({
    items: { anyOf: [{ type: ["array", "null"] }] },
    required: { type: "array", items: [text], required: true },
  });
  expect(acceptableSchema(given).properties).toEqual({
    items: { anyOf: [{ type: ["array", "null"], items: {} }] },
    required: { type: "array", items: { anyOf: [text] } },
  });
});

test.each([
  [object({ "first name": text }), "first name"],
  [object({ a: { $ref: "https://example.com/a.json" } }), "example.com/a.json"],
  [{ anyOf: [{ $ref: "#" }] }, "by itself"],
])("says why %j cannot be offered", (schema, why) => expect(() => acceptableSchema(schema)).toThrow(why));
