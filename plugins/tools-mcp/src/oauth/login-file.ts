import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Host } from "@docket-agent/core";
import { writeWhole } from "@docket-agent/kit/write-whole";
import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
  OAuthTokens,
} from "@modelcontextprotocol/client";
import * as z from "zod";

/** What signing in gave, with all that a refresh needs, so that no later answer of the server can redirect one. */
export interface Login {
  /** The MCP server that it is for. */
  readonly url: string;
  readonly authorizationServerUrl: string;
  readonly metadata?: AuthorizationServerMetadata | undefined;
  readonly resource?: string | undefined;
  readonly client: OAuthClientInformationMixed;
  readonly tokens: OAuthTokens;
}

const saved = z.looseObject({
  url: z.string(),
  authorizationServerUrl: z.string(),
  client: z.looseObject({ client_id: z.string(), client_secret: z.string().optional() }),
  tokens: z.looseObject({ access_token: z.string(), token_type: z.string(), refresh_token: z.string().optional() }),
});

/** One server's login, in the home, where no task can read it. The host masks each secret that passes through here. */
export class LoginFile {
  readonly path: string;
  readonly #name: string;
  readonly #url: string;
  readonly #host: Host;

  constructor(name: string, url: string, host: Host) {
    this.path = join(host.home, "secrets", "mcp", `${name.toLowerCase()}.json`);
    this.#name = name;
    this.#url = url;
    this.#host = host;
  }

  /** Nothing if the server has another address by now, or the file is damaged. Signing in again mends both. */
  read(): Login | undefined {
    if (!existsSync(this.path)) return undefined;
    const text = readFileSync(this.path, "utf8");
    let login: Login;
    try {
      login = saved.parse(JSON.parse(text));
    } catch {
      return undefined;
    }
    this.#keep(login);
    return login.url === this.#url ? login : undefined;
  }

  /** A refresh token may work only once, so the file is replaced whole. */
  write(login: Login): void {
    this.#keep(login);
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    writeWhole(this.path, JSON.stringify(login), { mode: 0o600 });
  }

  remove(): void {
    rmSync(this.path, { force: true });
  }

  #keep({ tokens, client }: Login): void {
    for (const value of [tokens.access_token, tokens.refresh_token, tokens.id_token, client.client_secret]) {
      if (value) this.#host.keepSecret(`${this.#name}-login`, value);
    }
  }
}
