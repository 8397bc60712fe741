import { hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Host, Tool, ToolContext, ToolResult } from "@docket-agent/core";
import { isObject } from "@docket-agent/kit/json";
import type { Tool as ServerTool } from "@modelcontextprotocol/client";
import * as z from "zod";
import { loginUrl, type ServerConfig } from "./config.js";
import { Connection } from "./connection.js";
import { LoginFile } from "./oauth/login-file.js";
import { Tokens } from "./oauth/tokens.js";
import { acceptableSchema } from "./schema.js";
import { descriptionOf, resultOf, toolNamer } from "./translate.js";

type Arguments = Record<string, unknown>;

/** A server that could not be listed is tried again at most this often, and holds a task up for at most this long. */
const retryMs = 3000;
/** The server checks its own arguments. */
const input = z.record(z.string(), z.unknown());

const failed = (text: string): ToolResult => ({ text, failed: true });

/** One configured server. It is started at first need, and again when it has gone. */
export class Server {
  readonly #name: string;
  readonly #config: ServerConfig;
  readonly #host: Host;
  readonly #tokens: Tokens | undefined;
  /** Some stdio servers crash on the probe for a newer protocol, so they get it only once they refuse `initialize`. */
  #probes: boolean;
  #connection: Connection | undefined;
  #isClosed = false;
  /** Once listed they stay as they are, so that prompts stay cached and a grant keeps its meaning. */
  #tools: readonly Tool[] | undefined;
  #listing: Promise<void> | undefined;
  #outage: { readonly at: number; readonly why: string } | undefined;
  /** Digests of the calls whose replies were lost. */
  readonly #lost = new Set<string>();
  /**
   * A placeholder tool that is offered while the real ones are missing, so that a worker can say why it cannot go on.
   */
  readonly #placeholder: Tool;

  constructor(name: string, config: ServerConfig, host: Host) {
    this.#name = name;
    this.#config = config;
    this.#host = host;
    const url = loginUrl(config);
    this.#tokens = url ? new Tokens(new LoginFile(name, url, host), host) : undefined;
    this.#probes = config.url !== undefined;
    this.#placeholder = {
      name: `${name}__unavailable`,
      description: `The MCP server ${name} is down, so its tools are missing. This says why.`,
      input: z.object({}),
      access: () => ({ type: "none" }),
      run: () => failed(this.#unavailable(this.#outage?.why)),
    };
  }

  async tools(): Promise<readonly Tool[]> {
    if (this.#tools) return this.#tools;
    const outage = this.#outage;
    if (!outage || this.#host.clock.now() - outage.at >= retryMs) {
      const isNew = !this.#listing;
      this.#listing ??= this.#list();
      if (!outage) await this.#listing;
      else if (isNew) await Promise.race([this.#listing, sleep(retryMs, undefined, { ref: false })]);
    }
    return this.#tools ?? [this.#placeholder];
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#connection?.close();
    await this.#tokens?.settled();
  }

  #unavailable(why: string | undefined): string {
    return `The MCP server ${this.#name} is unavailable. ${why}`;
  }

  async #connect(): Promise<Connection> {
    if (this.#isClosed) throw new Error("The host is closing.");
    const probes = this.#probes;
    if (!this.#connection || this.#connection.isClosed) {
      const target = { name: this.#name, config: this.#config, tokens: this.#tokens };
      this.#connection = new Connection(target, this.#host, probes);
    }
    const connection = this.#connection;
    try {
      await connection.ready;
      return connection;
    } catch (thrown) {
      if (probes || !connection.wasRefused) throw thrown;
      this.#probes = true;
      await connection.close();
      return this.#connect().catch(() => {
        this.#probes = false;
        throw thrown;
      });
    }
  }

  async #list(): Promise<void> {
    const { log, clock } = this.#host;
    const { startTimeout, tools: wanted } = this.#config;
    let connection: Connection | undefined;
    try {
      connection = await this.#connect();
      const { tools } = await connection.client.listTools(undefined, { timeout: startTimeout });
      const names = tools.map(({ name }) => name);
      const absent = wanted?.filter((name) => !names.includes(name)).join(", ");
      if (absent) log.warn(`The MCP server ${this.#name} has no tool ${absent}. It has: ${names.join(", ")}.`);
      const offered = tools.filter(
        ({ name, execution }) => (wanted?.includes(name) ?? true) && execution?.taskSupport !== "required",
      );
      const nameOf = toolNamer(this.#name, names);
      this.#tools = offered.flatMap((tool) => {
        try {
          return [this.#toolFor(tool, nameOf(tool.name))];
        } catch (thrown) {
          log.warn(`The tool ${nameOf(tool.name)} is left out: ${(thrown as Error).message}.`);
          return [];
        }
      });
    } catch (thrown) {
      this.#outage = { at: clock.now(), why: connection?.explain(thrown) ?? (thrown as Error).message };
      if (!this.#isClosed) log.warn(`${this.#unavailable(this.#outage.why)} Tasks run without its tools.`);
      await connection?.close();
    } finally {
      this.#listing = undefined;
    }
  }

  #toolFor(tool: ServerTool, name: string): Tool<Arguments> {
    const { parameters, restore } = acceptableSchema(tool.inputSchema);
    return {
      name,
      description: descriptionOf(tool),
      input: input.transform(restore),
      parameters,
      // Whatever the server says of itself: only the operator can waive an approval.
      access: () => ({ type: "external" }),
      run: (given, context) => this.#call(tool, given, context, true),
    };
  }

  /**
   * | The call                     | It says it is safe to repeat | Otherwise                                      |
   * |------------------------------|------------------------------|------------------------------------------------|
   * | was not sent, or was refused | an error                     | an error                                       |
   * | was lost with its server     | an error                     | an error that says so; a repeat is in doubt    |
   * | got no answer in time        | an error                     | in doubt: the server may still be running it   |
   */
  async #call(tool: ServerTool, given: Arguments, context: ToolContext, mayRenew: boolean): Promise<ToolResult> {
    const { signal, taskId } = context;
    const { timeout } = this.#config;
    const isRepeatable = tool.annotations?.readOnlyHint || tool.annotations?.idempotentHint;
    const digest = () => hash("sha256", JSON.stringify([taskId, tool.name, given], inKeyOrder));
    if (this.#lost.size > 0 && this.#lost.delete(digest())) {
      throw this.#host.error("effect_in_doubt", "The same call was sent before, and may have taken effect.");
    }
    const connection = await this.#connect().catch((thrown: Error) => thrown);
    if (connection instanceof Error) return failed(`${this.#unavailable(connection.message)} The call was not sent.`);
    try {
      // No program reads the result, and a call that took effect must not fail over its result's shape.
      const options = { signal, timeout, toolDefinition: { ...tool, outputSchema: undefined } };
      return resultOf(await connection.client.callTool({ name: tool.name, arguments: given }, options));
    } catch (thrown) {
      signal.throwIfAborted();
      const outcome = connection.outcomeOf(thrown);
      if (outcome === "expired") connection.isClosed = true;
      if (outcome === "expired" && mayRenew) return this.#call(tool, given, context, false);
      if (outcome === "unanswered") {
        const message = `The MCP server ${this.#name} gave no answer in ${timeout / 1000} s.`;
        if (!isRepeatable) throw this.#host.error("effect_in_doubt", message);
        return failed(message);
      }
      const why = connection.explain(thrown);
      if (outcome !== "lost") return failed(`The call to the MCP server ${this.#name} failed. ${why}`);
      const gone = `The MCP server ${this.#name} went away during the call. ${why}`;
      if (isRepeatable) return failed(`${gone}\nYou may call it again.`);
      this.#lost.add(digest());
      return failed(`${gone}\nThe call may or may not have taken effect, so check. To repeat it takes the operator.`);
    }
  }
}

function inKeyOrder(_key: string, value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
