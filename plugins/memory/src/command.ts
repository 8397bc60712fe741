import { existsSync, realpathSync } from "node:fs";
import { parseArgs } from "node:util";
import type { CommandContext, Host } from "@docket-agent/core";
import { asksForHelp } from "@docket-agent/kit/help";
import { pathFrom } from "@docket-agent/kit/paths";
import type { Listing } from "./calls.js";

const usage = `Usage: docket memory [command] [--workspace DIR]

  list                    the notes that completed tasks have left, by project (the default)
  remove ID... | --all    remove notes, so that no later task gets them

  --workspace DIR         only the notes of that project`;

const options = { workspace: { type: "string" }, all: { type: "boolean" } } as const;

function readArguments(host: Host, args: readonly string[]) {
  try {
    const { values, positionals } = parseArgs({ args: [...args], options, allowPositionals: true });
    const [verb = "list", ...ids] = positionals;
    const { workspace, all = false } = values;
    if (verb !== "list" && verb !== "remove") throw new Error(`There is no command "memory ${verb}".`);
    if (verb === "list" && (all || ids.length > 0)) throw new Error("memory list takes only --workspace.");
    if (verb === "remove" && all === ids.length > 0) throw new Error("memory remove takes either ids or --all.");
    if (workspace?.trim() === "") throw new Error("--workspace needs a folder.");
    return { verb, workspace, ids: all ? "all" : ids };
  } catch (thrown) {
    throw host.error("usage", `${(thrown as Error).message}\n\n${usage}`);
  }
}

/** Notes are kept under a real path, and outlive their folder. */
const projectAt = (path: string) => (existsSync(path) ? realpathSync.native(path) : path);

const describe = (notes: Listing["notes"]) =>
  notes
    .map(({ id, text, task, at, workspace }, index) => {
      const heading = workspace === notes[index - 1]?.workspace ? "" : `${index > 0 ? "\n" : ""}${workspace}\n`;
      return `${heading}  ${id}  ${at.slice(0, 10)}  task ${task}  ${text}`;
    })
    .join("\n");

export async function run(host: Host, args: readonly string[], context: CommandContext): Promise<void> {
  const { print, say, cwd } = context;
  if (asksForHelp(args)) return print({ usage }, () => usage);
  const { verb, workspace: given, ids } = readArguments(host, args);
  const workspace = given && projectAt(pathFrom(cwd, given));
  const input = { workspace, ...(verb === "remove" && { ids }) };
  const { result } = await context.withOperator((operator) =>
    operator.callService({ id: "memory", name: verb, input }),
  );
  const { enabled, notes } = result as Listing;
  const none = `There are no notes${workspace ? ` for ${workspace}` : ""}.`;
  print(notes, () => (notes.length === 0 ? none : `${verb === "remove" ? "Removed:\n" : ""}${describe(notes)}`));
  if (enabled || verb === "remove") return;
  say(
    "Memory is off, so tasks leave no notes and get none. To turn it on, set plugins.memory.enabled: true in docket.yaml.",
  );
}
