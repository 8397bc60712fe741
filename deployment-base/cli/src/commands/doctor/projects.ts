import { existsSync } from "node:fs";
import type { Context } from "../../context.js";
import { realFolder } from "../../files/paths.js";
import { type Project, readProjects } from "../../files/projects.js";
import type { Check } from "./checks.js";

function problemsOf({ name, path, read }: Project): string[] {
  if (!realFolder(path)) {
    return [`Its folder ${path} is gone, so no task gets its settings. Mend projects.${name}.path, or remove it.`];
  }
  const gone = read.filter((each) => !existsSync(each));
  return gone.map((each) => `${each} is gone, so its tasks are refused. Take it out of projects.${name}.read.`);
}

export function projectChecks({ home, env }: Context): Check[] {
  try {
    return readProjects(home, env).map((project) => {
      const problems = problemsOf(project).join("\n");
      const status = problems ? "warning" : "ok";
      return { part: "projects", name: project.name, status, message: problems || project.path };
    });
  } catch {
    // The check of the config reports this.
    return [];
  }
}
