import { execFileSync, fork, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, beforeEach, describe, vi } from "vitest";
import { probeMachine } from "../../dist/machine.js";

const hostFile = fileURLToPath(new URL("host.js", import.meta.url));
const nobody = { uid: 65534, gid: 65534 };
export const usualReadOnly = [".git/hooks", ".git/config", ".husky", ".envrc"];

export const until = (condition) => vi.waitUntil(condition, { timeout: 20_000, interval: 5 });

function missingProgram() {
  const missing = ["socat", "curl"].find((program) => spawnSync(program, ["-V"]).error);
  return missing && `needs ${missing}`;
}

/** Skips tests that this machine cannot run, except in CI, where that is a failure. macOS has other rules. */
export function needLinux(context, lack = probeMachine().reason ?? missingProgram()) {
  if (process.platform !== "linux") context.skip("needs Linux");
  if (lack && process.env.CI) throw new Error(lack);
  if (lack) context.skip(lack);
}

/** Declares the tests once for this user and, when that is root, once more for a normal user. */
export function forEachUser(declare) {
  const users = process.getuid() === 0 ? { root: {}, "a normal user": nobody } : { "a normal user": {} };
  for (const [name, ids] of Object.entries(users)) {
    describe(`as ${name}`, () => {
      const machine = new Machine(ids);
      beforeAll(() => machine.start());
      beforeEach((context) => needLinux(context, machine.lack));
      afterAll(() => machine.stop());
      declare(machine);
    });
  }
}

/** A user with a home, a temporary folder and a running host, all under one folder. */
class Machine {
  hosts = [];

  constructor(ids) {
    this.ids = ids;
  }

  start() {
    this.root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "sbx-")));
    this.home = join(this.root, "home");
    this.env = { PATH: process.env.PATH, HOME: this.home, TMPDIR: join(this.root, "tmp"), HOST_KEY: "host-only" };
    this.write(this.root, { "tmp/": "", "home/.gitconfig": "[user]\nname = Test\nemail = test@example.invalid\n" });
    this.lack = probeMachine().reason ?? missingProgram();
    try {
      if (this.ids.uid) this.outside("/", `'${process.execPath}' --check '${hostFile}'`);
      this.host = this.newHost();
    } catch {
      this.lack = "needs Node and this checkout to be readable by a normal user";
    }
  }

  async stop() {
    await Promise.all(this.hosts.map((host) => host.end()));
    fs.rmSync(this.root, { recursive: true, force: true });
  }

  newHost(env = {}, more = {}) {
    const child = fork(hostFile, { ...this.ids, cwd: this.root, env: { ...this.env, ...env }, execArgv: [], ...more });
    const exited = once(child, "exit");
    const waiting = [];
    child.on("message", ({ id, ...result }) => waiting[id](result));
    const host = {
      child,
      /** Paths in the limits are taken from the workspace. */
      run(
        workspace,
        command,
        {
          writable = ["."],
          readOnly = [],
          hidden = [],
          network = [],
          readable,
          checks,
          scope,
          mayWriteIgnored,
          ...rest
        } = {},
      ) {
        const at = (paths) => paths.map((path) => (path.startsWith("/") ? path : join(workspace, path)));
        const limits = {
          workspace,
          writable: at(writable),
          readOnly: at(readOnly),
          hidden: at(hidden),
          network,
          readable,
          checks,
          scope,
          mayWriteIgnored,
        };
        return new Promise((resolve) => child.send({ id: waiting.push(resolve) - 1, command, limits, ...rest }));
      },
      /** Sends no signal: the host ends only if nothing keeps it alive. */
      end() {
        if (child.connected) child.disconnect();
        return exited;
      },
    };
    this.hosts.push(host);
    return host;
  }

  run(...args) {
    return this.host.run(...args);
  }

  /** Makes the files, or for a name that ends in a slash the folder, as this user's. */
  write(folder, files) {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(name.endsWith("/") ? join(folder, name) : dirname(join(folder, name)), { recursive: true });
      if (!name.endsWith("/")) fs.writeFileSync(join(folder, name), content);
    }
    if (this.ids.uid) execFileSync("chown", ["-R", `${this.ids.uid}:${this.ids.gid}`, folder]);
    return folder;
  }

  folder(files = {}) {
    return this.write(fs.mkdtempSync(join(this.root, "it's [a] $folder ")), files);
  }

  repository(files = { "a.txt": "a\n" }) {
    const folder = this.folder(files);
    this.outside(folder, "git init -q && git add -A && git commit -qm first");
    return folder;
  }

  outside(cwd, command) {
    return execFileSync("/bin/sh", ["-c", command], {
      ...this.ids,
      cwd,
      env: this.env,
      encoding: "utf8",
      stdio: "pipe",
    });
  }

  scratchFolders() {
    return fs.readdirSync(join(this.env.TMPDIR, `docket-sandbox-${this.ids.uid ?? process.getuid()}`));
  }
}

export const read = (...parts) => fs.readFileSync(join(...parts), "utf8");
export const exists = (...parts) => fs.existsSync(join(...parts));
export const names = (...parts) => fs.readdirSync(join(...parts)).sort();

/** A command that tries each of these and prints the ones that worked. */
export const tryEach = (...commands) =>
  commands.map((command) => `if (${command}) >/dev/null 2>&1; then cat <<'END'\n${command}\nEND\nfi`).join("\n");

/** A command that says it has started, and waits for the test to let it go on. */
export const pause = (name) => `touch ${name}.started; until [ -e ${name}.go ]; do sleep 0.01; done; rm ${name}.*`;
