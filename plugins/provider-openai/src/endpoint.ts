import * as z from "zod";
import { vendorAt } from "./dialects.js";

const route = "/chat/completions";
const loopback = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/;

/** Reads a `baseUrl` as people type it, and gives the address of the Chat Completions route. */
export const endpoint = z
  .string()
  .trim()
  .transform((typed, context) => {
    const refuse = (message: string) => {
      context.addIssue({ code: "custom", message });
      return z.NEVER;
    };
    const full = typed.includes("://") ? typed : withScheme(typed);
    if (!/^https?:/i.test(full) || !URL.canParse(full)) {
      return refuse("must be a URL that starts with http:// or https://, such as http://127.0.0.1:11434/v1");
    }
    const url = new URL(full);
    if (url.username || url.password) return refuse("must not hold a user or password; use apiKey or headers");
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
