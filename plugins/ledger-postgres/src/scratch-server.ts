import { type ChildProcess, execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync } from "node:fs";
import type { Socket } from "node:net";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import pg from "pg";

/** A PostgreSQL server of its own for tests and benchmarks, on a socket in a temporary folder and on no port. */
export interface ScratchServer {
  readonly url: string;
  /** Holds the socket and the data. */
  readonly folder: string;
  pid(): number | undefined;
  query(text: string, values?: unknown[], database?: string): Promise<Record<string, unknown>[]>;
  /** Stops it as a crash would, and starts it again after `whileDown`. */
  crash(whileDown: () => Promise<unknown>): Promise<void>;
  /** Also happens when this process ends, however it ends. */
  stop(): Promise<void>;
}

export const noServer = "PostgreSQL's server is not installed. On Debian: apt-get install postgresql";

/** The folder of `initdb`: on the PATH, or else where Debian keeps the newest. */
export function serverPrograms(): string | undefined {
  const debian = "/usr/lib/postgresql";
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => Number(b) - Number(a)) : [];
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...versions.map((each) => join(debian, each, "bin"))];
  return folders.find((folder) => ["initdb", "postgres", "pg_ctl"].every((name) => existsSync(join(folder, name))));
}

/** PostgreSQL refuses to run as root. */
function account(): { uid: number; gid: number } | undefined {
  const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return process.getuid?.() === 0 ? { uid: id("-u"), gid: id("-g") } : undefined;
}

/** Stops the server and removes its folder once its standard input closes, which happens even if this process is killed. */
const cleanupScript = 'trap "" INT TERM; read _; "$1/pg_ctl" stop -s -m immediate -D "$2/data"; rm -rf "$2"';

export async function startScratchServer(settings: Readonly<Record<string, string>> = {}): Promise<ScratchServer> {
  const programs = serverPrograms();
  if (!programs) throw new Error(noServer);
  // A socket's path must be short, and the server's user must be able to reach it.
  const folder = mkdtempSync("/tmp/docket-pg-");
  const user = account();
  if (user) chownSync(folder, user.uid, user.gid);
  const as = { ...user, cwd: "/", env: { PATH: process.env.PATH, LC_ALL: "C" } };
  const cleanup = spawn("/bin/sh", ["-c", cleanupScript, "sh", programs, folder], {
    ...as,
    stdio: ["pipe", "ignore", "ignore"],
  });
  cleanup.unref();
  (cleanup.stdin as Socket).unref();

  const data = join(folder, "data");
  const run = (name: string, ...args: string[]) => promisify(execFile)(join(programs, name), ["-D", data, ...args], as);
  await run("initdb", "--no-sync", "--auth=trust", "--username=docket", "--encoding=UTF8", "--locale=C");
  const all = { listen_addresses: "", port: "5432", unix_socket_directories: folder, ...settings };
  const url = `postgres://docket@localhost:${all.port}/postgres?host=${folder}`;
  const args = ["-D", data, ...Object.entries(all).flatMap(([name, value]) => ["-c", `${name}=${value}`])];

  const query: ScratchServer["query"] = async (text, values, database = "postgres") => {
    const client = new pg.Client(url.replace("/postgres?", `/${database}?`)).on("error", () => {});
    await client.connect();
    return (await client.query(text, values).finally(() => client.end())).rows;
  };
  let server: ChildProcess;
  const start = async () => {
    server = spawn(join(programs, "postgres"), args, { ...as, stdio: "ignore" });
    server.unref();
    while (!(await query("SELECT").catch(() => undefined))) {
      if (server.exitCode !== null) throw new Error(`PostgreSQL in ${folder} exited with ${server.exitCode}.`);
      await sleep(20);
    }
  };
  await start();

  return {
    url,
    folder,
    pid: () => server.pid,
    query,
    async crash(whileDown) {
      server.ref();
      server.kill("SIGQUIT");
      await once(server, "exit");
      await whileDown().finally(start);
    },
    async stop() {
      cleanup.ref();
      cleanup.stdin?.end();
      await once(cleanup, "exit");
    },
  };
}
