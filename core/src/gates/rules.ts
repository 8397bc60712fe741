import { isAbsolute, join, relative, sep } from "node:path";
import type { Authority, ProjectService } from "../contract/task.js";
import type { Access, Reach } from "../contract/tool.js";
import type { Fork, Snapshot } from "../contract/workspace.js";
import type { Task } from "../task/state.js";

/** The gates. Nothing here is ever shown a tier, a role or a model. */

/** The operator's standing rules, from the config. `*` in a name or a command stands for any text. */
export interface Policy {
  readonly deny: readonly { readonly tool?: string | undefined; readonly command?: string | undefined }[];
  /** External tools that need no approval. */
  readonly grant: readonly string[];
  /** Hosts on which nothing can be changed without a login, such as a package registry. They grant nothing. */
  readonly downloadHosts?: readonly string[] | undefined;
  /** Why commands cannot be confined here, if they cannot. */
  noSandbox(): string | undefined;
  /** The operator's config has turned the sandbox off. */
  readonly isSandboxOff: boolean;
  /** Real paths that no tool may touch. */
  hidden(): readonly string[];
  /** Real paths in the scope's workspace that count as those in `runsLater` do. */
  runByGit(scope: Scope): readonly string[];
}

/** A service of the task's, and what the gates say of its command. */
export interface ServicePlan extends ProjectService {
  readonly name: string;
  readonly ruling: GateResult;
  readonly writes?: readonly string[] | undefined;
  /** The operator wrote it. */
  readonly isDeclared?: boolean;
}

/** The fork that a scope's workspace is in. */
export interface Copy extends Pick<Fork, "root" | "original"> {
  readonly isInPlace: boolean;
  /** The task's, whose variables its commands still need. */
  readonly worktree: Authority["worktree"];
}

export interface Scope {
  /** Its calls are an outside agent's requests for leave. */
  readonly isAgents?: boolean | undefined;
  readonly copy?: Copy | undefined;
  /** Real paths that are hidden from it, beside those that are hidden from all. */
  readonly hidden?: readonly string[] | undefined;
  /** Commands with one id share their sandbox's temporary files and caches, and their services. */
  readonly id?: string | undefined;
  /** These are up before a command starts. */
  readonly services?: readonly ServicePlan[] | undefined;
  readonly authority: Authority;
  /** The paths that the step declared, relative to the workspace. */
  readonly writes: readonly string[] | undefined;
  /** The workspace's latest snapshot, if it has one. */
  readonly saved?: Snapshot | undefined;
  /** The checks that the operator wrote. */
  readonly checks?: readonly string[] | undefined;
}

export interface Allowed {
  readonly reach: Reach;
  readonly confined: boolean;
  /** Why the operator must approve it first. */
  readonly needsApproval?: string | undefined;
}

export type GateResult = Allowed | { readonly refused: string };

/** Git, and the tools that hook into it or the shell, run what is in these with the user's full rights. */
export const runsLater = [".git", ".husky", ".githooks", ".envrc"];

/** The one tool that every task has: it reads the task's own record. */
export const readOutputName = "read_output";

export function contains(folder: string, path: string): boolean {
  const inner = relative(folder, path);
  return inner !== ".." && !inner.startsWith(`..${sep}`) && !isAbsolute(inner);
}

/** In one pass, since a regular expression could be made to take very long. */
function matches(pattern: string, text: string): boolean {
  const [first = "", ...parts] = pattern.split("*");
  const last = parts.pop();
  if (last === undefined) return text === first;
  let from = text.startsWith(first) ? first.length : -1;
  for (const part of parts) {
    const at = from < 0 ? -1 : text.indexOf(part, from);
    from = at < 0 ? -1 : at + part.length;
  }
  return from >= 0 && text.length - last.length >= from && text.endsWith(last);
}

const operators = /[;&|\n]/;

/** A command's words, with quotes, operators and folders out of the way. */
const wordsOf = (command: string) => command.replace(/\\\n|["'\\]/g, "").match(/[^\s;&|()`<>/=]+/g) ?? [];

/** The rule's words stand in one command of the line, in their order, with any others between. */
function holdsWords(rule: string, line: string): boolean {
  const wanted = wordsOf(rule).filter((word) => word !== "*");
  const isHeld = (command: string) =>
    wordsOf(command).reduce((found, word) => found + Number(matches(wanted[found] ?? "", word)), 0) >= wanted.length;
  return operators.test(rule) ? isHeld(line) : line.replaceAll("\\\n", "").split(operators).some(isHeld);
}

/** A rule for a tool also covers a server's tool of that name, `server__tool`. */
export function denied(tool: string, command: string | undefined, { deny }: Policy): string | undefined {
  const name = tool.toLowerCase();
  const coversTool = (pattern: string) => matches(pattern, name) || matches(`*__${pattern}`, name);
  const coversCommand = (pattern: string) => command !== undefined && holdsWords(pattern, command);
  const rule = deny.find(
    (each) => (!each.tool || coversTool(each.tool)) && (!each.command || coversCommand(each.command)),
  );
  return rule && `The operator's config denies this: ${JSON.stringify(rule)}.`;
}

/** The granted hosts on which a command can change nothing. A granted secret may be a login. */
export const downloadHostsOf = ({ network, secrets }: Authority, policy?: Pick<Policy, "downloadHosts">): string[] =>
  secrets.length > 0 ? [] : network.filter((host) => policy?.downloadHosts?.includes(host.replace(/:443$/, "")));

function hostsAtRisk(authority: Authority, policy: Policy): string[] {
  const forDownloads = downloadHostsOf(authority, policy);
  return authority.network.filter((host) => !forDownloads.includes(host));
}

const sandboxed = (authority: Authority, policy: Policy): Allowed => ({
  reach: hostsAtRisk(authority, policy).length > 0 ? "outside" : "workspace",
  confined: true,
});
const unconfined = (needsApproval?: string): Allowed => ({ reach: "outside", confined: false, needsApproval });

/** How far an outside agent acts. It runs as a command does. */
export const reachOfAgent = (authority: Authority, policy: Policy): Reach =>
  (policy.noSandbox() ? unconfined() : sandboxed(authority, policy)).reach;

/** The hidden paths that bear on a call. A workspace inside a hidden folder is open all the same. */
export const hiddenFrom = (
  workspace: string,
  target: string,
  policy: Pick<Policy, "hidden">,
  more: readonly string[] = [],
): string[] =>
  (more.length > 0 ? [...policy.hidden(), ...more] : policy.hidden()).filter((path) => {
    const isNear = target.startsWith(path) || path.startsWith(target) || path.startsWith(workspace);
    return isNear && !(contains(path, workspace) && contains(workspace, target));
  });

export const writtenChecks = ({ checks, steps = [] }: Pick<Task["entry"], "checks" | "steps">): string[] => [
  ...checks,
  ...steps.flatMap(({ check }) => check ?? []),
];

/** `target` is the real path of what the call names. A grant is the exact command, so nothing can ride along on it. */
export function gate(tool: string, access: Access, target: string, scope: Scope, policy: Policy): GateResult {
  const { authority, writes, saved, hidden } = scope;
  const { workspace, tools, allow, allowOutside, read = [] } = authority;
  const refused = denied(tool, access.type === "command" ? access.command : undefined, policy);
  if (refused) return { refused };
  if (tools && !tools.includes(tool) && tool !== readOutputName) return { refused: "This task may not use that tool." };
  if ("path" in access && hiddenFrom(workspace, target, policy, hidden).some((path) => contains(path, target))) {
    return { refused: "That path is hidden from every tool." };
  }
  if (!contains(workspace, target) && !(access.type === "read" && read.some((path) => contains(path, target)))) {
    const grant = access.type === "read" ? " The operator can grant it with --read PATH." : "";
    return { refused: `That path leads outside the workspace.${grant}` };
  }
  switch (access.type) {
    case "none":
    case "read":
      return { reach: "nothing", confined: false };
    case "write": {
      if (writes && !writes.some((path) => contains(join(workspace, path), target))) {
        return { refused: `This step may change only these paths: ${JSON.stringify(writes)}.` };
      }
      const path = relative(workspace, target);
      const isRisky =
        path.split(sep).some((part) => runsLater.includes(part.toLowerCase())) ||
        policy.runByGit(scope).some((each) => contains(each, target));
      const isUnsaved = saved?.unsaved.some((each) => contains(each, target));
      const needsApproval =
        (isRisky && `${path} can later run outside the sandbox.`) ||
        (isUnsaved && `${path} is not in the snapshot, so this could not be undone.`) ||
        undefined;
      return { reach: "workspace", confined: false, needsApproval };
    }
    case "command": {
      const command = access.command.trim();
      const mayLeave = allowOutside.includes(command);
      const declared = Object.entries(authority.services ?? {}).find(([name]) => name === access.service?.name)?.[1];
      if (declared && declared.command !== command) {
        return { refused: `The operator's service of that name runs only this command: ${declared.command}` };
      }
      const hosts = (access.network ?? []).filter((host) => !authority.network.includes(host)).join(", ");
      const forHosts = hosts && `It would reach ${hosts}, and so could the task's later commands and checks.`;
      // The call's intent grants the hosts, so they are asked for however the command runs.
      if (forHosts && !access.outsideSandbox && !policy.noSandbox()) {
        return { reach: "outside", confined: true, needsApproval: forHosts };
      }
      if (forHosts) return unconfined(`It would run outside the sandbox. ${forHosts}`);
      if (access.outsideSandbox) return unconfined(mayLeave ? undefined : "It would run outside the sandbox.");
      if (!policy.noSandbox()) return sandboxed(authority, policy);
      return unconfined(
        mayLeave || allow.includes(command) ? undefined : "There is no sandbox here, so it would run unconfined.",
      );
    }
    case "external": {
      const isGranted = policy.grant.some((name) => matches(name, tool.toLowerCase()));
      return unconfined(isGranted ? undefined : "It acts outside the workspace.");
    }
  }
}

/** Why a call to one of these tools could have an effect outside the workspace without the operator being asked. */
export function outsideGrant(authority: Authority, tools: readonly string[], policy: Policy): string | undefined {
  const granted = tools.find((tool) => policy.grant.some((name) => matches(name, tool.toLowerCase())));
  if (policy.noSandbox()) return "there is no sandbox here";
  const hosts = hostsAtRisk(authority, policy);
  if (hosts.length > 0) return `its commands may reach ${hosts.join(", ")}`;
  if (authority.allowOutside.length > 0) return "it may run commands outside the sandbox";
  return granted && `the config grants the tool ${granted}`;
}

export const serviceCommands = ({ services = {} }: Authority): string[] =>
  Object.values(services).map(({ command }) => command);

/** Only a check that the operator wrote may run unconfined, and it needs a grant as any command does. */
export function gateCheck(
  command: string,
  { entry, checksAllowed }: Pick<Task, "entry" | "checksAllowed">,
  policy: Policy,
): GateResult {
  const { authority } = entry;
  const refused = denied("check", command, policy);
  if (refused) return { refused };
  const written = [writtenChecks(entry), entry.hiddenChecks, authority.setup, serviceCommands(authority)];
  const isWritten = written.flat().includes(command);
  if (isWritten && authority.allowOutside.includes(command)) return unconfined();
  if (!policy.noSandbox()) return sandboxed(authority, policy);
  if (!isWritten) {
    return { refused: "A check that the operator did not write runs only in the sandbox." };
  }
  const isGranted = policy.isSandboxOff || [authority.allow, checksAllowed].flat().includes(command);
  return unconfined(isGranted ? undefined : "There is no sandbox here, and that check has no approval.");
}

/** Undefined for a check that is refused. */
export function reachOfCheck(...check: Parameters<typeof gateCheck>): Reach | undefined {
  const ruling = gateCheck(...check);
  return "reach" in ruling ? ruling.reach : undefined;
}
