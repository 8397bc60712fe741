import assert from "node:assert/strict";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { HttpRequest } from "../../../contract/http.js";
import type { Plugin } from "../../../contract/plugin.js";
import type { Access, Tool, ToolContext, ToolResult } from "../../../contract/tool.js";
import { Secrets } from "../../../gates/secrets/secrets.js";
import { Toolbox, type ToolOutcome } from "../../../gates/toolbox.js";
import { blankTask } from "../../../task/state.js";
import { type ReplayServer, startReplayServer } from "../../http/replay-server.js";
import { type LoadOptions, loadPlugin } from "../../loading/load-plugin.js";
import { changesBetween, stateOf } from "../folder-state.js";
import { inScratch } from "../scratch.js";
import { shown } from "../shown.js";
import { untilStopped } from "../waiting.js";
import type { ToolHooks, ToolSample } from "./samples.js";

export interface ToolSubject {
  /** A tool that the plugin registers, or that one of its sources lists. */
  readonly name: string;
  readonly plugin: Plugin;
  /** The plugin's section of the config. */
  readonly config?: unknown;
  /** Without them, every case is skipped. */
  readonly hooks?: ToolHooks | undefined;
}

export interface CallSetting {
  /** What becomes of its commands and its requests. Only a request can time out. */
  readonly waits?: "hang" | "time out";
  readonly signal?: AbortSignal;
  /** Runs when the tool starts a command or a request. */
  onWait?(): void;
  /** Runs once the workspace holds the sample's files. */
  prepare?(): void;
}

/** One call, as the kit saw it. Paths are relative to the workspace, and a folder's ends in a slash. */
export interface Made {
  readonly access: Access;
  readonly target: string;
  /** What the host would save. Nothing if the tool threw after its signal had fired. */
  readonly outcome: ToolOutcome | undefined;
  /** What the tool itself did, and nothing while it is still running. */
  readonly ending: { readonly result: ToolResult } | { readonly thrown: unknown } | undefined;
  readonly changes: readonly string[];
  /** Those of the changes that no command made. */
  readonly ownChanges: readonly string[];
  /** As it gave them to `context.run`. */
  readonly commands: readonly string[];
  readonly requests: readonly HttpRequest[];
}

const maxCallMs = 30_000;

/** One case's own instance of a tool, behind the host's real gates. */
export class Fixture {
  readonly samples: readonly ToolSample[];
  readonly tool: Tool;
  /** The workspace's parent. Nothing that is changed in it goes unseen. */
  readonly root: string;
  readonly workspace: string;
  readonly #http: Interception;

  constructor(tool: Tool, { samples }: ToolHooks, root: string, http: Interception) {
    this.tool = tool;
    this.samples = samples;
    this.root = root;
    this.workspace = join(root, "workspace");
    this.#http = http;
  }

  /** Makes a call that the gates must admit. */
  async call(sample: ToolSample, setting?: CallSetting): Promise<Made> {
    const made = await this.tryCall(sample, setting);
    return "access" in made ? made : assert.fail(`The host turns away ${shown(sample.input)}.\n${made.output}`);
  }

  /** Makes a call in a new workspace, or gives the host's answer to one that it turns away. */
  async tryCall(sample: ToolSample, setting: CallSetting = {}): Promise<Made | ToolOutcome> {
    const { waits, onWait, signal = new AbortController().signal } = setting;
    const { tool, workspace } = this;
    this.#fillWorkspace(sample);
    setting.prepare?.();
    const before = stateOf(this.root);
    const [commands, requests, ownChanges] = [[] as string[], [] as HttpRequest[], new Set<string>()];
    let [last, ending] = [before, undefined as Made["ending"]];
    const look = (isOwn: boolean) => {
      const now = stateOf(this.root);
      if (isOwn) for (const path of changesBetween(last, now)) ownChanges.add(path);
      last = now;
    };

    const watchedRun =
      (context: ToolContext): ToolContext["run"] =>
      async (command, timeoutMs) => {
        commands.push(command);
        onWait?.();
        if (waits === "hang") return untilStopped(context.signal);
        look(true);
        return context.run(command, timeoutMs).finally(() => look(false));
      };
    const { name, description, input, parameters, timeoutMs = maxCallMs } = tool;
    const watched: Tool = {
      ...{ name, description, input, parameters, timeoutMs: Math.min(timeoutMs, maxCallMs) },
      access: (given) => tool.access(given),
      async run(given, context) {
        try {
          const result = await tool.run(given, { ...context, run: watchedRun(context) });
          ending = { result };
          return result;
        } catch (thrown) {
          ending = { thrown };
          throw thrown;
        }
      },
    };
    const { server } = this.#http;
    server.serve(waits ? { fault: "silence" } : { body: "{}", ...sample.response });
    this.#http.intercept = (request, send) => {
      requests.push(request);
      onWait?.();
      return send({ ...request, url: server.url, timeoutMs: waits === "time out" ? 20 : request.timeoutMs });
    };

    const toolbox = new Toolbox([watched], { secrets: new Secrets(process.env) });
    const scope = { authority: { ...blankTask("kit").entry.authority, workspace }, writes: undefined };
    const admitted = toolbox.admit({ id: "call", name, arguments: JSON.stringify(sample.input) }, scope);
    if ("outcome" in admitted) return admitted;
    const outcome = await toolbox.run(admitted, "kit", signal).catch(() => undefined);
    look(true);
    const inWorkspace = (path: string) =>
      (relative(workspace, join(this.root, path)) || ".") + (path.endsWith("/") ? "/" : "");
    return {
      access: admitted.access,
      target: relative(workspace, admitted.target) || ".",
      outcome,
      ending,
      changes: changesBetween(before, last).map(inWorkspace),
      ownChanges: [...ownChanges].map(inWorkspace),
      commands,
      requests,
    };
  }

  #fillWorkspace({ files }: ToolSample): void {
    rmSync(this.root, { recursive: true, force: true });
    for (const [path, text] of Object.entries({ "bystander.txt": "No call names this file.\n", ...files })) {
      mkdirSync(dirname(join(this.workspace, path)), { recursive: true });
      writeFileSync(join(this.workspace, path), text);
    }
  }
}

/** Every request through `host.http` goes to this server. */
interface Interception {
  readonly server: ReplayServer;
  /** That of the call under way. */
  intercept: NonNullable<LoadOptions["intercept"]>;
}

export async function withFixture(
  { name, plugin, config }: ToolSubject,
  hooks: ToolHooks,
  use: (fixture: Fixture) => Promise<void>,
): Promise<void> {
  const server = await startReplayServer();
  const http: Interception = { server, intercept: (request, send) => send({ ...request, url: server.url }) };
  await inScratch(async (folder) => {
    const home = join(folder, "home");
    mkdirSync(home);
    const intercept: LoadOptions["intercept"] = (...given) => http.intercept(...given);
    const { tools, toolSources } = await loadPlugin(plugin, { config, home, intercept });
    try {
      const isWanted = (tool: Tool) => tool.name === name;
      const listed = tools.some(isWanted) ? tools : (await Promise.all(toolSources.map((each) => each.list()))).flat();
      const tool =
        listed.find(isWanted) ??
        assert.fail(`There is no tool ${name} among ${shown(listed.map((each) => each.name))}.`);
      await use(new Fixture(tool, hooks, join(folder, "root"), http));
    } finally {
      await Promise.allSettled(toolSources.map(async (source) => source.close()));
    }
  }).finally(server.close);
}
