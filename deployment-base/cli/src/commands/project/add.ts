import { homedir } from "node:os";
import { basename, join } from "node:path";
import { codedError } from "@docket-agent/core/errors";
import { pathFrom } from "@docket-agent/kit/paths";
import type { Context } from "../../context.js";
import { configFile } from "../../files/config.js";
import { changeConfig } from "../../files/config-change.js";
import { realFolder } from "../../files/paths.js";
import { projectYaml, withProjectAdded } from "../../files/project-text.js";
import { nameFault, type Project, readProjects } from "../../files/projects.js";
import { withoutReferences } from "../../files/references.js";
import { propose } from "./propose.js";

export interface AddFlags {
  readonly name?: string;
  readonly yes?: boolean;
  readonly dryRun?: boolean;
}

const refused = (message: string) => codedError("input_invalid", `${message} Nothing was changed.`);

const nameFor = (folder: string) =>
  (
    basename(folder)
      .normalize()
      .match(/[\p{L}\p{N}][\p{L}\p{N}_.]*/gu) ?? ["project"]
  )
    .join("-")
    .slice(0, 60);

function assertNew(name: string, folder: string, projects: readonly Project[]): void {
  const same = projects.find(({ path }) => realFolder(path) === folder);
  if (same) throw refused(`${folder} is already the project ${same.name}. To change it, edit docket.yaml.`);
  const taken = projects.map((each) => each.name);
  const fault = nameFault(name, taken);
  if (fault) throw refused(`The project cannot be named "${name}". ${fault}. Give another with --name.`);
}

function writtenPath(folder: string): string {
  const home = join(realFolder(homedir()) ?? homedir(), "/");
  return withoutReferences(home !== "/" && folder.startsWith(home) ? `~/${folder.slice(home.length)}` : folder);
}

export async function addProject(context: Context, given: string | undefined, flags: AddFlags): Promise<void> {
  const { home, env, cwd, canAsk } = context;
  const folder = given?.trim() === "" ? undefined : realFolder(pathFrom(cwd, given ?? "."));
  if (!folder) throw refused(`There is no folder at "${given ?? cwd}". Name the project's folder.`);
  const name = flags.name?.trim() ?? nameFor(folder);
  assertNew(name, folder, readProjects(home, env));

  const proposal = propose(folder, env);
  const mayAsk = canAsk() && !flags.yes && !flags.dryRun;
  const settings = mayAsk ? await (await import("./questions.js")).review(proposal) : proposal.settings;
  const filled = Object.entries(settings).filter(([, value]) => Object.keys(value).length > 0);
  const setup = settings.setup && { setup: withoutReferences(settings.setup) };
  const checks = settings.checks.length > 0 && { checks: settings.checks.map(withoutReferences) };
  const project = { path: writtenPath(folder), ...Object.fromEntries(filled), ...setup, ...checks };

  const saved = !flags.dryRun;
  if (saved) {
    await changeConfig(home, (text) => {
      assertNew(name, folder, readProjects(home, env, text));
      const changed = withProjectAdded(text, configFile(home), name, project);
      readProjects(home, env, changed);
      return changed;
    });
  }
  const notGranted = proposal.otherHosts.filter((host) => !settings.network.includes(host));
  const notes = [
    ...proposal.notes,
    notGranted.length > 0 &&
      `Not granted, since only the project's own files name them: ${notGranted.join(", ")}. List any that you trust under network.`,
    checks
      ? "No check has been run. Run each once, and take out any that fails already: no task completes until all pass."
      : "It has no check, so only a reviewer judges its tasks. List your test command under checks.",
  ].filter(Boolean);
  const { toolchains } = proposal;
  const found = toolchains.length > 0 ? `Found ${toolchains.join(", ")}.` : "Found no toolchain that Docket knows.";
  const heading = `${found} ${saved ? "Added to" : "This would be added to"} ${configFile(home)}:`;
  context.print({ name, ...project, toolchains, notGranted, notes, saved }, () =>
    [heading, projectYaml(name, project).join("\n"), ...notes].join("\n\n"),
  );
}
