import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { codedError } from "@docket-agent/core/errors";
import { type ParsedTask, suggest } from "@docket-agent/core/host";
import { isWithin } from "@docket-agent/kit/paths";
import { realFolder } from "../files/paths.js";
import { noProject, type Project } from "../files/projects.js";

const invalid = (message: string) => codedError("input_invalid", `${message} Nothing was submitted.`);
const united = (...lists: (readonly string[])[]) => [...new Set(lists.flat())];

/** The projects whose folder exists, with its real path. One that lies in another comes before it. */
export const innermostFirst = (projects: readonly Project[]): Project[] =>
  projects
    .map((project) => ({ ...project, path: realFolder(project.path) ?? "" }))
    .filter(({ path }) => path)
    .sort((a, b) => b.path.length - a.path.length);

/** Gives each task the settings of the project that it names, or else of the innermost one that holds its workspace. */
export function withProjects(projects: readonly Project[]): (task: ParsedTask) => ParsedTask {
  const existing = innermostFirst(projects);

  return (task) => {
    const name = task.project?.toLowerCase();
    if (name === noProject || (name === undefined && projects.length === 0)) return { ...task, project: undefined };
    const named = name === undefined ? undefined : projectNamed(name, projects);
    if (named && task.workspace === undefined && !existing.some((each) => each.name === named.name)) {
      throw invalid(`The folder of project ${named.name}, ${named.path}, is gone. Mend its path in docket.yaml.`);
    }
    const given = task.workspace ?? named?.path ?? "";
    const workspace = isAbsolute(given) ? realFolder(given) : undefined;
    // Core says what is wrong with such a workspace.
    if (!workspace) return task;
    const around = existing.filter(({ path }) => isWithin(workspace, path));
    const project = named ?? around[0];
    if (!project) return task;
    // A folder elsewhere that is said to be this project, such as a second clone, stands in for its path.
    const root = around.find((each) => each.name === project.name)?.path ?? workspace;
    return merged({ ...task, workspace }, root === workspace ? project : seenFrom(workspace, root, project, task));
  };
}

function projectNamed(name: string, projects: readonly Project[]): Project {
  const project = projects.find((each) => each.name.toLowerCase() === name);
  if (project) return project;
  const names = projects.map((each) => each.name);
  const advice = names.length > 0 ? suggest(name, names) : "Add one with: docket project add.";
  throw invalid(`There is no project "${name}". ${advice}`);
}

/** Lists add up. Where both have one value, the task's wins. */
function merged(task: ParsedTask, project: Project): ParsedTask {
  return {
    ...task,
    project: project.name,
    checks: united(project.checks, task.checks),
    hiddenChecks: united(project.hiddenChecks, task.hiddenChecks),
    network: united(project.network, task.network),
    read: united(project.read, task.read),
    secrets: united(project.secrets, task.secrets),
    allow: united(project.allow, task.allow),
    allowOutside: united(project.allowOutside, task.allowOutside),
    services: project.services ? { ...project.services, ...task.services } : task.services,
    budget: project.budget ? { ...project.budget, ...task.budget } : task.budget,
    setup: task.setup ?? project.setup,
    worktree: task.worktree ?? project.worktree,
    // Written steps choose their own strategy and tiers.
    strategy: task.strategy ?? (task.steps ? undefined : project.strategy),
    tier: task.tier ?? (task.steps ? undefined : project.tier),
    approve: task.approve ?? project.approve,
  };
}

/**
 * A project as a task in one of its subfolders gets it. Its commands were written for its root: in the subfolder
 * `pytest` or `go test ./...` would pass on a part of the tests. The way up is relative, so it holds in a worktree.
 * Setup is left out, since it writes outside the workspace, which no task may do.
 */
function seenFrom(workspace: string, root: string, project: Project, task: ParsedTask): Project {
  const up = relative(workspace, root);
  const atRoot = (command: string) =>
    /[;&|\n]/.test(command) ? `cd ${up} || exit; ${command}` : `cd ${up} && ${command}`;
  const services = Object.entries(project.services ?? {});
  const commands = [...project.checks, ...project.hiddenChecks, ...services.map(([, { command }]) => command)];
  const inWorktree = task.worktree ?? project.worktree;
  if (commands.length > 0 && inWorktree && hasRepositoryBelow(root, workspace)) {
    const why = `The commands of project ${project.name} run in ${root}, which a worktree of this repository lacks.`;
    throw invalid(`${why} Make the repository a project of its own, or give --project ${noProject}.`);
  }
  const granted = (key: "allow" | "allowOutside") => [
    ...project[key],
    ...commands.filter((command) => [...project[key], ...task[key]].includes(command)).map(atRoot),
  ];
  return {
    ...project,
    setup: undefined,
    checks: project.checks.map(atRoot),
    hiddenChecks: project.hiddenChecks.map(atRoot),
    services:
      project.services &&
      Object.fromEntries(services.map(([name, service]) => [name, { ...service, command: atRoot(service.command) }])),
    allow: granted("allow"),
    allowOutside: granted("allowOutside"),
    read: commands.length > 0 && !inWorktree ? [...project.read, root] : project.read,
  };
}

const hasRepositoryBelow = (root: string, folder: string): boolean =>
  folder !== root && (existsSync(join(folder, ".git")) || hasRepositoryBelow(root, dirname(folder)));
