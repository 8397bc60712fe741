import type { ConfigFields } from "@docket-agent/core";
import * as z from "zod";
import { vendorAt } from "./dialects.js";

const route = /\/(chat\/completions|responses)$/;
const loopback = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/;

export interface Endpoint {
  readonly hostname: string;
  /** The route that the address ended in, if it named one. */
  readonly named: string | undefined;
  /** The address of a route, such as `models`. */
  at(route: string): string;
}

/** Reads a `baseUrl` as people type it. */
export const endpoint = (fields: ConfigFields) =>
  z
    .string()
    .trim()
    .overwrite((typed) => (typed.includes("://") ? typed : withScheme(typed)))
    .pipe(fields.url)
    .transform((full) => endpointAt(new URL(full)));

/** Only where the scheme is certain: a wrong guess of http would send the key in the clear. */
function withScheme(typed: string): string {
  const hostname = URL.canParse(`http://${typed}`) ? new URL(`http://${typed}`).hostname : "";
  if (loopback.test(hostname)) return `http://${typed}`;
  return vendorAt(hostname) ? `https://${typed}` : "";
}

function endpointAt({ origin, hostname, pathname, search }: URL): Endpoint {
  const path = pathname.replace(/\/+/g, "/").replace(/\/$/, "");
  const named = route.exec(path)?.[1];
  const usual = vendorAt(hostname)?.basePath ?? "/v1";
  const base = named ? path.replace(route, "") : `${usual}/`.startsWith(`${path}/`) ? usual : path;
  return { hostname, named, at: (name) => `${origin}${base}/${name}${search}` };
}
