import { type Script, startScriptedModel } from "@docket-agent/core/testing";
import { type Home, type HomeOptions, withHome } from "./home.js";

export const passes = '{"verdict":"completed","reason":"Scripted."}';
export const reports = "Done.\nSTEP-STATUS: complete";

/** A home whose models play a script in this process. */
export async function withScriptedHome<Value>(
  script: Script,
  options: HomeOptions,
  use: (home: Home) => Promise<Value>,
): Promise<Value> {
  const model = await startScriptedModel(script);
  return withHome({ ...options, url: model.url }, use).finally(model.close);
}
