import { type CodedError, codedError, failureOf } from "../contract/errors.js";
import type { HttpClient } from "../contract/http.js";
import { type Provider, roles, type Usage } from "../contract/model.js";
import { limits } from "../contract/submission.js";
import type { Model, Models } from "../worker/model.js";
import type { Config } from "./config.js";
import { providerKeys, type RoleSettings } from "./config-schema.js";
import type { Plugins } from "./plugins.js";
import { type BindTransport, transportsFor } from "./transport.js";
import { faultAt, suggest, validate } from "./validate.js";

/** Resolves each configured role to exactly its model. */
export async function createModels(
  { settings, source, secrets }: Config,
  plugins: Plugins,
  http: HttpClient,
): Promise<Models> {
  const providers = new Map<string, { provider: Provider; bind: BindTransport }>();
  for (const [name, entry] of Object.entries(settings.providers)) {
    const at = ["providers", name];
    const type = await plugins.configured("providers", entry.type, [...at, "type"]);
    const own = Object.fromEntries(Object.entries(entry).filter(([key]) => !Object.hasOwn(providerKeys, key)));
    const options = validate(type.options, own, source, { at, otherKeys: Object.keys(providerKeys) });
    providers.set(name, { provider: await type.create(options), bind: transportsFor(entry, http) });
  }

  const models = roles.flatMap((role) => {
    const chosen = settings.roles[role];
    if (!chosen) return [];
    const { model: name, thinking, maxInputBytes, maxOutputTokens, prices } = chosen;
    const [providerName = "", ...rest] = name.split("/");
    const found = providers.get(providerName);
    if (!found) {
      const message = `there is no provider "${providerName}". ${suggest(providerName, [...providers.keys()])}`;
      throw codedError("config_invalid", faultAt(source, ["roles", role], message));
    }
    const model = rest.join("/");
    const limit = { role, maxInputBytes };
    const complete: Model["complete"] = async ({ system, messages, tools, output }, options) => {
      try {
        const request = { model, system, messages, tools, output, thinking, maxOutputTokens };
        const reply = await found.provider.complete(request, found.bind(limit, options));
        const { text, finish, echo, servedBy, usage } = reply;
        if (reply.calls.length > limits.callsPerReply) {
          const count = `${reply.calls.length} tool calls, past the limit of ${limits.callsPerReply}`;
          throw codedError("reply_malformed", `The reply has ${count}. None of them ran.`);
        }
        const calls = reply.calls.map(({ id, name, arguments: input }) => ({
          id,
          name,
          arguments: secrets.mask(input),
        }));
        return { text: secrets.mask(text), calls, finish, echo, servedBy, usage: priced(usage, prices) };
      } catch (thrown) {
        // A server may quote the key that it refuses.
        const { code, message, ...details } = failureOf(thrown);
        throw codedError(code as CodedError["code"], secrets.mask(message), details);
      }
    };
    return [[role, { name, maxInputBytes, complete }]];
  });
  return Object.fromEntries(models);
}

/** The server's own figure wins over the configured prices. */
function priced(usage: Usage | undefined, prices: RoleSettings["prices"]): Usage | undefined {
  if (!usage || !prices || usage.costUsd !== undefined) return usage;
  const { inputTokens, outputTokens, cachedTokens = 0 } = usage;
  const input = (inputTokens - cachedTokens) * prices.input + cachedTokens * (prices.cachedInput ?? prices.input);
  const costUsd = (input + outputTokens * prices.output) / 1e6;
  return { ...usage, costUsd };
}
