import { existsSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { ConfinedCommand, Confinement, Sandbox } from "../contract/sandbox.js";
import type { CommandResult } from "../contract/tool.js";
import type { Worktrees } from "../contract/worktree.js";
import { clip } from "../task/clip.js";
import { type Running, startProcess } from "./process.js";
import { downloadHostsOf, type GateResult, type Policy, runsLater, type Scope } from "./rules.js";
import { runByGit } from "./run-by-git.js";
import type { Secrets } from "./secrets/secrets.js";

/** Under what the process keeps, so that a secret which its cut has split is gone after this one. */
export const maxOutputLength = 1_000_000;

/** Git then leaves a stash or a checkout half done, and the commands after it may well succeed. */
const gitWasHeld = /^(error|warning|fatal): (unable|failed) to .*(Read-only file system|resource busy)$/m;

/** Not from PATH, which often starts with a folder that a command can write. */
const bashPlaces = ["/bin/bash", "/usr/bin/bash", "/usr/local/bin/bash", "/run/current-system/sw/bin/bash"];

function findShell(): string[] {
  const bash = bashPlaces.find(existsSync);
  return bash ? [bash, "--norc", "-c"] : ["/bin/sh", "-c"];
}

export interface ShellSetting {
  readonly secrets: Secrets;
  readonly sandbox?: Sandbox | undefined;
  /** Docket's own files, which no confined command may see. */
  readonly hidden?: readonly string[] | undefined;
  /** Copies of the home, which are hidden too. It is asked at each call. */
  readonly copies?: (() => readonly string[]) | undefined;
  readonly policy?: Pick<Policy, "downloadHosts"> | undefined;
  worktrees?(): Promise<Worktrees>;
  readonly warn?: ((message: string) => void) | undefined;
}

export const ownFiles = ({ hidden = [], copies }: ShellSetting): string[] => [...hidden, ...(copies?.() ?? [])];

/** Git needs to write in `.git`, so only the parts that it runs are held. In a worktree `.git` is a file. */
function confinement(scope: Scope, hidden: readonly string[]): Confinement {
  const { id, authority, writes = ["."], saved, checks, copy, hidden: own = [] } = scope;
  const { workspace, network, read } = authority;
  const inside = (path: string) => join(workspace, path);
  const gitIsFile = statSync(inside(".git"), { throwIfNoEntry: false })?.isFile();
  const readOnly = runsLater.flatMap((name) => (name === ".git" && !gitIsFile ? [".git/hooks", ".git/config"] : name));
  return {
    workspace,
    writable: writes.map(inside),
    readOnly: [...readOnly.map(inside), ...runByGit(scope), ...(saved?.unsaved ?? [])],
    readable: read,
    checks,
    hidden: [...hidden, ...own],
    copy: copy?.isInPlace ? copy : undefined,
    network,
    repositories: saved?.repositories,
    scope: id,
    mayWriteIgnored: !writes.includes("."),
  };
}

function explainUnsaved(output: string, { saved }: Scope): string | undefined {
  const path = /busy|read-only/i.test(output) && saved?.unsaved.find((each) => output.includes(basename(each)));
  if (!path) return undefined;
  return `${path} is read-only, since it could not be saved for an undo. ${saved?.unsavedAdvice ?? ""}`.trim();
}

export interface Command {
  readonly command: string;
  readonly ruling: GateResult;
  readonly timeoutMs?: number;
  readonly isService?: boolean;
}

export interface Launched extends Pick<Running, "ended"> {
  /** So far, as plain text without secrets. After a failure it says what the sandbox kept from the command. */
  output(hasFailed: boolean): Pick<CommandResult, "output" | "denied">;
}

/** The program that runs a command as the gates have ruled. Release what is `confined` once that has ended. */
export async function prepare(
  { command, ruling, isService }: Command,
  scope: Scope,
  setting: ShellSetting,
  widen = (usual: Confinement) => usual,
): Promise<{ program: Pick<ConfinedCommand, "argv" | "env">; confined: ConfinedCommand | undefined }> {
  if ("refused" in ruling) throw new Error(ruling.refused);
  const { secrets, sandbox, worktrees } = setting;
  const shell = findShell();
  secrets.addFromFiles(scope.authority);
  const { worktree } = scope.authority;
  const hosts = secrets.environment(scope.authority.secrets);
  const shown = worktree ?? (scope.copy?.isInPlace ? scope.copy.worktree : undefined);
  const env = (shown && (await worktrees?.())?.environment?.(shown, hosts)) ?? hosts;
  const confine = async () => {
    const downloadHosts = downloadHostsOf(scope.authority, setting.policy);
    const limits = widen({ ...confinement(scope, ownFiles(setting)), downloadHosts, shell, isService });
    if (!worktree || !worktrees) return (sandbox as Sandbox).confine(command, limits, env);
    const readOnly = [...limits.readOnly, ...runsLater.map((name) => join(worktree.folder, name))];
    return (await worktrees()).confine(worktree, sandbox as Sandbox, command, { ...limits, readOnly }, env);
  };
  const confined = ruling.confined ? await confine() : undefined;
  return { program: confined ?? { argv: [...shell, command], env }, confined };
}

export async function launch(
  command: Command,
  scope: Scope,
  setting: ShellSetting,
  signal: AbortSignal,
): Promise<Launched> {
  const [{ timeoutMs }, { secrets }] = [command, setting];
  const { program, confined } = await prepare(command, scope, setting);
  const running = await startProcess(program, scope.authority.workspace, timeoutMs, signal).catch(async (thrown) => {
    await confined?.release();
    throw thrown;
  });
  return {
    ended: running.ended.finally(() => confined?.release()),
    output(hasFailed) {
      const { text, cut } = running.output();
      const output = stripVTControlCharacters(text);
      const why =
        (hasFailed || gitWasHeld.test(output)) && confined
          ? (explainUnsaved(output, scope) ?? confined.explain?.(output))
          : undefined;
      secrets.addFromFiles(scope.authority);
      secrets.addFromOutput(scope.authority, command.command, output);
      const masked = secrets.maskFound(why ? `${output.trimEnd()}\n[${why}]` : output);
      const denied = hasFailed && why?.includes("grant") ? secrets.mask(why) : undefined;
      return { output: clip(masked, maxOutputLength - 1000, cut), denied };
    },
  };
}

export async function runCommand(...given: Parameters<typeof launch>): Promise<CommandResult> {
  const { ended, output } = await launch(...given);
  const result = await ended;
  return { ...result, ...output(!result.succeeded) };
}
