import type { Plugin, Tool } from "@docket-agent/core";
import { sharedLooks } from "@docket-agent/kit/shared-looks";
import { inputLimitFor } from "@docket-agent/kit/window";
import * as z from "zod";
import type { createAnswer, Request } from "./answer.js";
import { Catalog } from "./catalog.js";
import { skillIndex } from "./prompt.js";

const name = "skills";
const text = z.string().nullish();

function skillTool(catalog: Catalog): Tool<Request> {
  let answer: Promise<ReturnType<typeof createAnswer>> | undefined;
  const string = { type: "string" };
  return {
    name: "skill",
    description: "Load a skill by name, or a file of it. Without a name, search or list the skills.",
    input: z.object({ name: text, file: text, search: text, page: z.coerce.number().int().nonnegative().nullish() }),
    // Every request carries this, so it is as short as can be.
    parameters: {
      type: "object",
      properties: { name: string, file: string, search: string, page: { type: "integer" } },
    },
    access: () => ({ type: "none" }),
    async run(request, { workspace }) {
      answer ??= import("./answer.js").then((module) => module.createAnswer(catalog));
      return (await answer)(request, workspace);
    },
  };
}

const plugin: Plugin = {
  name,
  setup(host) {
    const { hooks, log } = host;
    const catalog = new Catalog(host.home, (path, { line, message }) => {
      log.warn(`A skill does not load. ${path}:${line}: ${message}`);
    });
    hooks.tools.tap(name, (register) => register(skillTool(catalog)));
    const shared = sharedLooks<string | undefined>();
    hooks.workerContext.tap(name, (task, workspace, tools) => {
      if (tools?.includes("skill") === false) return undefined;
      const limit = inputLimitFor(task, host.roles);
      return shared(`${limit} ${workspace}`, () => skillIndex(catalog.entries(workspace), limit));
    });
    hooks.commands.tap(name, (register) =>
      register({
        id: name,
        run: async (args, context) => (await import("./command.js")).runCommand(args, context, host),
      }),
    );
  },
};

export default plugin;
