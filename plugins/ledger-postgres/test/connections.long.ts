import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, existsSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { loadPlugin } from "@docket-agent/core/testing";
import { eventually, temporaryFolder } from "@docket-agent/test-kit/home";
import { oneServer, serverTest as test } from "@docket-agent/test-kit/postgres";
import { expect, onTestFinished } from "vitest";
import plugin from "../dist/index.js";
import { startScratchServer } from "../dist/scratch-server.js";

const server = oneServer();
const [driver] = (await loadPlugin(plugin)).ledgerStores;
const pgbouncer = ["/usr/sbin", ...process.env.PATH.split(":")].map((each) => join(each, "pgbouncer")).find(existsSync);
const events = [{ half: "book", json: "1" }];
const first = { stream: "task/a", expected: 0, events, state: { summary: "{}", wakeAt: null, finished: true } };
let ports = 6000;

/** The address of a PgBouncer in front of the server, on a socket in the server's folder. */
async function pooled(context, settings) {
  if (!pgbouncer && !process.env.CI) context.skip("needs pgbouncer");
  const { folder } = await server();
  const [port, { uid, gid }] = [++ports, statSync(folder)];
  const config = join(folder, `${port}.ini`);
  const own = ["auth_type = any", `unix_socket_dir = ${folder}`, `listen_port = ${port}`, ...settings];
  writeFileSync(config, ["[databases]", `postgres = host=${folder} user=docket`, "[pgbouncer]", ...own, ""].join("\n"));
  const child = spawn(pgbouncer, [config], { uid, gid, stdio: "ignore" });
  onTestFinished(async () => void (child.kill("SIGKILL") && (await once(child, "exit"))));
  await eventually(() => expect(existsSync(join(folder, `.s.PGSQL.${port}`))).toBe(true));
  return `postgres://docket@localhost:${port}/postgres?host=${folder}`;
}

test("through PgBouncer in session mode, nodes commit, hear of each other and remove", async (context) => {
  const options = driver.options.parse({ url: await pooled(context, ["pool_mode = session"]) });
  await driver.create(options);
  const [one, other] = [await driver.open(options, "write"), await driver.open(options, "write")];
  const heard = [];
  await other.sharing.watch(({ stream }) => heard.push(stream));
  expect(await one.append(first)).toBe("committed");
  await eventually(() => expect(heard).toEqual(["task/a"]));
  expect(await other.rewrite([{ head: (await other.read("task/a")).head }])).toBe("committed");
  await Promise.all([one.close(), other.close()]);
  expect(await driver.verify(options)).toMatchObject({ faults: [], streams: 0 });
});

test.for([0, 1])("PgBouncer in transaction mode is refused at the start (round robin: %i)", async (turns, context) => {
  const url = await pooled(context, ["pool_mode = transaction", `server_round_robin = ${turns}`]);
  const options = driver.options.parse({ url, schema: `shared_${turns}` });
  const refusal = { code: "config_invalid", message: expect.stringContaining("Set its pool_mode to session") };
  await expect(driver.create(options)).rejects.toMatchObject(refusal);
  await driver.create({ ...options, url: (await server()).url });
  for (let tries = 0; tries < 10; tries++) await expect(driver.open(options, "write")).rejects.toMatchObject(refusal);
});

test("a certificate from a private CA is refused with the two ways on, and both work", async () => {
  const folder = temporaryFolder();
  const make = (name, ...more) => {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", `${name}.key`];
    execFileSync("openssl", ["req", "-x509", ...key, "-out", `${name}.pem`, "-subj", `/CN=${name}`, ...more], {
      cwd: folder,
      stdio: "ignore",
    });
  };
  make("ca");
  make("localhost", "-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "subjectAltName=DNS:localhost");
  const { uid, gid } = statSync((await server()).folder);
  chownSync(join(folder, "localhost.key"), uid, gid);
  chmodSync(folder, 0o755);
  const free = createServer().listen(0, "127.0.0.1");
  await once(free, "listening");
  const { port } = free.address();
  await once(free.close(), "close");
  const files = { ssl_cert_file: join(folder, "localhost.pem"), ssl_key_file: join(folder, "localhost.key") };
  const secure = await startScratchServer({ listen_addresses: "127.0.0.1", port: `${port}`, ssl: "on", ...files });
  onTestFinished(() => secure.stop());

  const at = (more) =>
    driver.options.parse({ url: `postgres://docket@localhost:${port}/postgres?sslmode=require${more}` });
  await expect(driver.create(at(""))).rejects.toThrow(/sslrootcert=.*uselibpqcompat=true/s);
  await driver.create(at(`&sslrootcert=${folder}/ca.pem`));
  expect((await driver.verify(at("&uselibpqcompat=true"))).faults).toEqual([]);
});
