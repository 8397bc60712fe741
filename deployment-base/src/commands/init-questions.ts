import { intro, isCancel, outro, select, text } from "@clack/prompts";
import { codedError } from "@docket-agent/core/errors";
import type { Choice } from "./init-config.js";
import { isHttpUrl, localServer, type Vendor, vendorAt, vendors } from "./vendors.js";

const output = process.stderr;

async function answer<T>(asked: Promise<T | symbol>): Promise<T> {
  const given = await asked;
  if (isCancel(given)) throw codedError("usage", "Stopped. Nothing was written.");
  return given as T;
}

/** A bare Enter takes the suggestion, which then stays on the screen as the answer. */
const asking = (message: string, suggestion = "") => ({
  message,
  placeholder: suggestion,
  defaultValue: suggestion,
  output,
});

async function askModel(message: string, suggestion: string | undefined): Promise<string> {
  const validate = (value = "") => (value.trim() || suggestion ? undefined : "Name a model that the server has.");
  const given = await answer<string>(text({ ...asking(message, suggestion), validate }));
  return given.trim() || (suggestion ?? "");
}

async function askVendor(env: NodeJS.ProcessEnv): Promise<Vendor> {
  const hasKey = ({ keyVariable }: Vendor) => Boolean(keyVariable && env[keyVariable]);
  const offered = [...vendors.filter(hasKey), localServer, ...vendors.filter((vendor) => !hasKey(vendor))];
  const options = offered.map((value) => ({
    value,
    label: hasKey(value) ? `${value.label} (${value.keyVariable} is set)` : value.label,
  }));
  const vendor = await answer<Vendor>(select({ message: "Where do your models run?", options, output }));
  if (vendor !== localServer) return vendor;
  const validate = (value = "") => (!value || isHttpUrl(value.trim()) ? undefined : "Begin with http:// or https://");
  const url = await answer<string>(text({ ...asking("Its address", vendor.baseUrl), validate }));
  return vendorAt(url.trim() || vendor.baseUrl);
}

/** Asks only for what the flags left open. */
export async function askChoice(
  env: NodeJS.ProcessEnv,
  known: Vendor | undefined,
  model: string | undefined,
): Promise<Choice> {
  intro("Set up Docket. Enter takes the suggestion that is shown.", { output });
  const vendor = known ?? (await askVendor(env));
  const models: Choice["models"] = model ? [model, model, model] : await askModels(vendor);
  outro("You can change all of this in docket.yaml.", { output });
  return { vendor, models };
}

async function askModels(vendor: Vendor): Promise<Choice["models"]> {
  const medium = await askModel("Model for ordinary work, planning and review (medium)", vendor.models?.[1]);
  const simple = await askModel("Model for routine steps (simple)", vendor.models?.[0] ?? medium);
  const high = await askModel("Model for the hardest steps (high)", vendor.models?.[2] ?? medium);
  return [simple, medium, high];
}
