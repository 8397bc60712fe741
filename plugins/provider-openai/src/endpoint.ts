import type { ConfigFields } from "@docket-agent/core";
import * as z from "zod";
import { vendorAt } from "./dialects.js";

const route = "/chat/completions";
const loopback = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/;

/** Reads a `baseUrl` as people type it, and gives the address of the Chat Completions route. */
export const endpoint = (fields: ConfigFields) =>
  z
    .string()
    .trim()
    .overwrite((typed) => (typed.includes("://") ? typed : withScheme(typed)))
    .pipe(fields.url)
    .transform((full) => {
      const url = new URL(full);
      return url.origin + routePath(url) + url.search;
    });

/** Only where the scheme is certain: a wrong guess of http would send the key in the clear. */
function withScheme(typed: string): string {
  const hostname = URL.canParse(`http://${typed}`) ? new URL(`http://${typed}`).hostname : "";
  if (loopback.test(hostname)) return `http://${typed}`;
  return vendorAt(hostname) ? `https://${typed}` : "";
}

function routePath({ hostname, pathname }: URL): string {
  const path = pathname.replace(/\/+/g, "/").replace(/\/$/, "");
  if (path.endsWith(route)) return path;
  const basePath = vendorAt(hostname)?.basePath ?? "/v1";
  return (`${basePath}/`.startsWith(`${path}/`) ? basePath : path) + route;
}
