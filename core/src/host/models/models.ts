import { type CodedError, codedError, failureOf } from "../../contract/errors.js";
import type { ModelReply, Provider, Role, Usage } from "../../contract/model.js";
import { limits } from "../../contract/submission.js";
import type { Model, Models } from "../../dispatcher/model.js";
import type { Outages } from "../../dispatcher/outages.js";
import type { Base } from "../base.js";
import { type RoleSettings, rolesWithModels } from "../settings.js";
import { suggest } from "../suggest.js";
import { configuredCost, usageOf } from "./cost.js";
import { blameImages, fitImages, hasImages } from "./images.js";
import { createProviders, splitModelName } from "./providers.js";
import { type BindTransport, transportsFor } from "./transport.js";
import { bytesForWindow, wasDropped } from "./window.js";

interface Server {
  readonly provider: Provider;
  readonly bind: BindTransport;
  readonly detectDrops: boolean;
}

/** Resolves each configured role to exactly its model. */
export async function createModels(base: Base, outages: Outages): Promise<Models> {
  const { settings, fault } = base.config;
  const providers = await createProviders(base);
  const servers = new Map<string, Server>();
  for (const [name, entry] of Object.entries(settings.providers)) {
    const bind = transportsFor(entry, base.helpers.http);
    servers.set(name, { provider: providers.get(name) as Provider, bind, detectDrops: entry.detectDrops });
  }

  const models = rolesWithModels(settings).map(([role, chosen]) => {
    const [name] = splitModelName(chosen.model);
    const server = servers.get(name);
    if (!server) throw fault(["roles", role], `there is no provider "${name}". ${suggest(name, [...servers.keys()])}`);
    return [role, createModel(role, chosen, server, base, outages)];
  });
  return Object.fromEntries(models);
}

/** Sets the limit that the host and its plugins size requests by, for every role that has this model. */
function fitWindow({ config, helpers }: Base, name: string, window: number): void {
  for (const [role, { model, maxInputBytes }] of rolesWithModels(config.settings)) {
    if (model !== name) continue;
    Object.assign(helpers.roles[role] ?? {}, { maxInputBytes: Math.min(maxInputBytes, bytesForWindow(window)) });
  }
}

function createModel(
  role: Role,
  settings: RoleSettings,
  { provider, bind, detectDrops }: Server,
  base: Base,
  outages: Outages,
): Model {
  const { secrets } = base.config;
  const { model: name, thinking, maxInputBytes, maxOutputTokens, prices, guided, images } = settings;
  const [, model] = splitModelName(name);
  const mayDrop = detectDrops && !provider.refusesOverflow;
  let toldWindow: number | undefined;

  const price = async (usage: Usage) => (prices ? configuredCost(usage, prices) : provider.listPrice?.(model, usage));

  /** The server's own figure wins over the config's, and that over the published one. */
  async function billed(reply: ModelReply, bytes: number) {
    const usage = usageOf(reply, bytes);
    if (usage.costUsd !== undefined) return usage;
    const costUsd = await price(usage);
    return costUsd === undefined ? usage : { ...usage, costUsd };
  }

  function dropped(counted: number, bytes: number, window = counted): CodedError {
    fitWindow(base, name, window);
    const what = `The server counted only ${counted} tokens in a request of ${bytes} bytes, so it has dropped a part`;
    const remedy = `Raise its window (for Ollama, OLLAMA_CONTEXT_LENGTH), or set roles.${role}.maxInputBytes to ${bytesForWindow(window)}`;
    return codedError("context_exceeded", `${what}, and its reply was not used. ${remedy}.`);
  }

  const complete: Model["complete"] = async ({ system, messages: given, tools, output }, options) => {
    const { messages, excess } = given.some(hasImages)
      ? fitImages(given, images ?? (await provider.takesImages?.(model)) ?? false)
      : { messages: given, excess: 0 };
    const request = { model, system, messages, tools, output, thinking, maxOutputTokens };
    let bytes = 0;
    const check = (size: number) => {
      bytes = size - excess;
      if (options.fits?.(bytes) !== false && bytes <= maxInputBytes) return;
      const sizes = `It takes ${bytes} bytes with all cut that may be, and roles.${role}.maxInputBytes is ${maxInputBytes}`;
      throw codedError("input_too_large", `${sizes}, so it was not sent.`);
    };
    const reply = await provider.complete(request, bind(check, options)).catch((thrown) => {
      throw blameImages(thrown, messages);
    });
    const { text, finish, echo, servedBy, usage, window } = reply;
    toldWindow = window;
    if (window) fitWindow(base, name, window);
    if (mayDrop && !options.mayBeDropped && wasDropped({ request, bytes, counted: options.counted }, reply)) {
      throw dropped(usage?.inputTokens ?? 0, bytes, window);
    }
    if (reply.calls.length > limits.callsPerReply) {
      const count = `${reply.calls.length} tool calls, past the limit of ${limits.callsPerReply}`;
      throw codedError("reply_malformed", `The reply has ${count}. None of them ran.`);
    }
    // A call in a reply that was cut off may be half of one.
    const calls = (finish === "stop" ? reply.calls : []).map(({ id, name, arguments: input }) => ({
      id,
      name,
      arguments: secrets.mask(input),
    }));
    return { text: secrets.mask(text), calls, finish, echo, servedBy, usage: await billed(reply, bytes) };
  };

  /** A server may quote the key that it refuses. */
  function masked(thrown: unknown): never {
    const { code, message, ...details } = failureOf(thrown);
    throw codedError(code as CodedError["code"], secrets.mask(message), details);
  }

  return {
    name,
    guided,
    images,
    maintainAt: base.config.settings.dispatcher.maintainAt,
    get window() {
      return toldWindow;
    },
    get maxInputBytes() {
      return base.helpers.roles[role]?.maxInputBytes ?? maxInputBytes;
    },
    price,
    reportsCost: provider.reportsCost,
    complete: (request, options) => outages.call(name, options, () => complete(request, options).catch(masked)),
  };
}
