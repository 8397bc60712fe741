import type { CodedError, Host, Provider } from "@docket-agent/core";
import { fetchModels, listPrice, listWindow } from "@docket-agent/kit/provider";
import { chatCompletions } from "./chat/chat.js";
import { localLimits } from "./local-servers.js";
import { isOpenAiItself, type Options, serverOf, settingsOf } from "./options.js";
import { responses } from "./responses.js";
import { takesImages } from "./takes-images.js";

export function createProvider(host: Host, options: Options): Provider {
  const server = serverOf(options);
  const { dialect, headers } = server;
  const vendor = dialect === "generic" ? undefined : dialect === "gemini" ? "google" : dialect;
  const seller = { url: server.at(""), vendor };
  const byModel = new Map<string, Provider["complete"]>();

  function completer(model: string, api = options.api): Provider["complete"] {
    const settings = settingsOf({ ...options, api }, model);
    if (settings.api === "chat") return chatCompletions(host, settings);
    const complete = responses(host, settings);
    if (api || server.named || isOpenAiItself(server)) return complete;
    // A proxy in front of OpenAI may pass on only Chat Completions.
    return (request, send) =>
      complete(request, send).catch((error: CodedError) => {
        if (error.status !== 404 && error.status !== 405) throw error;
        const chat = completer(model, "chat");
        return chat(request, send).then((reply) => {
          byModel.set(model, chat);
          return reply;
        });
      });
  }

  return {
    complete(request, send) {
      const complete = byModel.get(request.model) ?? completer(request.model);
      byModel.set(request.model, complete);
      return complete(request, send);
    },
    refusesOverflow: vendor !== undefined,
    reportsCost: dialect === "openrouter",
    listPrice: (model, usage) => listPrice(seller, model, usage),
    takesImages: takesImages(host, server),
    listModels: () => fetchModels(host, { url: server.at("models"), headers }),
    async limitsOf(model, mayLoad) {
      const local = vendor ? undefined : await localLimits(host, server, model, mayLoad);
      return local ?? { window: await listWindow(seller, model) };
    },
  };
}
