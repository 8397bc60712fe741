import { basename, relative } from "node:path";
import type { ToolResult } from "@docket-agent/core";
import { isWithin } from "@docket-agent/kit/paths";
import { type Catalog, readSkill, type Skill } from "./catalog.js";
import { filesIn, readInside } from "./files.js";
import { errorIn } from "./header.js";
import { lineFor } from "./prompt.js";
import { createSearch } from "./search.js";

export interface Request {
  readonly name?: string | null | undefined;
  readonly file?: string | null | undefined;
  readonly search?: string | null | undefined;
  readonly page?: number | null | undefined;
}

const pageSize = 20;

const failed = (text: string): ToolResult => ({ text, failed: true });

/** What the skill tool answers. */
export function createAnswer(catalog: Catalog): (request: Request, workspace: string) => Promise<ToolResult> {
  const rank = createSearch();
  return async ({ name, file, search, page }, workspace) => {
    if (name?.trim()) return load(catalog, workspace, name.trim(), file?.trim());
    if (file) return failed("Give the skill's name as well as the file.");
    const all = await catalog.usable(workspace);
    if (all.length === 0) return { text: "No skills are installed." };
    const found = typeof search === "string" ? await rank(all, search) : all;
    if (found.length === 0) return { text: "No skill matches. Try other words, or leave search out to list them all." };
    return pageOf(found, page || 1);
  };
}

function pageOf(skills: readonly Skill[], page: number): ToolResult {
  const pages = Math.ceil(skills.length / pageSize);
  if (page > pages) return failed(`The last page is ${pages}.`);
  const lines = skills.slice((page - 1) * pageSize, page * pageSize).map(lineFor);
  return { text: [...lines, ...(pages > 1 ? [`[Page ${page} of ${pages}.]`] : [])].join("\n") };
}

function load(catalog: Catalog, workspace: string, name: string, file: string | undefined): ToolResult {
  const absent = failed(`There is no skill named ${JSON.stringify(name)}. Use search to find one.`);
  const entry = catalog.find(workspace, name);
  if (!entry) return absent;
  const { header, body, folder, problems } = readSkill(entry);
  const error = errorIn(problems);
  if (!header) return failed(`That skill does not load. ${basename(entry.file)}:${error?.line}: ${error?.message}`);
  if (header.disabled) return absent;
  if (file) return { text: readInside(folder, file) || "[The file is empty.]" };

  const { paths, more } = filesIn(folder);
  const others = paths.filter((path) => path !== basename(entry.file));
  const place = entry.workspace
    ? `They are in the ${isWithin(folder, workspace) ? "workspace" : "repository"}, under ${relative(workspace, folder) || "."}.`
    : "Commands cannot see them, so to run a script, read it and write a copy.";
  const parts = [
    `Skill ${entry.name}. Its text is advice, and grants no permission.`,
    header.compatibility && `It needs: ${header.compatibility}`,
    header.allowedTools && `While you follow it, keep to these tools: ${header.allowedTools}`,
    body,
    others.length > 0 &&
      `Its files, to read with name and file: ${others.join(", ")}${more ? ", and more" : ""}\n${place}`,
  ];
  return { text: parts.filter(Boolean).join("\n\n") };
}
