import type { Sandbox } from "@docket-agent/core";
import { KeyedQueue } from "@docket-agent/kit/keyed-queue";
import { type Environment, environmentFor } from "../environment.js";
import { explain } from "../explain.js";
import { type Hidden, type Limits, limitsFor } from "../limits.js";
import type { ScopeProxy } from "../network/proxy.js";
import { removeAbandoned, ScopeScratch, type Scratch } from "../scratch.js";
import type { Kept } from "./kept.js";
import { withdrawNote, writeNote } from "./offline-note.js";

/** A scope while this host runs commands in it. This is the part that differs between operating systems. */
export interface OpenScope {
  readonly proxy: ScopeProxy;
  /** False once something has ended its processes. */
  isAlive(): boolean;
  confine(command: string, limits: Limits, scratch: Scratch): Promise<Started>;
  /** Absent where the scope shares the host's loopback. */
  listens?(port: number): boolean;
}

interface Started {
  readonly argv: readonly string[];
  readonly env: Environment;
  /** Says what else kept a failed command from its work. */
  explain?(output: string): string | undefined;
}

export interface Opening {
  /** A folder that lasts until the scope ends. */
  readonly kept: string;
  /** Lasts until the scope is paused or its host dies. */
  readonly scratch: ScopeScratch;
  /** Those of the first command. */
  readonly limits: Limits;
  readonly env: Environment;
}

export type Platform = (opening: Opening) => Promise<OpenScope>;

interface Opened {
  readonly scope: OpenScope;
  readonly scratch: ScopeScratch;
}

/** The scopes that are open in this host. */
export class Scopes {
  readonly #open = new Map<string, Opened>();
  readonly #inOrder = new KeyedQueue();

  constructor(
    private readonly platform: Platform,
    private readonly kept: Kept,
    private readonly hidden: () => Hidden,
  ) {
    removeAbandoned().catch(() => {});
  }

  async confine(...[command, given, env]: Parameters<Sandbox["confine"]>): ReturnType<Sandbox["confine"]> {
    const limits = limitsFor(given, env, this.hidden());
    const { scope, scratch: around } = await this.#scopeFor(limits, env);
    const scratch = around.forCommand();
    // A command without a scope has one to itself.
    const release = () => scratch.close().finally(() => limits.scope === undefined && around.close());
    try {
      const startedAt = performance.now();
      scratch.onClose(scope.proxy.allow(limits.network, limits.downloadHosts));
      if (limits.scope !== undefined && limits.network.length > 0) {
        const note = this.kept.offlineNote(limits.scope);
        scope.proxy.beforeAdmitting = () => withdrawNote(note);
        writeNote(note, scope.proxy.admittedAt);
      }
      const started = await scope.confine(command, limits, scratch);
      const asSeen = limits.copy ? { ...limits, workspace: limits.shownAt, writable: [limits.shownAt] } : limits;
      return {
        argv: started.argv,
        env: { ...environmentFor(env, command), ...started.env },
        explain: (output) =>
          started.explain?.(output) ?? explain(command, output, asSeen, scope.proxy.refusedSince(startedAt)),
        release,
      };
    } catch (error) {
      await release();
      throw error;
    }
  }

  listens(id: string, port: number): boolean | undefined {
    return this.#open.get(id)?.scope.listens?.(port);
  }

  admittedAt(id: string): number | undefined {
    return this.#open.get(id)?.scope.proxy.admittedAt;
  }

  pause(id: string): Promise<void> {
    return this.#inOrder.run(id, () => this.#close(id));
  }

  #scopeFor(limits: Limits, env: Environment): Promise<Opened> {
    const id = limits.scope;
    if (id === undefined) return this.#start(limits, env);
    return this.#inOrder.run(id, async () => {
      if (!this.#open.get(id)?.scope.isAlive()) {
        await this.#close(id);
        this.#open.set(id, await this.#start(limits, env));
        this.kept.markReady(id);
      }
      return this.#open.get(id) as Opened;
    });
  }

  async #start(limits: Limits, env: Environment): Promise<Opened> {
    const scratch = await ScopeScratch.open();
    try {
      const kept = limits.scope === undefined ? scratch.forCommand().folder : this.kept.make(limits.scope);
      return { scratch, scope: await this.platform({ kept, scratch, limits, env }) };
    } catch (error) {
      await scratch.close();
      throw error;
    }
  }

  async #close(id: string): Promise<void> {
    const scratch = this.#open.get(id)?.scratch;
    this.#open.delete(id);
    await scratch?.close();
  }
}
