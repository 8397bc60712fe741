import { hash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { challenge } from "./refusal.js";

/** The dashboard's bundle, which holds its libraries. */
const scripts = new URL("web/", import.meta.url);
const styles = new URL("../static/", import.meta.url);

const icon = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="4" fill="#2f5bd3"/><path d="m4 8.500 2.700 2.700L12 5.500" fill="none" stroke="#fff" stroke-width="2"/></svg>',
)}`;

const cspHash = (inline: string) => `'sha256-${hash("sha256", inline, "base64")}'`;

function page(head: string, body: string, sources: string, init: { status?: number; headers?: object } = {}): Response {
  const policy = `default-src 'none'; ${sources}; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'`;
  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Docket</title>
<link rel="icon" href="${icon}">
${head}
<body>${body}<noscript>The dashboard needs JavaScript.</noscript></body>
</html>`;
  const headers = { ...init.headers, "content-type": "text/html; charset=utf-8", "content-security-policy": policy };
  return new Response(html, { ...init, headers });
}

export function dashboardPage(): Response {
  const sheets = ["base", "dashboard", "task", "diff"].map(
    (name) => `<link rel="stylesheet" href="assets/${name}.css">`,
  );
  const head = `${sheets.join("\n")}\n<script type="module" src="assets/main.mjs"></script>`;
  return page(head, '<div id="app"></div>', "script-src 'self'; style-src 'self'");
}

/** The body of the 401 that a browser gets. It can load no file, so it carries its style and script. */
export async function signInPage(): Promise<Response> {
  const [style, script] = await Promise.all([
    readFile(new URL("base.css", styles), "utf8"),
    readFile(new URL("sign-in.mjs", scripts), "utf8"),
  ]);
  const body = `<main class="sign-in card" hidden>
<h1>Sign in to Docket</h1>
<p>Run <code>docket dashboard</code> where Docket is serving, and open the link that it prints. Or give the token.</p>
<form>
<label>Token <input name="token" type="password" autocomplete="current-password" required></label>
<p class="hint">It is <code>plugins.gateway-http.token</code> in the config, or else in
<code>secrets/gateway-token</code> in Docket’s home.</p>
<p class="error" role="alert"></p>
<button class="primary">Sign in</button>
</form>
</main>`;
  const head = `<style>${style}</style>\n<script type="module">${script}</script>`;
  const sources = `script-src ${cspHash(script)}; style-src ${cspHash(style)}`;
  return page(head, body, sources, { status: 401, headers: challenge });
}

/** A name is looked up among the files that exist, and is never itself a path. */
export async function asset(name: string): Promise<Response | undefined> {
  const isStyle = name.endsWith(".css");
  const folder = isStyle ? styles : scripts;
  if (!/\.(css|mjs)$/.test(name) || !(await readdir(folder)).includes(name)) return undefined;
  // A part's name holds the hash of its content.
  const cache = /-[\w-]{8}\.mjs$/.test(name) ? "private, max-age=31536000, immutable" : "no-store";
  const headers = { "content-type": `text/${isStyle ? "css" : "javascript"}; charset=utf-8`, "cache-control": cache };
  return new Response(await readFile(new URL(name, folder), "utf8"), { headers });
}
