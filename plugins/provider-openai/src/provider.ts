import type { Host, Provider } from "@docket-agent/core";
import { fetchModels, listPrice, listWindow } from "@docket-agent/provider-kit";
import { chatCompletions } from "./chat.js";
import { localLimits } from "./local-servers.js";
import { type Options, serverOf, settingsOf } from "./options.js";
import { responses } from "./responses.js";

export function createProvider(host: Host, options: Options): Provider {
  const server = serverOf(options);
  const { dialect, headers } = server;
  const vendor = dialect === "generic" ? undefined : dialect === "gemini" ? "google" : dialect;
  const seller = { url: server.at(""), vendor };
  const byModel = new Map<string, Provider["complete"]>();

  return {
    complete(request, send) {
      let complete = byModel.get(request.model);
      if (!complete) {
        const settings = settingsOf(options, request.model);
        complete = (settings.api === "responses" ? responses : chatCompletions)(host, settings);
        byModel.set(request.model, complete);
      }
      return complete(request, send);
    },
    listPrice: (model, usage) => listPrice(seller, model, usage),
    listModels: () => fetchModels(host, { url: server.at("models"), headers }),
    async limitsOf(model, mayLoad) {
      const local = vendor ? undefined : await localLimits(host, server, model, mayLoad);
      return local ?? { window: await listWindow(seller, model) };
    },
  };
}
