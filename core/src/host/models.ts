import { type CodedError, codedError, failureOf } from "../contract/errors.js";
import { type ModelReply, type Provider, type Role, roles } from "../contract/model.js";
import { limits } from "../contract/submission.js";
import type { Model, Models } from "../worker/model.js";
import { bytesForWindow, wasDropped } from "../worker/window.js";
import type { Base } from "./base.js";
import type { RoleSettings } from "./config-schema.js";
import { configuredCost, usageOf } from "./cost.js";
import { createProviders, splitModelName } from "./providers.js";
import { type BindTransport, transportsFor } from "./transport.js";
import { faultAt, suggest } from "./validate.js";

interface Server {
  readonly provider: Provider;
  readonly bind: BindTransport;
  readonly detectDrops: boolean;
}

/** Resolves each configured role to exactly its model. */
export async function createModels(base: Base): Promise<Models> {
  const { settings, source } = base.config;
  const providers = await createProviders(base);
  const servers = new Map<string, Server>();
  for (const [name, entry] of Object.entries(settings.providers)) {
    const bind = transportsFor(entry, base.helpers.http);
    servers.set(name, { provider: providers.get(name) as Provider, bind, detectDrops: entry.detectDrops });
  }

  const models = roles.flatMap((role) => {
    const chosen = settings.roles[role];
    if (!chosen) return [];
    const [providerName] = splitModelName(chosen.model);
    const server = servers.get(providerName);
    if (server) return [[role, createModel(role, chosen, server, base)]];
    const message = `there is no provider "${providerName}". ${suggest(providerName, [...servers.keys()])}`;
    throw codedError("config_invalid", faultAt(source, ["roles", role], message));
  });
  return Object.fromEntries(models);
}

/** Sets the limit that the host and its plugins size requests by, for every role that has this model. */
function fitWindow({ config, helpers }: Base, name: string, window: number): void {
  for (const role of roles) {
    const configured = config.settings.roles[role];
    if (configured?.model !== name) continue;
    const maxInputBytes = Math.min(configured.maxInputBytes, bytesForWindow(window));
    Object.assign(helpers.roles[role] ?? {}, { maxInputBytes });
  }
}

function createModel(role: Role, settings: RoleSettings, { provider, bind, detectDrops }: Server, base: Base): Model {
  const { secrets } = base.config;
  const { model: name, thinking, maxInputBytes, maxOutputTokens, prices } = settings;
  const [, model] = splitModelName(name);
  const mayDrop = detectDrops && !provider.refusesOverflow;
  let toldWindow: number | undefined;

  /** The server's own figure wins over the config's, and that over the published one. */
  async function billed(reply: ModelReply, bytes: number) {
    const usage = usageOf(reply, bytes);
    if (usage.costUsd !== undefined) return usage;
    return { ...usage, costUsd: prices ? configuredCost(usage, prices) : await provider.listPrice?.(model, usage) };
  }

  function dropped(counted: number, bytes: number, window = counted): CodedError {
    fitWindow(base, name, window);
    const what = `The server counted only ${counted} tokens in a request of ${bytes} bytes, so it has dropped a part`;
    const remedy = `Raise its window (for Ollama, OLLAMA_CONTEXT_LENGTH), or set roles.${role}.maxInputBytes to ${bytesForWindow(window)}`;
    return codedError("context_exceeded", `${what}, and its reply was not used. ${remedy}.`);
  }

  const complete: Model["complete"] = async ({ system, messages, tools, output }, options) => {
    const request = { model, system, messages, tools, output, thinking, maxOutputTokens };
    let bytes = 0;
    const measured = (size: number) => {
      bytes = size;
      options.measured?.(size);
    };
    const reply = await provider.complete(request, bind({ role, maxInputBytes }, { ...options, measured }));
    const { text, finish, echo, servedBy, usage, window } = reply;
    toldWindow = window;
    if (window) fitWindow(base, name, window);
    if (mayDrop && !options.mayBeDropped && wasDropped({ request, bytes, expected: options.expected }, reply)) {
      throw dropped(usage?.inputTokens ?? 0, bytes, window);
    }
    if (reply.calls.length > limits.callsPerReply) {
      const count = `${reply.calls.length} tool calls, past the limit of ${limits.callsPerReply}`;
      throw codedError("reply_malformed", `The reply has ${count}. None of them ran.`);
    }
    const calls = reply.calls.map(({ id, name, arguments: input }) => ({ id, name, arguments: secrets.mask(input) }));
    return { text: secrets.mask(text), calls, finish, echo, servedBy, usage: await billed(reply, bytes) };
  };

  return {
    name,
    guided: settings.guided,
    get window() {
      return toldWindow;
    },
    get maxInputBytes() {
      return base.helpers.roles[role]?.maxInputBytes ?? maxInputBytes;
    },
    complete: (request, options) =>
      complete(request, options).catch((thrown) => {
        // A server may quote the key that it refuses.
        const { code, message, ...details } = failureOf(thrown);
        throw codedError(code as CodedError["code"], secrets.mask(message), details);
      }),
  };
}
