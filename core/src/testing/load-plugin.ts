import { pino } from "pino";
import { codedError } from "../contract/errors.js";
import type { HttpClient } from "../contract/http.js";
import type { Host, Plugin } from "../contract/plugin.js";
import { systemClock } from "../host/clock.js";
import { createHttpClient } from "../host/http-client.js";
import { configSchemaOf, type Registered, setUp, type Taps } from "../host/set-up.js";
import { coreVersion } from "../host/version.js";

export interface LoadOptions extends Partial<Pick<Host, "home" | "roles" | "log" | "clock">> {
  /** The plugin's section of the config. */
  readonly config?: unknown;
}

/** Sets one plugin up as the host would, with the real HTTP client, and gives back what it registered. */
export async function loadPlugin(
  plugin: Plugin,
  { config = {}, ...given }: LoadOptions = {},
): Promise<Registered & { taps: Taps; http: HttpClient; close(): Promise<void> }> {
  const http = createHttpClient({});
  const log = pino({ level: "silent" });
  const helpers = { coreVersion, home: process.cwd(), roles: {}, log, http, clock: systemClock, error: codedError };
  const { registered, taps } = await setUp(plugin, { ...helpers, ...given }, configSchemaOf(plugin)?.parse(config));
  return { ...registered, taps, http, close: http.close };
}
