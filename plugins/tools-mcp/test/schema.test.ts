import { expect, test } from "vitest";
import { acceptableSchema } from "../src/schema.ts";

const text = { type: "string" };
const object = (properties, required = undefined) => ({ type: "object", properties, required });

test("leaves a plain schema as it is", () => {
  const schema = { ...object({ a: text, b: { type: "array", items: text } }, ["a"]), additionalProperties: false };
  expect(acceptableSchema(schema).parameters).toEqual(schema);
});

test("joins the forms at the top, and requires only what every form does", () => {
  const forms = [object({ kind: { const: "a" }, id: text }, ["kind", "id"]), { $ref: "#/$defs/b" }];
  const $defs = { b: object({ kind: { const: "b" }, name: text }, ["kind", "name"]) };
  expect(acceptableSchema({ oneOf: forms, allOf: [object({ org: text }, ["org"])], $defs }).parameters).toEqual({
    ...object({ org: text, kind: { anyOf: [{ const: "a" }, { const: "b" }] }, id: text, name: text }, ["org", "kind"]),
    $defs,
  });
});

test("gives every array its items, however deep, and takes no argument's name for a keyword", () => {
  const given = object({
    items: { anyOf: [{ type: ["array", "null"] }] },
    required: { type: "array", items: [text], required: true },
  });
  expect(acceptableSchema(given).parameters.properties).toEqual({
    items: { anyOf: [{ type: ["array", "null"], items: {} }] },
    required: { type: "array", items: { anyOf: [text] } },
  });
});

test.each([
  [object({ "a b": text, a_b: text }), "one name"],
  [object({ a: { $ref: "https://example.com/a.json" } }), "example.com/a.json"],
  [{ anyOf: [{ $ref: "#" }] }, "by itself"],
])("says why %j cannot be offered", (schema, why) => expect(() => acceptableSchema(schema)).toThrow(why));

test("offers an odd name in a plain form, and gives the server its own", () => {
  const { parameters, restore } = acceptableSchema(object({ $filter: text, top: text }, ["$filter"]));
  expect(parameters).toEqual(object({ _filter: text, top: text }, ["_filter"]));
  expect(restore({ _filter: "a", top: "b" })).toEqual({ $filter: "a", top: "b" });
});

test("keeps a reference into a form at the top", () => {
  const { parameters } = acceptableSchema({
    anyOf: [object({ a: text }), object({ b: { $ref: "#/anyOf/0/properties/a" } })],
  });
  const keys = parameters.properties.b.$ref.split("/").slice(1);
  expect(keys.reduce((node, key) => node[key], parameters)).toEqual(text);
});

test("reads a part once, however often it is referred to", () => {
  const level = (n) => (n === 50 ? object({ a: text }) : { anyOf: Array(2).fill({ $ref: `#/$defs/${n + 1}` }) });
  const $defs = Object.fromEntries(Array.from({ length: 51 }, (_, n) => [n, level(n)]));
  expect(acceptableSchema({ $ref: "#/$defs/0", $defs }).parameters.properties).toEqual({ a: text });
});
