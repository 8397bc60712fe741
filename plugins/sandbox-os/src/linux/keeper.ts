import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import type { ScopeScratch } from "../scratch.js";
import { systemEnvironment } from "../system.js";
import { keeperArguments, type Programs } from "./layers.js";

/** The input closes even if the host is killed. Mounts are shared, so that one made later reaches running commands. */
const opening = `trap 'kill -9 0' EXIT; trap '' PIPE; exec 2>/dev/null
mount -n --make-rshared / && echo $$`;

/**
 * A shell that holds a scope's namespaces: its network with the relays, and its mounts. It sees the host's files and
 * runs only the host's text. Commands enter its namespaces and are confined there, where they cannot see it.
 */
export class Keeper {
  pid = 0;
  isAlive = true;
  readonly #shell: ChildProcessByStdio<Socket, Socket, Socket>;
  readonly #waiting: ((line: string | undefined) => void)[] = [];

  /** It works in the scratch folder, and ends with it. */
  static async start(programs: Programs, scratch: ScopeScratch): Promise<Keeper> {
    const keeper = new Keeper(programs, scratch);
    const complaint = keeper.#shell.stderr.setEncoding("utf8").toArray();
    keeper.pid = Number(await keeper.ask(`{ ${opening}; } || exit`).catch(() => 0));
    if (keeper.pid > 0) return keeper;
    throw new Error(`The sandbox could not start. ${(await complaint).join("").trim()}`);
  }

  private constructor(programs: Programs, scratch: ScopeScratch) {
    const options = { cwd: scratch.folder, env: systemEnvironment(), detached: true };
    const shell = spawn(programs.bwrap, [...keeperArguments, "/bin/sh", "-s"], options);
    this.#shell = shell as ChildProcessByStdio<Socket, Socket, Socket>;
    const { stdin, stdout, stderr } = this.#shell;
    for (const stream of [stdin, stdout, stderr]) stream.unref().on("error", () => {});
    shell.unref();
    createInterface(stdout).on("line", (line) => this.#answer(line));
    const ended = once(shell, "close")
      .catch(() => {})
      .then(() => {
        this.isAlive = false;
        while (this.#waiting.length > 0) this.#answer(undefined);
      });
    scratch.onClose(async () => {
      shell.ref();
      stdout.ref();
      stdin.end();
      await ended;
    });
  }

  /** Runs shell text that prints exactly one line, and gives that line. */
  async ask(script: string): Promise<string> {
    const { stdin, stdout } = this.#shell;
    const line = await new Promise<string | undefined>((resolve) => {
      if (!this.isAlive) return resolve(undefined);
      this.#waiting.push(resolve);
      this.#shell.ref();
      stdout.ref();
      stdin.write(`${script}\n`);
    });
    if (line === undefined) throw new Error("The task's sandbox has ended. The next command starts a new one.");
    return line;
  }

  /** Runs shell text, and says whether it succeeded. */
  async run(script: string): Promise<boolean> {
    return (await this.ask(`{ ${script}\n} </dev/null >/dev/null; echo $?`)) === "0";
  }

  #answer(line: string | undefined): void {
    this.#waiting.shift()?.(line);
    if (this.#waiting.length > 0 || this.#shell.stdin.writableEnded) return;
    this.#shell.unref();
    this.#shell.stdout.unref();
  }
}
