import type { ApiRoute, Operator } from "@docket-agent/core";
import { codedError, commandCodes, failureOf, isCommandCode } from "@docket-agent/core/errors";
import { inputs, taskInput } from "@docket-agent/core/host";
import * as z from "zod";
import { checkTask } from "../files/check-task.js";
import { type Operation, routes } from "./routes.js";

const statuses: Record<string, number> = {
  task_not_found: 404,
  key_conflict: 409,
  order_refused: 409,
  task_changed: 409,
  undo_conflict: 409,
  apply_conflict: 409,
};
const statusByExit = { 1: 500, 2: 400, 4: 503 };

function objectIn(body: string): object {
  try {
    return z.looseObject({}).parse(JSON.parse(body.trim() || "{}"));
  } catch (thrown) {
    const why = thrown instanceof SyntaxError ? ` (${thrown.message})` : "";
    throw codedError("input_invalid", `The body is not a JSON object${why}. Nothing was changed.`);
  }
}

function route(about: Omit<ApiRoute, "answer">, run: (input: object) => Promise<unknown>): ApiRoute {
  return {
    ...about,
    async answer({ id, query, body }) {
      try {
        const input = about.method === "GET" ? query : objectIn(body);
        return { status: 200, value: await run(id === undefined ? input : { ...input, id }) };
      } catch (thrown) {
        const { code, message } = failureOf(thrown);
        const status = statuses[code] ?? (isCommandCode(code) ? statusByExit[commandCodes[code].exit] : 500);
        return { status, value: { error: { code, message } } };
      }
    },
  };
}

/** The one table that the private socket and any gateway serve. */
export function apiOf(operator: Operator, projects: () => unknown): ApiRoute[] {
  const schemas: Record<string, z.ZodObject> = inputs;
  const operations = Object.entries(routes).map(([name, [method, path]]) => {
    const input = schemas[name] ?? (path.includes(":id") ? inputs.byId : z.object({}));
    return route({ name, method, path, input }, (given) => operator[name as Operation](given as never));
  });
  const submitOne = route({ name: "submitOne", method: "POST", path: "/v1/tasks", input: taskInput }, async (value) => {
    return (await operator.submit({ tasks: [checkTask(value)] }))[0];
  });
  const listProjects = route({ name: "projects", method: "GET", path: "/v1/projects", input: z.object({}) }, async () =>
    projects(),
  );
  return [submitOne, ...operations, listProjects];
}
