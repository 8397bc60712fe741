import type { Context } from "../../context.js";
import { realFolder } from "../../files/paths.js";
import { readProjects } from "../../files/projects.js";
import { oneLine, table } from "../../render/text.js";

export function listProjects({ home, env, print, command }: Context): void {
  const projects = readProjects(home, env).map((each) => ({ ...each, exists: realFolder(each.path) !== undefined }));
  const rows = projects.map(({ name, path, exists, checks }) => [
    name,
    oneLine(path, 200) + (exists ? "" : " (gone)"),
    oneLine(checks.join("; ")) || "none",
  ]);
  const none = `No projects. To add the current folder: ${command("docket project add")}`;
  print(projects, () => (rows.length > 0 ? table([["NAME", "PATH", "CHECKS"], ...rows]) : none));
}
