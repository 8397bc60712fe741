import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";
import { schema as published } from "@octokit/graphql-schema";
import Ajv from "ajv";

/** GitHub's published descriptions of its REST and GraphQL APIs. */

/** Outside the normal install, since its package unpacks to 400 MB. The one file that is needed is kept in the cache. */
function restDescription(version = "24.0.0") {
  const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "docket");
  const kept = join(cache, `github-openapi-${version}.json`);
  if (existsSync(kept)) return kept;
  mkdirSync(cache, { recursive: true });
  const cwd = mkdtempSync(`${kept}.`);
  try {
    const file = "package/generated/api.github.com.json";
    execFileSync("npm", ["pack", "--loglevel=error", `@octokit/openapi@${version}`], { cwd });
    execFileSync("tar", ["-xzf", `octokit-openapi-${version}.tgz`, file], { cwd });
    renameSync(join(cwd, file), kept);
    return kept;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const require = createRequire(import.meta.url);
const { buildClientSchema, graphql } = require("graphql");
// Ajv takes `nullable` only beside a `type`.
const rest = JSON.parse(readFileSync(restDescription(), "utf8"), (_, value) =>
  value?.nullable === true && !value.type ? { anyOf: [{ type: "null" }, { ...value, nullable: undefined }] } : value,
);
const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false, code: { optimize: false } });
ajv.addSchema({ components: { schemas: rest.components.schemas } }, "github");
const validators = new Map();

const resolved = (node) =>
  node.$ref
    ? resolved(
        node.$ref
          .split("/")
          .slice(1)
          .reduce((at, key) => at[key], rest),
      )
    : node;

function assertFits(schema, value, what) {
  const key = JSON.stringify(schema).replaceAll('"#/', '"github#/');
  if (!validators.has(key)) validators.set(key, ajv.compile(JSON.parse(key)));
  const validate = validators.get(key);
  if (!validate(value)) throw new Error(`${what}: ${ajv.errorsText(validate.errors)}`);
}

function filled(node, given) {
  const schema = resolved(node);
  const [first] = schema.anyOf ?? schema.oneOf ?? schema.allOf ?? [];
  if (given === null || (given === undefined && schema.nullable)) return null;
  if (schema.type === "array") return (given ?? []).map((each) => filled(schema.items, each));
  if (!schema.properties && first) {
    const isObject = typeof given === "object";
    return filled(
      (isObject && (schema.anyOf ?? schema.oneOf)?.find((each) => resolved(each).properties)) || first,
      given,
    );
  }
  if (schema.type !== "object") return given ?? schema.enum?.[0] ?? { string: "", boolean: false }[schema.type] ?? 0;
  const keys = [...new Set([...(schema.required ?? []), ...Object.keys(given ?? {})])];
  const unknown = keys.find((key) => !schema.properties?.[key]);
  if (unknown) throw new Error(`GitHub's ${schema.title} has no ${unknown}.`);
  return Object.fromEntries(keys.map((key) => [key, filled(schema.properties[key], given?.[key])]));
}

/** A whole value of the named schema, with these fields. It throws for a field that GitHub does not have. */
export const whole = (name, given) => filled(rest.components.schemas[name], given);

/** Throws unless GitHub takes the request. The function that it returns does the same for the reply. */
export function checkRequest(method, path, query, body) {
  const operation = rest.paths[path][method.toLowerCase()];
  const parameters = (operation.parameters ?? []).map(resolved).filter((each) => each.in === "query");
  for (const [name, value] of query) {
    const { schema } = parameters.find((each) => each.name === name) ?? {};
    if (!schema) throw new Error(`${path} takes no ${name}.`);
    assertFits(schema, schema.type === "integer" ? Number(value) : value, `${path} ${name}`);
  }
  const bodySchema = operation.requestBody?.content["application/json"].schema;
  if (body) assertFits({ ...bodySchema, additionalProperties: false }, body, `The body of ${method} ${path}`);
  return (status, reply) => {
    const { schema } = resolved(operation.responses[status]).content["application/json"];
    assertFits(schema, reply, `The reply to ${method} ${path}`);
  };
}

const graph = buildClientSchema(published.json, { assumeValid: true });

export async function answerQuery({ query, variables }, rootValue) {
  const result = await graphql({ schema: graph, source: query, variableValues: variables, rootValue });
  if (result.errors) throw result.errors[0];
  return result;
}
