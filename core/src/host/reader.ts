import type { WorkspaceReader } from "../contract/service.js";
import { refused, type Toolbox } from "../gates/toolbox.js";
import { blankTask } from "../task/state.js";

/** A read changes nothing, so it needs no task and no saved intent. Hooks see the service's id as the task's. */
export function readerOf(toolbox: Toolbox, id: string, workspace: string, tools: readonly string[]): WorkspaceReader {
  const authority = { ...blankTask(id).entry.authority, workspace, tools };
  return {
    tools: toolbox.catalog.specsFor(authority).filter(({ name }) => tools.includes(name)),
    async read(call, maxShown, signal) {
      let result = toolbox.admit(call, { authority, writes: [] });
      if ("access" in result) {
        const isRead = result.access.type === "read";
        result = isRead
          ? await toolbox.run(result, id, signal, undefined, { maxShown })
          : refused("Only reads are allowed.");
      }
      return { text: result.output, failed: result.outcome !== "succeeded" };
    },
  };
}
