import type { JsonSchema } from "@docket-agent/core";

/**
 * Model servers take less than all of JSON Schema, and one tool that they refuse fails the whole request. So a
 * schema is loosened until they all take it. That is safe, since the MCP server checks its own arguments.
 */

type Node = Record<string, unknown>;

const isNode = (value: unknown): value is Node => typeof value === "object" && value !== null && !Array.isArray(value);
const nodeIn = (value: unknown): Node => (isNode(value) ? value : {});
const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

const schemaMaps = ["properties", "patternProperties", "$defs", "definitions"];
const schemaLists = ["anyOf", "oneOf", "allOf", "prefixItems"];
const singleSchemas = ["items", "additionalProperties", "not", "if", "then", "else", "contains"];
const notAtTheTop = ["anyOf", "oneOf", "allOf", "not", "enum", "const", "if", "then", "else", "$ref", "required"];
/** Anthropic's rule for the name of an argument. */
const argumentName = /^[\w.-]{1,64}$/;
const maxDepth = 64;

function target(root: Node, reference: string): Node {
  const [start, ...keys] = reference.split("/");
  const unescaped = keys.map((key) => decodeURIComponent(key).replaceAll("~1", "/").replaceAll("~0", "~"));
  const found = start === "#" && unescaped.reduce<unknown>((node, key) => Object(node)[key], root);
  if (!isNode(found)) throw new Error(`its schema refers to ${reference}, which it does not hold`);
  return found;
}

function mended(given: unknown, root: Node, depth: number): unknown {
  if (!isNode(given)) return given;
  if (depth > maxDepth) throw new Error(`its schema is over ${maxDepth} levels deep`);
  const inner = (schema: unknown) => mended(schema, root, depth + 1);
  const node = { ...given };
  if (typeof node.$ref === "string") target(root, node.$ref);
  // Older drafts write a tuple as a list of items, and `required` as a flag on the argument.
  if (Array.isArray(node.items)) node.items = node.items.length > 0 ? { anyOf: node.items } : {};
  if (!Array.isArray(node.required)) delete node.required;
  if ([node.type].flat().includes("array") && !isNode(node.items)) node.items = {};
  for (const key of schemaMaps.filter((each) => isNode(node[each]))) {
    node[key] = Object.fromEntries(Object.entries(nodeIn(node[key])).map(([name, schema]) => [name, inner(schema)]));
  }
  for (const key of schemaLists.filter((each) => each in node)) node[key] = listIn(node[key]).map(inner);
  for (const key of singleSchemas.filter((each) => each in node)) node[key] = inner(node[key]);
  return node;
}

interface Arguments {
  readonly properties: ReadonlyMap<string, unknown[]>;
  readonly required: readonly unknown[];
}

/** The arguments of every form that a schema allows. One is required only if every form requires it. */
function argumentsOf(node: Node, root: Node, within: readonly Node[] = []): Arguments {
  if (within.includes(node)) throw new Error("its schema is defined by itself");
  const read = (part: unknown) => argumentsOf(nodeIn(part), root, [...within, node]);
  const referred = typeof node.$ref === "string" ? [target(root, node.$ref)] : [];
  const always = [...referred, ...listIn(node.allOf)].map(read);
  const forms = [...listIn(node.anyOf), ...listIn(node.oneOf)].map(read);
  const properties = new Map(Object.entries(nodeIn(node.properties)).map(([name, schema]) => [name, [schema]]));
  for (const [name, schemas] of [...always, ...forms].flatMap((part) => [...part.properties])) {
    properties.set(name, [...(properties.get(name) ?? []), ...schemas]);
  }
  const inEveryForm = forms[0]?.required.filter((name) => forms.every(({ required }) => required.includes(name)));
  return {
    properties,
    required: [listIn(node.required), ...always.map((part) => part.required), inEveryForm ?? []].flat(),
  };
}

function eitherOf(schemas: readonly unknown[]): unknown {
  const distinct = [...new Map(schemas.map((schema) => [JSON.stringify(schema), schema])).values()];
  return distinct.length === 1 ? distinct[0] : { anyOf: distinct };
}

/** One plain object schema: vendors refuse a choice or a condition at the top. Throws why it cannot be done. */
export function acceptableSchema(given: Node): JsonSchema {
  const root = nodeIn(mended(given, given, 0));
  const { properties, required } = argumentsOf(root, root);
  const odd = [...properties.keys()].find((name) => !argumentName.test(name));
  if (odd !== undefined) throw new Error(`model servers refuse its argument's name ${JSON.stringify(odd)}`);
  const named = [...new Set(required)].filter((name) => properties.has(String(name)));
  const flat = {
    ...Object.fromEntries(Object.entries(root).filter(([keyword]) => !notAtTheTop.includes(keyword))),
    type: "object",
    properties: Object.fromEntries([...properties].map(([name, schemas]) => [name, eitherOf(schemas)])),
    ...(named.length > 0 && { required: named }),
  };
  // A reference into a form that is now gone cannot be kept.
  mended(flat, flat, 0);
  return flat;
}
