import { pino } from "pino";
import { codedError } from "../../contract/errors.js";
import { configFields as fields } from "../../contract/fields.js";
import type { HttpClient, HttpRequest, HttpResponse } from "../../contract/http.js";
import type { Host, Plugin } from "../../contract/plugin.js";
import { spawnInGroup as spawn } from "../../gates/process.js";
import { isEnvFile } from "../../gates/secrets/formats.js";
import { Secrets } from "../../gates/secrets/secrets.js";
import { systemClock } from "../../host/clock.js";
import { configSchemaOf, type Registered, setUp, type Taps } from "../../host/plugins/set-up.js";
import { coreVersion } from "../../host/version.js";
import { httpClient } from "../http/send-with-fetch.js";

export interface LoadOptions extends Partial<Pick<Host, "home" | "roles" | "log" | "clock">> {
  /** The plugin's section of the config. */
  readonly config?: unknown;
  /** Values that the host would know as secrets from its config, by name. */
  readonly secrets?: Readonly<Record<string, string>>;
  /** Takes each request to `host.http`, and may pass it on to `send`. */
  intercept?(request: HttpRequest, send: HttpClient["send"]): Promise<HttpResponse>;
}

/** Sets one plugin up as the host would, with an HTTP client that really sends, and gives back what it registered. */
export async function loadPlugin(
  plugin: Plugin,
  { config = {}, secrets = {}, intercept, ...given }: LoadOptions = {},
): Promise<Registered & { taps: Taps; http: HttpClient; close(): Promise<void> }> {
  const known = new Secrets({});
  for (const [name, value] of Object.entries(secrets)) known.add(name, value);
  const client = httpClient((text) => known.mask(text));
  const http: HttpClient = intercept ? { ...client, send: (request) => intercept(request, client.send) } : client;
  const log = pino({ level: "silent" });
  const helpers = {
    coreVersion,
    home: process.cwd(),
    roles: {},
    log,
    http,
    clock: systemClock,
    fields,
    keepSecret: known.add.bind(known),
    isEnvFile,
    spawn,
    error: codedError,
  };
  const { registered, taps } = await setUp(plugin, { ...helpers, ...given }, configSchemaOf(plugin)?.parse(config));
  return { ...registered, taps, http, close: async () => {} };
}
