import type { JsonSchema } from "@docket-agent/core";
import { isObject } from "@docket-agent/kit/json";

/**
 * Model servers take less than all of JSON Schema, and one tool that they refuse fails the whole request. So a
 * schema is loosened until they all take it. That is safe, since the MCP server checks its own arguments.
 */

type Node = Record<string, unknown>;

const nodeIn = (value: unknown): Node => (isObject(value) ? value : {});
const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

const schemaMaps = ["properties", "patternProperties", "$defs", "definitions"];
const schemaLists = ["anyOf", "oneOf", "allOf", "prefixItems"];
const singleSchemas = ["items", "additionalProperties", "not", "if", "then", "else", "contains"];
const notAllowedAtTop = ["anyOf", "oneOf", "allOf", "not", "enum", "const", "if", "then", "else", "$ref", "required"];
/** The alternatives at the top (`anyOf` and the like) are kept under this name where something refers into them. */
const [intoForms, formsName] = [/^#\/(?=(anyOf|oneOf|allOf)\/)/, "originalForms"];
const maxDepth = 64;

function target(root: Node, reference: string): Node {
  const [start, ...keys] = reference.split("/");
  const unescaped = keys.map((key) => decodeURIComponent(key).replaceAll("~1", "/").replaceAll("~0", "~"));
  const found = start === "#" && unescaped.reduce<unknown>((node, key) => Object(node)[key], root);
  if (!isObject(found) && found !== true) throw new Error(`its schema refers to ${reference}, which it does not hold`);
  return nodeIn(found);
}

function loosened(given: unknown, root: Node, depth: number): unknown {
  if (!isObject(given)) return given;
  if (depth > maxDepth) throw new Error(`its schema is over ${maxDepth} levels deep`);
  const inner = (schema: unknown) => loosened(schema, root, depth + 1);
  const node = { ...given };
  if (typeof node.$ref === "string") {
    target(root, node.$ref);
    node.$ref = node.$ref.replace(intoForms, `#/$defs/${formsName}/`);
  }
  // Older drafts write a tuple as a list of items, and `required` as a flag on the argument.
  if (Array.isArray(node.items)) node.items = node.items.length > 0 ? { anyOf: node.items } : {};
  if (!Array.isArray(node.required)) delete node.required;
  if ([node.type].flat().includes("array") && !isObject(node.items)) node.items = {};
  for (const key of schemaMaps.filter((each) => isObject(node[each]))) {
    node[key] = Object.fromEntries(Object.entries(nodeIn(node[key])).map(([name, schema]) => [name, inner(schema)]));
  }
  for (const key of schemaLists.filter((each) => each in node)) node[key] = listIn(node[key]).map(inner);
  for (const key of singleSchemas.filter((each) => each in node)) node[key] = inner(node[key]);
  return node;
}

interface Arguments {
  readonly properties: ReadonlyMap<string, ReadonlySet<unknown>>;
  readonly required: ReadonlySet<unknown>;
}

/** The arguments of every form that a schema allows. One is required only if every form requires it. */
function argumentsOf(node: Node, root: Node, known = new Map<Node, Arguments | "under way">()): Arguments {
  const earlier = known.get(node);
  if (earlier === "under way") throw new Error("its schema is defined by itself");
  if (earlier) return earlier;
  known.set(node, "under way");
  const read = (part: unknown) => argumentsOf(nodeIn(part), root, known);
  const referred = typeof node.$ref === "string" ? [target(root, node.$ref)] : [];
  const always = [...referred, ...listIn(node.allOf)].map(read);
  const forms = [...listIn(node.anyOf), ...listIn(node.oneOf)].map(read);
  const own = Object.entries(nodeIn(node.properties));
  const properties = new Map(own.map(([name, schema]) => [name, new Set([schema])]));
  for (const [name, schemas] of [...always, ...forms].flatMap((part) => [...part.properties])) {
    properties.set(name, new Set([...(properties.get(name) ?? []), ...schemas]));
  }
  const inEveryForm = [...(forms[0]?.required ?? [])].filter((name) =>
    forms.every(({ required }) => required.has(name)),
  );
  const required = new Set([...listIn(node.required), ...always.flatMap((part) => [...part.required]), ...inEveryForm]);
  known.set(node, { properties, required });
  return { properties, required };
}

function eitherOf(schemas: Iterable<unknown>): unknown {
  const distinct = [...new Map(Array.from(schemas, (schema) => [JSON.stringify(schema), schema])).values()];
  return distinct.length === 1 ? distinct[0] : { anyOf: distinct };
}

/** Anthropic refuses an argument whose name has other characters, such as `$filter` or `ids[]`. */
const offeredName = (name: string) => name.replace(/[^\w.-]/g, "_").slice(0, 64) || "_";

export interface Offered {
  /** One plain object schema: vendors refuse a choice or a condition at the top. */
  readonly parameters: JsonSchema;
  /** A call's arguments, under the server's own names. */
  restore(given: Node): Node;
}

/** Throws why the tool cannot be offered. */
export function acceptableSchema(given: Node): Offered {
  const root = nodeIn(loosened(given, given, 0));
  const { anyOf, oneOf, allOf } = root;
  if (JSON.stringify(root).includes(`#/$defs/${formsName}/`)) {
    root.$defs = { ...nodeIn(root.$defs), [formsName]: { anyOf, oneOf, allOf } };
  }
  const { properties, required } = argumentsOf(root, root);
  const realNames = new Map([...properties.keys()].map((name) => [offeredName(name), name]));
  if (realNames.size < properties.size)
    throw new Error("two of its arguments have one name in the form that model servers take");
  const named = [...properties.keys()].filter((name) => required.has(name)).map(offeredName);
  const parameters = {
    ...Object.fromEntries(Object.entries(root).filter(([keyword]) => !notAllowedAtTop.includes(keyword))),
    type: "object",
    properties: Object.fromEntries([...properties].map(([name, schemas]) => [offeredName(name), eitherOf(schemas)])),
    ...(named.length > 0 && { required: named }),
  };
  // A reference to anything else that has moved would be refused.
  loosened(parameters, parameters, 0);
  const restore = (input: Node) =>
    Object.fromEntries(Object.entries(input).map(([name, value]) => [realNames.get(name) ?? name, value]));
  return { parameters, restore };
}
