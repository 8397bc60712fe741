import { once } from "node:events";
import { mkdirSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "@docket-agent/core";
import { withHome } from "@docket-agent/kit/paths";
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from "@modelcontextprotocol/client";
import type { ServerConfig } from "./config.js";

const graceMs = 500;
const inherited = /^(HOME|LOGNAME|PATH|SHELL|TERM|USER|LANG|TMPDIR|NODE_EXTRA_CA_CERTS|(HTTPS?|NO)_PROXY)$/i;

/** A proxy's address may hold a password. */
const isHarmless = ([name, value = ""]: [string, string | undefined]) =>
  inherited.test(name) && !(/proxy/i.test(name) && value.includes("@"));

/** The client's own stdio transport leaves a server running when the host is killed, and its children always. */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the server is gone, with the end of its stderr. */
  ending: string | undefined;
  readonly #config: ServerConfig;
  readonly #host: Host;
  #child: ReturnType<Host["spawn"]> | undefined;
  #exited: Promise<unknown> | undefined;

  constructor(config: ServerConfig, host: Host) {
    this.#config = config;
    this.#host = host;
  }

  async start(): Promise<void> {
    const { command = "", args = [], env, cwd } = this.#config;
    // Never the home by default: a file server that is given "." would then serve the ledger.
    const folder = resolve(this.#host.home, cwd ? withHome(cwd) : "mcp");
    if (!cwd) mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${folder} is not a folder.`);
    const usual = Object.fromEntries(Object.entries(process.env).filter(isHarmless));
    const child = this.#host.spawn([withHome(command), ...args], folder, { ...usual, ...env });
    this.#child = child;
    this.#exited = once(child, "exit").catch(() => {});

    const buffer = new ReadBuffer();
    child.stdout.on("data", (piece: Buffer) => this.#receive(buffer, piece));
    child.stdin.on("error", () => {});
    let stderr = "";
    child.stderr.setEncoding("utf8").on("data", (piece: string) => {
      stderr = (stderr + piece).slice(-8000);
    });
    // A process that has left the group may hold the pipes open.
    child.once("exit", () => setTimeout(() => child.stdio.map((stream) => stream?.destroy()), graceMs).unref());
    child.once("close", (code, signal) => {
      const lastLines = stderr.trim().split("\n").slice(-20).join("\n");
      const quoted = lastLines && ` It said: ${this.#host.http.excerpt(lastLines, 1000)}`;
      this.ending ??= `${signal ? `It was killed by ${signal}` : `It exited with code ${code}`}.${quoted}`;
      this.onclose?.();
    });
    await once(child, "spawn");
  }

  #receive(buffer: ReadBuffer, piece: Buffer): void {
    try {
      buffer.append(piece);
    } catch {
      this.ending ??= "It was stopped, because it sent a message past the limit of 10 MB.";
      this.#child?.kill("SIGKILL");
      return;
    }
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch (thrown) {
        this.onerror?.(thrown as Error);
      }
    }
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child?.stdin.write(serializeMessage(message));
  }

  /** Asks in the order that the protocol sets: the end of input, SIGTERM, SIGKILL. */
  async close(): Promise<void> {
    const child = this.#child;
    child?.stdin.end();
    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      await Promise.race([this.#exited, sleep(graceMs, undefined, { ref: false })]);
      child?.kill(signal);
    }
    await this.#exited;
  }
}
