import { join, relative, resolve } from "node:path";
import * as z from "zod";
import type { AgentProcess, AgentProgram } from "../contract/agent.js";
import { failureOf } from "../contract/errors.js";
import type { Result } from "../contract/events.js";
import { compiled } from "../contract/fields.js";
import type { Lease } from "../contract/ledger.js";
import { image, type ToolCall } from "../contract/model.js";
import type { CallView } from "../contract/plugin.js";
import { limits } from "../contract/submission.js";
import type { Authority } from "../contract/task.js";
import {
  type Access,
  access as accessSchema,
  type CommandResult,
  type Tool,
  type ToolContext,
  type ToolResult,
  type ToolSource,
} from "../contract/tool.js";
import { clip } from "../task/clip.js";
import { frozen } from "../task/views/present.js";
import { startAgent } from "./agent-process.js";
import { agentRequest } from "./agent-requests.js";
import { Catalog } from "./catalog.js";
import { withDeadline } from "./deadline.js";
import { pathProblem, realPath } from "./real-path.js";
import {
  type Allowed,
  contains,
  gate,
  gateCheck,
  hiddenFrom,
  type Policy,
  type Scope,
  writtenChecks,
} from "./rules.js";
import { runByGit } from "./run-by-git.js";
import { type Scoped, scopeOf } from "./scope-of.js";
import { Scopes } from "./scopes.js";
import type { Secrets } from "./secrets/secrets.js";
import { maxOutputLength, ownFiles, type ShellSetting } from "./shell.js";

const toolTimeoutMs = 600_000;
const vetoTimeoutMs = 30_000;

export type ToolOutcome = Pick<
  Extract<Result, { type: "tool_returned" }>,
  "outcome" | "output" | "images" | "changed" | "seen"
>;

/** A call that the gates have not refused. It may still need an approval. */
export interface AdmittedCall extends Allowed {
  readonly tool: Tool;
  readonly input: unknown;
  readonly access: Access;
  readonly target: string;
  readonly scope: Scope;
}

export type Veto = (call: CallView) => Promise<string | undefined>;

export interface ToolboxSetting extends ShellSetting {
  readonly policy?: Pick<Policy, "deny" | "grant" | "downloadHosts"> | undefined;
  readonly veto?: Veto | undefined;
  readonly sources?: readonly ToolSource[] | undefined;
}

export const refused = (why: string): ToolOutcome => ({ outcome: "refused", output: `Refused: ${why}` });

/** A small model does not understand "expected string, received undefined". */
const plainlyMissing = ({ code, input }: z.core.$ZodRawIssue) =>
  code === "invalid_type" && input === undefined ? "This argument is missing." : undefined;

const anyAccess = compiled(accessSchema);
const images = z.array(image.extend({ data: z.base64().max(limits.imageLength) })).max(limits.imagesPerResult);
const imagesLeftOut = `\n[Its images were left out: a result holds up to ${limits.imagesPerResult} of PNG, JPEG, GIF or WebP, each up to ${limits.imageLength} characters of base64.]`;

function outcomeOf(result: ToolResult, target: string, secrets: Secrets): ToolOutcome {
  const shown = result.images?.length ? images.safeParse(result.images) : undefined;
  return {
    outcome: result.failed ? "failed" : "succeeded",
    output: clip(secrets.maskFound(result.text), maxOutputLength) + (shown?.error ? imagesLeftOut : ""),
    images: shown?.data,
    seen: result.seen === undefined ? undefined : { target, data: result.seen },
    changed: result.changed?.length ? result.changed.map((path) => secrets.mask(path)) : undefined,
  };
}

/** Whether an allowed call is likely to make one of the files that later run outside the sandbox. */
const mayMakeGuarded = ({ access, needsApproval, confined }: AdmittedCall) =>
  access.type === "command"
    ? !confined && /\bgit (init|clone)\b|\.git|husky|envrc/.test(access.command)
    : access.type === "write" && needsApproval !== undefined;

/** In a fork, the worker knows its files by the original's paths. What lies beside the workspace is read in the original. */
function targetOf(access: Access, { authority: { workspace }, copy }: Scope): string {
  if (!("path" in access)) return workspace;
  if (!copy) return realPath(resolve(workspace, access.path));
  const inOriginal = (path: string) => join(copy.original, relative(copy.root, path));
  const original = inOriginal(workspace);
  const named = resolve(original, access.path);
  const isOwn = contains(original, named) && !contains(copy.root, named);
  const real = realPath(isOwn ? join(workspace, relative(original, named)) : named);
  return contains(copy.root, real) && !contains(workspace, real) ? realPath(inOriginal(real)) : real;
}

/** The one path to a tool or a check command. It is given a task's authority, and never its tier. */
export class Toolbox {
  readonly policy: Policy;
  readonly scopes: Scopes;
  readonly catalog: Catalog;
  readonly #setting: ToolboxSetting;

  constructor(tools: readonly Tool[], setting: ToolboxSetting) {
    this.catalog = new Catalog(tools, setting.sources ?? [], setting.warn);
    this.#setting = setting;
    this.scopes = new Scopes(setting);
    let probed: { why: string | undefined } | undefined;
    const noSandbox = () => {
      probed ??= { why: setting.sandbox ? setting.sandbox.unavailable() : "The config turns the sandbox off." };
      return probed.why;
    };
    const hidden = () => [...ownFiles(setting), ...(setting.sandbox?.hidden?.() ?? [])];
    this.policy = {
      deny: [],
      grant: [],
      ...setting.policy,
      noSandbox,
      hidden,
      runByGit,
      isSandboxOff: !setting.sandbox,
    };
  }

  async close(): Promise<void> {
    await this.catalog.close();
    await this.scopes.closed();
  }

  get sandbox(): ToolboxSetting["sandbox"] {
    return this.#setting.sandbox;
  }

  /** Whether commands with these checks would see a fork at the workspace's own path. */
  showsInPlace(checks: readonly string[], { allowOutside }: Authority): boolean {
    const runsOutside = this.policy.noSandbox() || checks.some((check) => allowOutside.includes(check));
    return !runsOutside && this.sandbox?.showsCopies === true;
  }

  /** Docket's own files on this node. */
  get hidden(): readonly string[] {
    return this.#setting.hidden ?? [];
  }

  /** Changes nothing, so a call that is turned away here needs no saved intent. */
  admit(call: ToolCall, scope: Scope): AdmittedCall | ToolOutcome {
    const tool: Tool | undefined = scope.isAgents ? agentRequest : this.catalog.find(call.name);
    if (!tool) return refused(`There is no such tool. The tools are: ${this.catalog.names.join(", ")}.`);
    try {
      const parsed = tool.input.safeParse(JSON.parse(call.arguments), { error: plainlyMissing });
      if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
      const { data: access, error } = anyAccess.safeParse(tool.access(parsed.data));
      if (error) throw new Error(z.prettifyError(error));
      const target = targetOf(access, scope);
      const ruling = gate(tool.name, access, target, scope, this.policy);
      if ("refused" in ruling) return refused(ruling.refused);
      this.#setting.secrets.addFromFiles(scope.authority, target);
      if (ruling.reach !== "nothing" && this.#setting.secrets.holdsMask(call.arguments)) {
        return refused("This would put a mask in place of a secret. Leave that part alone, or use its variable.");
      }
      return { tool, input: parsed.data, access, target, scope, ...ruling };
    } catch (thrown) {
      const problem = pathProblem(thrown, scope.authority.workspace);
      if (problem) return { outcome: "failed", output: problem };
      return { outcome: "failed", output: `Bad arguments for ${call.name}: ${clip(failureOf(thrown).message, 2000)}` };
    }
  }

  get hasVetoes(): boolean {
    return this.#setting.veto !== undefined;
  }

  /** Why a plugin forbids the call, if one does. Throws only once the signal has fired. */
  async veto(call: CallView, signal: AbortSignal): Promise<string | undefined> {
    const { veto } = this.#setting;
    if (!veto) return undefined;
    const view = frozen(structuredClone(call));
    const why = await withDeadline(vetoTimeoutMs, signal, () => veto(view)).catch(
      (thrown) => failureOf(thrown).message,
    );
    signal.throwIfAborted();
    return why && this.#setting.secrets.mask(why);
  }

  /** The call's intent is durable, and it has any approval that it needs. Throws only once the signal has fired. */
  async run(
    call: AdmittedCall,
    taskId: string,
    signal: AbortSignal,
    lease?: Lease,
    worker?: Pick<ToolContext, "maxShown" | "guided" | "seen" | "allSeen">,
  ): Promise<ToolOutcome> {
    const { tool, input, access, target, scope } = call;
    const { workspace } = scope.authority;
    const { secrets } = this.#setting;
    try {
      const why = await this.veto(viewOfCall(call, taskId), signal);
      if (why !== undefined) return refused(why);
      // A sandbox cannot tell such a file from one that a service made, and would set it aside when the service ends.
      if (mayMakeGuarded(call)) await this.scopes.stopServices(scope.id);
      lease?.check();
      lease?.lost.throwIfAborted();
      // Nothing is awaited between this look and the tool, so the path has no time to change again.
      if (targetOf(access, scope) !== target) return refused("The path changed after it passed the gates.");
      const result = await withDeadline(tool.timeoutMs ?? toolTimeoutMs, signal, (deadline) =>
        tool.run(input, {
          taskId,
          workspace,
          target,
          hidden: hiddenFrom(workspace, target, this.policy, scope.hidden),
          ...worker,
          signal: deadline.signal,
          run: (command, timeoutMs) =>
            deadline.excuse(command, this.#runFor(call, command, timeoutMs, deadline.signal)),
          service: (name) => this.scopes.report(name, scope),
        }),
      );
      if (access.type === "read") secrets.addFromOutput(scope.authority, "", result.text);
      return outcomeOf(result, target, secrets);
    } catch (thrown) {
      signal.throwIfAborted();
      const { code, message } = failureOf(thrown);
      const mayHaveActed = (code === "call_timeout" || code === "effect_in_doubt") && call.reach !== "nothing";
      return { outcome: mayHaveActed ? "unknown" : "failed", output: clip(secrets.maskFound(message), 8000) };
    }
  }

  async #runFor(call: AdmittedCall, command: string, timeoutMs: number, signal: AbortSignal): Promise<CommandResult> {
    const { access, reach, confined } = call;
    if (access.type !== "command" || command !== access.command)
      throw new Error("That is not the command which passed the gates.");
    const network = [...new Set([...call.scope.authority.network, ...(access.network ?? [])])];
    const scope = { ...call.scope, authority: { ...call.scope.authority, network } };
    const [{ service }, ruling] = [access, { reach, confined }];
    if (!service) return this.scopes.run({ command, timeoutMs, ruling }, scope, signal);
    const declared = scope.services?.find(({ name, isDeclared }) => isDeclared && name === service.name);
    return this.scopes.startService(declared ?? { ...service, command, ruling, writes: scope.writes }, scope, signal);
  }

  /** The task's services come up first, as for any command. */
  async startAgent(agent: AgentProgram, scope: Scope, signal: AbortSignal): Promise<AgentProcess> {
    await this.scopes.bringUp(scope, signal);
    return startAgent(agent, scope, this.#setting, this.policy.noSandbox(), signal);
  }

  /** Runs a check that the operator wrote, or the step's own. It refuses any other command. */
  async runCheck(
    { command, timeoutMs }: { readonly command: string; readonly timeoutMs: number },
    task: Scoped,
    { stepCheck, saved }: { readonly stepCheck: string | undefined } & Pick<Scope, "saved">,
    signal: AbortSignal,
  ): Promise<CommandResult> {
    const { id: taskId, entry } = task;
    const [{ authority }, checks] = [entry, writtenChecks(entry)];
    if (command !== stepCheck && !checks.includes(command))
      throw new Error("That command is not one of the task's checks.");
    const ruling = gateCheck(command, task, this.policy);
    const refusal = "refused" in ruling ? ruling.refused : ruling.needsApproval;
    if (refusal) throw new Error(refusal);
    const access = { type: "command", command } as const;
    const why = await this.veto(
      { taskId, workspace: authority.workspace, tool: "check", input: { command }, access },
      signal,
    );
    if (why !== undefined) throw new Error(why);
    const scope = { ...scopeOf(task, this.policy), saved };
    // The services may need what the setup installs.
    const services = command === authority.setup ? [] : scope.services;
    return this.scopes.run({ command, timeoutMs, ruling }, { ...scope, services }, signal, true);
  }
}

export const viewOfCall = ({ tool, input, access, scope }: AdmittedCall, taskId: string): CallView => ({
  taskId,
  workspace: scope.authority.workspace,
  tool: tool.name,
  input,
  access,
});
