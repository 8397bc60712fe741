import { lstatSync } from "node:fs";
import { dirname } from "node:path";
import type { Tool } from "@docket-agent/core";
import { isWithin } from "@docket-agent/kit/paths";
import * as z from "zod";
import { flag, pathAliases, toolArguments } from "./arguments.js";
import { failure } from "./failure.js";
import { requireRegular } from "./regular-file.js";
import { type Scanner, ScanTimeout } from "./scan/scanner.js";

const input = toolArguments(
  {
    pattern: z.string().optional().describe("Regular expression to find in lines"),
    glob: z.string().optional().describe("File name or glob, such as *.ts"),
    path: z.string().optional().describe("Folder or file to search"),
    ignore_case: flag,
  },
  {
    aliases: {
      ...pathAliases,
      directory: "path",
      dir: "path",
      query: "pattern",
      regex: "pattern",
      include: "glob",
      name: "glob",
      filename: "glob",
      ignoreCase: "ignore_case",
      case_insensitive: "ignore_case",
    },
  },
);

export const search = (scanner: Scanner): Tool<z.infer<typeof input>> => ({
  name: "search",
  description: "Find lines that match pattern or, with no pattern, list files. Skips git-ignored files.",
  input,
  access: ({ path }) => ({ type: "read", path: path || "." }),
  async run(
    { pattern, glob, path = ".", ignore_case: ignoreCase = false },
    { workspace, target, signal, hidden = [] },
  ) {
    if (pattern?.trimEnd().includes("\n")) {
      return { text: "The pattern spans lines, but search matches one line at a time.", failed: true };
    }
    try {
      const stats = lstatSync(target);
      const targetIsFolder = stats.isDirectory();
      if (!targetIsFolder) requireRegular(stats);
      // A search that is only large gives what it has before the scanner ends it.
      const budgetMs = scanner.timeoutMs * 0.8;
      const root = isWithin(target, workspace) ? workspace : targetIsFolder ? target : dirname(target);
      const query = { workspace: root, hidden, target, targetIsFolder, glob, ignoreCase, budgetMs };
      const text = await scanner.run("search", { ...query, pattern: pattern?.replace(/[\r\n]+$/, "") }, signal);
      return { text: root === workspace ? text : `${text}\n[Paths start at ${root}.]` };
    } catch (error) {
      if (!(error instanceof ScanTimeout)) return failure(path, error);
      const advice = "Avoid nested repeats such as (a+)+ in the pattern, or narrow with path or glob.";
      return { text: `The search was stopped: ${error.message}. ${advice}`, failed: true };
    }
  },
});
