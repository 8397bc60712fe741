import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseArgs } from "node:util";
import type { CommandContext, Host } from "@docket-agent/core";
import { asksForHelp } from "@docket-agent/kit/help";
import { count, oneLine, table } from "@docket-agent/kit/layout";
import { pathFrom } from "@docket-agent/kit/paths";
import { Catalog, type Entry, entryFor, type Skill, statOf } from "./catalog.js";
import { createSearch } from "./search.js";

const usage = "Use: docket skills list | search WORDS | check [PATH]..., each with an optional --workspace DIR.";
const maxFound = 20;

export async function runCommand(args: readonly string[], context: CommandContext, host: Host): Promise<number> {
  if (asksForHelp(args)) {
    context.print({ usage }, () => usage);
    return 0;
  }
  const { action, words, workspace } = readArguments(args, context, host);
  let broken = 0;
  const catalog = new Catalog(host.home, () => broken++);
  if (action === "check") {
    const named = words.map((word) => pathFrom(context.cwd, word));
    const absent = named.find((path) => !statOf(path));
    if (absent) throw host.error("input_invalid", `There is no file or folder at ${absent}.`);
    const installed = () => catalog.roots(workspace).flatMap((each) => inFolder(catalog, each.root, each.workspace));
    return check(named.length > 0 ? named.flatMap((path) => atPath(catalog, path)) : installed(), context);
  }
  const isSearch = action === "search" && words.length > 0;
  if (!isSearch && (action !== "list" || words.length > 0)) throw host.error("usage", usage);

  const usable = await catalog.usable(workspace);
  const roots = catalog.roots(workspace).map(({ root }) => root);
  if (isSearch) print((await createSearch()(usable, words.join(" "))).slice(0, maxFound), "No skill matches.", context);
  else print(usable, `No skills. They go in ${roots.join(" or ")}, each as NAME/SKILL.md.`, context);
  if (broken > 0) context.say(`${count(broken, "skill")} did not load. See: ${context.command("docket skills check")}`);
  return 0;
}

function readArguments(args: readonly string[], { cwd }: CommandContext, host: Host) {
  try {
    const options = { workspace: { type: "string", default: "." } } as const;
    const { values, positionals } = parseArgs({ args: [...args], options, allowPositionals: true });
    const [action = "list", ...words] = positionals;
    return { action, words, workspace: realpathSync.native(pathFrom(cwd, values.workspace)) };
  } catch (thrown) {
    throw host.error("usage", `${(thrown as Error).message}\n${usage}`);
  }
}

function print(skills: readonly Skill[], none: string, context: CommandContext): void {
  const rows = skills.map(({ name, header: { description }, workspace, file }) => {
    return { name, description, source: workspace ? "workspace" : "home", file };
  });
  const cells = rows.map(({ name, source, description }) => [name, source, oneLine(description)]);
  context.print(rows, () => table(cells) || none);
}

/** The skills in a folder, and a warning for each thing there that looks like a skill and is ignored. */
function inFolder(catalog: Catalog, root: string, workspace?: string): Entry[] {
  const { names, problem: closed } = catalog.listing(root);
  if (closed) return [{ name: basename(root), file: root, workspace, header: undefined, problems: [closed] }];
  return names.flatMap((name) => {
    const file = join(root, name);
    const entry = catalog.at(file, workspace);
    if (entry) return entry;
    const isOtherFile = statOf(file)?.isFile() && (!/\.md$/i.test(name) || /^readme/i.test(name));
    const problem = { level: "warning", line: 1, message: "It is passed over: a skill is NAME/SKILL.md." } as const;
    return isOtherFile ? [] : { name, file, workspace, header: undefined, problems: [problem] };
  });
}

/** A SKILL.md, a skill's folder, or a folder of skills. */
function atPath(catalog: Catalog, path: string): Entry[] {
  if (statOf(path)?.isDirectory()) return [catalog.at(path) ?? inFolder(catalog, path)].flat();
  return [entryFor({ name: basename(dirname(path)), file: path, workspace: undefined })];
}

function check(entries: readonly Entry[], context: CommandContext): number {
  const problems = entries.flatMap(({ file, problems }) => problems.map((problem) => ({ file, ...problem })));
  const skills = entries.flatMap(({ name, file, header }) => (header ? { name, file, ...header } : []));
  const errors = problems.filter(({ level }) => level === "error").length;
  const totals = [count(errors, "error"), count(problems.length - errors, "warning")].join(", ");
  context.print({ skills, problems }, () =>
    [
      ...problems.map(({ file, line, level, message }) => `${file}:${line}: ${level}: ${message}`),
      `${count(skills.length, "skill")} loaded; ${totals}.`,
    ].join("\n"),
  );
  return errors > 0 ? 1 : 0;
}
