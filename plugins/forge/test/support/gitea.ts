import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { write } from "@docket-agent/test-kit/home";
import { vi } from "vitest";

const program = process.env.GITEA ?? "gitea";

async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

/** A real Gitea or Forgejo in a temporary folder, with the users ann, eve and bot, behind a proxy that a test can watch. */
export async function startGitea() {
  if (spawnSync(program, ["--version"]).status !== 0) {
    throw new Error("This needs gitea on the PATH, or its path or Forgejo's in GITEA. conda-forge has it.");
  }
  const folder = mkdtempSync(join(tmpdir(), "docket-gitea-"));
  const probe = createServer();
  const port = await listening(probe);
  await once(probe.close(), "close");

  const watch = { before: async (_line) => {}, after: async (_line) => {} };
  const proxy = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const line = `${method} ${url}`;
    response.on("error", () => {});
    if (await watch.before(line)) return response.destroy();
    const onward = forward({ host: "127.0.0.1", port, method, path: url, headers }, async (reply) => {
      const body = Buffer.concat(await reply.toArray().catch(() => []));
      if (reply.statusCode < 300 && (await watch.after(line))) response.destroy();
      else response.writeHead(reply.statusCode, reply.headers).end(body);
    });
    return request.pipe(onward.on("error", () => response.destroy()));
  });
  const origin = `http://127.0.0.1:${await listening(proxy)}`;

  const settings = `RUN_USER = ${userInfo().username}
    I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
    [server]
    HTTP_ADDR = 127.0.0.1
    HTTP_PORT = ${port}
    ROOT_URL = ${origin}/
    LOCAL_ROOT_URL = http://127.0.0.1:${port}/
    DISABLE_SSH = true
    OFFLINE_MODE = true
    [api]
    MAX_RESPONSE_ITEMS = 2
    [database]
    DB_TYPE = sqlite3
    SQLITE_TIMEOUT = 20000
    [security]
    INSTALL_LOCK = true
    [cron.update_checker]
    ENABLED = false`;
  write(join(folder, "custom/conf/app.ini"), settings.replace(/^ +/gm, ""));
  const env = { PATH: process.env.PATH, HOME: folder, GITEA_WORK_DIR: folder, USER: userInfo().username };
  const run = (line) => execFileSync(program, line.split(" "), { env, encoding: "utf8" });
  run("migrate");
  const tokens = {};
  for (const name of ["ann", "eve", "bot"]) {
    run(
      `admin user create --username ${name} --random-password --email ${name}@example.com --must-change-password=false`,
    );
    const scopes = name === "bot" ? "write:repository,write:issue,read:user" : "all";
    [tokens[name]] = /[0-9a-f]{40}/.exec(run(`admin user generate-access-token -u ${name} --scopes ${scopes} --raw`));
  }
  const child = spawn(program, ["web"], { env, stdio: "ignore" });

  const direct = `http://127.0.0.1:${port}`;
  async function api(user, request, body) {
    const [method, path] = request.split(" ");
    const headers = { authorization: `token ${tokens[user]}`, "content-type": "application/json" };
    const response = await fetch(`${direct}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${request}: ${response.status} ${text}`);
    return text ? JSON.parse(text) : undefined;
  }
  await vi.waitFor(() => api("ann", "GET /user"), { timeout: 50_000, interval: 200 });

  return {
    origin,
    tokens,
    watch,
    api,
    cloneUrl: (name) => `http://ann:${tokens.ann}@127.0.0.1:${port}/ann/${name}.git`,
    async stop() {
      proxy.close().closeAllConnections();
      child.kill("SIGKILL");
      await once(child, "close");
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
