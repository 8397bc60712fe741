import { spawn } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { vi } from "vitest";

const program = process.env.SYNAPSE ?? "synapse_homeserver";
const unlimited = { per_second: 1000, burst_count: 1000 };

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A real Synapse on loopback, in a temporary folder. It federates with nobody, and asks no key server. */
export async function startSynapse() {
  const folder = mkdtempSync(join(tmpdir(), "synapse-"));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const config = {
    server_name: "docket.test",
    listeners: [{ port, type: "http", bind_addresses: ["127.0.0.1"], resources: [{ names: ["client"] }] }],
    database: { name: "sqlite3", args: { database: join(folder, "db") } },
    media_store_path: join(folder, "media"),
    signing_key: `ed25519 a ${randomBytes(32).toString("base64").replace("=", "")}`,
    macaroon_secret_key: randomUUID(),
    federation_domain_whitelist: [],
    trusted_key_servers: [],
    report_stats: false,
    enable_registration: true,
    enable_registration_without_verification: true,
    bcrypt_rounds: 4,
    // Low enough that a long answer meets it.
    rc_message: { per_second: 0.5, burst_count: 4 },
    rc_registration: unlimited,
    rc_room_creation: unlimited,
    rc_joins: { local: unlimited },
    rc_joins_per_room: unlimited,
    rc_invites: { per_room: unlimited, per_user: unlimited, per_issuer: unlimited },
  };
  writeFileSync(join(folder, "homeserver.yaml"), JSON.stringify(config));

  let log = "";
  let end = async () => {};
  async function start() {
    const child = spawn(program, ["-c", "homeserver.yaml"], { cwd: folder, env: { PATH: process.env.PATH } });
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (log += text));
    const closed = once(child, "close").catch(() => {
      throw new Error(`${program} cannot be run. Install matrix-synapse from PyPI, or set SYNAPSE to its path.`);
    });
    end = async () => void (child.kill("SIGKILL") && (await closed));
    const isUp = vi.waitFor(() => fetch(`${url}/_matrix/client/versions`), { timeout: 180_000, interval: 200 });
    await Promise.race([isUp, closed.then(() => Promise.reject(new Error(`Synapse ended: ${log.slice(-2000)}`)))]);
  }

  async function request(token, method, path, body = undefined) {
    const headers = token ? { authorization: `Bearer ${token}` } : {};
    const response = await fetch(`${url}/_matrix/client/v3/${path}`, { method, headers, body: JSON.stringify(body) });
    const json = await response.json();
    if (response.ok) return json;
    if (response.status !== 429) throw new Error(`${path}: ${JSON.stringify(json)}`);
    await setTimeout(json.retry_after_ms);
    return request(token, method, path, body);
  }

  let users = 0;
  async function register(name) {
    const account = { username: `${name}${++users}`, password: randomUUID(), auth: { type: "m.login.dummy" } };
    const { user_id: id, access_token: token } = await request(undefined, "POST", "register", account);
    const ask = (method, path, body = undefined) => request(token, method, path, body);
    const send = async (room, content, type = "m.room.message") =>
      (await ask("PUT", `rooms/${room}/send/${type}/${randomUUID()}`, content)).event_id;
    return { id, token, ask, send, say: (room, body, more = {}) => send(room, { msgtype: "m.text", body, ...more }) };
  }

  await start();
  return {
    url,
    register,
    start,
    kill: () => end(),
    log: () => log,
    async remove() {
      await end();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
