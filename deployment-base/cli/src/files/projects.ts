import { codedError, failureOf } from "@docket-agent/core/errors";
import { type Config, type Secrets, taskInput } from "@docket-agent/core/host";
import { pathFrom } from "@docket-agent/kit/paths";
import * as z from "zod";
import { configFile, loadSection, readConfigText } from "./config.js";
import { realFolder } from "./paths.js";

/** As a task's project, this name asks for no project's settings. */
export const noProject = "none";

const pathHint = "must be a folder's whole path, such as ~/code/shop or /srv/shop";

export const projectSchema = taskInput
  .pick({
    setup: true,
    checks: true,
    hiddenChecks: true,
    services: true,
    network: true,
    read: true,
    secrets: true,
    allow: true,
    allowOutside: true,
    worktree: true,
    strategy: true,
    tier: true,
    approve: true,
    budget: true,
  })
  .extend({
    path: z
      .string(pathHint)
      .trim()
      .regex(/^(\/|~\/|~$)[^\0]*$/, pathHint),
  });

export interface Project extends z.output<typeof projectSchema> {
  readonly name: string;
}

/** Why a project cannot have this name, if it cannot. Names are matched in any letter case. */
export function nameFault(name: string, taken: readonly string[]): string | undefined {
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,59}$/u.test(name)) return "A name is up to 60 letters, digits and . _ -";
  if (name.toLowerCase() === noProject) return `"${noProject}" stands for no project`;
  return taken.some((other) => other.toLowerCase() === name.toLowerCase())
    ? "Another project has that name"
    : undefined;
}

/** What someone who picks a project for a task needs to know of it. */
export function choiceOf({ name, path, checks, worktree, strategy, tier, approve }: Project) {
  return { name, path, exists: realFolder(path) !== undefined, checks, worktree, strategy, tier, approve };
}

/** The projects of a `projects` section, with absolute paths. */
function projectsIn(section: unknown, { parse, fault }: Pick<Config, "parse" | "fault">): Project[] {
  const written = parse(z.record(z.string(), projectSchema, "must list projects by name"), section ?? {}, ["projects"]);
  const projects: Project[] = [];
  for (const [name, settings] of Object.entries(written)) {
    const path = pathFrom("/", settings.path);
    const names = projects.map((other) => other.name);
    const badName = nameFault(name, names);
    if (badName) throw fault(["projects", name], `${badName}. Rename it.`);
    const twin = projects.find((other) => (realFolder(other.path) ?? other.path) === (realFolder(path) ?? path));
    if (twin) throw fault(["projects", name, "path"], `${twin.name} has the same folder. Keep one of the two.`);
    projects.push({ ...settings, name, path, read: settings.read.map((each) => pathFrom(path, each)) });
  }
  return projects;
}

/** Reads only that section of the config, so it needs no model key. */
export function readProjects(home: string, env: NodeJS.ProcessEnv, text = readConfigText(home), secrets?: Secrets) {
  const { section, ...config } = loadSection("projects", text, configFile(home), env, secrets);
  return projectsIn(section, config);
}

/**
 * Gives the projects as the config has them at each call. While an edit has left it broken, each call throws: the
 * earlier settings may hold a grant that the edit was meant to take away.
 */
export function currentProjects(home: string, env: NodeJS.ProcessEnv, config: Config, section: unknown) {
  let known: { text?: string; projects: readonly Project[] } = { projects: projectsIn(section, config) };
  return (): readonly Project[] => {
    try {
      const text = readConfigText(home);
      if (text !== known.text) known = { text, projects: readProjects(home, env, text, config.secrets) };
      return known.projects;
    } catch (thrown) {
      const next = "No task can be submitted until the config is mended. Those already submitted go on.";
      throw codedError("config_invalid", `${config.secrets.mask(failureOf(thrown).message)}\n${next}`, {
        transient: true,
      });
    }
  };
}
