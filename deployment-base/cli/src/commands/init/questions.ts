import { autocomplete, intro, log, outro, select, text } from "@clack/prompts";
import type { ListedModel } from "@docket-agent/core";
import { failureOf } from "@docket-agent/core/errors";
import type { Context } from "../../context.js";
import { count, harmless, oneLine } from "../../render/text.js";
import { answer } from "../answer.js";
import type { Choice, ModelDetails } from "./config-text.js";
import { detailsOf, listModels } from "./server.js";
import { rolesFor, suggestReviewer, suggestTiers, usableModels } from "./suggest.js";
import { isHttpUrl, localServer, usualLocalServers, type Vendor, vendorAt, vendors } from "./vendors.js";

const output = process.stderr;

/** A bare Enter takes the suggestion, which then stays on the screen as the answer. */
const asking = (message: string, suggestion = "") => ({
  message,
  placeholder: suggestion,
  defaultValue: suggestion,
  output,
});

/** Chooses among the server's models, or takes any name if the server gave none. */
async function askModel(message: string, suggestion: string | undefined, usable: readonly string[]): Promise<string> {
  if (usable.length === 1) return usable[0] as string;
  if (usable.length > 1) {
    const options = [...new Set([suggestion ?? [], usable].flat())].map((value) => ({ value, label: oneLine(value) }));
    const validate = (value: unknown) => (value ? undefined : "The server lists no such model.");
    return answer<string>(autocomplete({ message, options, maxItems: 8, validate, output }));
  }
  const validate = (value = "") => (value.trim() || suggestion ? undefined : "Name a model that the server has.");
  const given = await answer<string>(text({ ...asking(message, suggestion), validate }));
  return given.trim() || (suggestion ?? "");
}

async function askModels(vendor: Vendor, usable: readonly string[]): Promise<Choice["models"]> {
  const suggested = suggestTiers(vendor, usable);
  const medium = await askModel("Model for ordinary work and planning (medium)", suggested[1], usable);
  const simple = await askModel("Model for routine steps (simple)", suggested[0] ?? medium, usable);
  const high = await askModel("Model for the hardest steps (high)", suggested[2] ?? medium, usable);
  const other = suggestReviewer([simple, medium, high], usable);
  return rolesFor([simple, medium, high], await askModel("Model that judges the work (reviewer)", other, usable));
}

/** Lists first what is ready to use: the servers that answer on this machine, and the vendors whose key is set. */
async function askVendor(context: Context): Promise<Vendor> {
  const running = await Promise.all(
    usualLocalServers(context.env).map((value) =>
      listModels(context, value).then(
        (listed) => [
          { value, label: `The server at ${value.baseUrl} (${count(usableModels(listed).length, "model")})` },
        ],
        () => [],
      ),
    ),
  );
  const hasKey = ({ keyVariable = "" }: Vendor) => Boolean(context.env[keyVariable]);
  const options = [
    ...running.flat(),
    ...vendors.filter(hasKey).map((value) => ({ value, label: `${value.label} (${value.keyVariable} is set)` })),
    ...[localServer, ...vendors.filter((vendor) => !hasKey(vendor))].map((value) => ({ value, label: value.label })),
  ];
  const vendor = await answer<Vendor>(select({ message: "Where do your models run?", options, output }));
  if (vendor !== localServer) return vendor;
  const validate = (value = "") => (!value || isHttpUrl(value.trim()) ? undefined : "Begin with http:// or https://");
  const url = await answer<string>(text({ ...asking("Its address", vendor.baseUrl), validate }));
  return vendorAt(url.trim() || vendor.baseUrl);
}

async function listOrSayWhyNot(context: Context, vendor: Vendor): Promise<readonly ListedModel[]> {
  const none = (why: string) => {
    log.warn(harmless(`${why} Type the models' names instead.`), { output });
    return [];
  };
  const { keyVariable } = vendor;
  if (keyVariable && !context.env[keyVariable]) return none(`${keyVariable} is not set, so no models can be listed.`);
  try {
    const listed = await listModels(context, vendor);
    return usableModels(listed).length > 0 ? listed : none("The server has no model to chat with yet.");
  } catch (thrown) {
    return none(`The server did not list its models. ${failureOf(thrown).message}`);
  }
}

/** Asks for each context window that a self-hosted server did not report. */
async function askWindows(details: ModelDetails): Promise<ModelDetails> {
  const windows = new Map(details.windows);
  const tokensIn = (typed = "") => Number(typed.replace(/[\s,_]/g, ""));
  const validate = (typed = "") =>
    !typed.trim() || (Number.isInteger(tokensIn(typed)) && tokensIn(typed) >= 2048)
      ? undefined
      : "Give a whole number of tokens from 2048, such as 32768.";
  for (const [model] of [...windows].filter(([, window]) => !window)) {
    const message = `The context window of ${oneLine(model)}, in tokens (Enter if you do not know)`;
    windows.set(model, tokensIn(await answer<string>(text({ message, validate, output }))) || undefined);
  }
  return { ...details, windows };
}

/** Asks only for what the flags left open, and the server cannot tell. */
export async function askChoice(
  context: Context,
  known: Vendor | undefined,
  model: string | undefined,
): Promise<{ choice: Choice; details: ModelDetails }> {
  intro("Set up Docket. Enter takes the suggestion that is shown.", { output });
  const vendor = known ?? (await askVendor(context));
  const listed = await listOrSayWhyNot(context, vendor);
  const models = model ? rolesFor([model, model, model]) : await askModels(vendor, usableModels(listed));
  const choice = { vendor, models };
  const isSelfHosted = vendor.name === localServer.name;
  if (isSelfHosted) log.step("Asking for each model's window. The server may load them first.", { output });
  const reported = await detailsOf(context, choice, listed, "load");
  const details = isSelfHosted ? await askWindows(reported) : reported;
  outro("You can change all of this in docket.yaml.", { output });
  return { choice, details };
}

/** Gives the name of one of the installed agents, or nothing for a model server. */
export async function askAgent(installed: readonly { name: string; title: string }[]): Promise<string | undefined> {
  const agents = installed.map(({ name, title }) => ({ value: name, label: title, hint: "with your own login" }));
  const options = [{ value: "", label: "Models, on a local server or with an API key" }, ...agents];
  return (await answer<string>(select({ message: "Who does the work?", options, output }))) || undefined;
}
