import type { TaskInput } from "@docket-agent/core";
import { pathFrom } from "@docket-agent/kit/paths";
import { noProject } from "./projects.js";

/** Makes a task's paths absolute. Its workspace is `cwd` by default, or its project's path, which the host fills in. */
export function withWholePaths(task: TaskInput, cwd: string): TaskInput {
  const folder = task.workspace ?? (task.project && task.project.toLowerCase() !== noProject ? undefined : ".");
  return { ...task, workspace: folder && pathFrom(cwd, folder), read: task.read?.map((path) => pathFrom(cwd, path)) };
}
