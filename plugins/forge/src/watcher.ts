import type { CodedError, Host, ServiceContext } from "@docket-agent/core";
import { KeyedQueue } from "@docket-agent/kit/keyed-queue";
import { advance } from "./advance.js";
import { Client } from "./api/client.js";
import { forgeOf } from "./api/forge.js";
import { gitea } from "./api/gitea.js";
import { github } from "./api/github.js";
import type { Config, Repository } from "./config.js";
import { assertUsable, takeIn } from "./intake.js";
import type { Parts } from "./parts.js";
import { type Link, linkOf, openLinks } from "./records.js";

const longestWaitMs = 15 * 60_000;
const turnPollMs = 500;
const wholeRepository = "";

/** Polls one repository. All that it remembers only saves requests. */
export class Watcher {
  readonly parts: Parts;
  readonly #client: Client;
  readonly #queue = new KeyedQueue();
  /** By task, by `#` and an issue's number, or for the whole repository. */
  readonly #failures = new Map<string, { count: number; retryAt: number; message: string }>();
  /** The labelled issues that need nothing, with how each stood. */
  #settled = new Map<number, string>();
  #tasks = new Set<string>();
  readonly #changed = new Set<string>();
  #pollAt = 0;

  constructor(
    host: Host,
    context: ServiceContext,
    private readonly settings: Config,
    [project, repository]: [string, Repository],
    signal: AbortSignal,
  ) {
    this.#client = new Client(host, repository, settings.timeout, signal);
    const dialect = (repository.type === "github" ? github : gitea)(this.#client, repository);
    const forge = forgeOf(this.#client, repository, dialect);
    const own = { ...host, log: host.log.child({ project }) };
    this.parts = { host: own, context, project, repository, forge, signal, timeoutMs: settings.timeout };
  }

  owns({ url }: Link): boolean {
    return url.toLowerCase() === this.parts.repository.url.toLowerCase();
  }

  /** Why the latest try failed, for a task or else for the repository and its issues. */
  problem(task?: string): string | undefined {
    const ofIssues = [...this.#failures].find(([key]) => key.startsWith("#"))?.[1];
    return (task ? this.#failures.get(task) : (this.#failures.get(wholeRepository) ?? ofIssues))?.message;
  }

  /** True if the task is one of this repository's, which the next round then attends to. */
  noteChange(task: string): boolean {
    return this.#tasks.has(task) && Boolean(this.#changed.add(task));
  }

  /** A failure is the task's `problem`. */
  async publishNow(task: string): Promise<void> {
    const { host, context, signal } = this.parts;
    this.#failures.delete(task);
    const publishing = this.#queue.run(task, async () => {
      // Another node may have the turn, or one that died.
      while (((await linkOf(context.records, task).read())?.turnUntil ?? 0) > host.clock.now()) {
        await host.clock.sleep(turnPollMs, signal);
      }
      await advance(this.parts, task, true);
    });
    await publishing.catch((thrown) => this.#noteFailure(task, thrown));
  }

  /** Polls if that is due, and attends to the tasks that have changed. Resolves to the time until the next poll. */
  async round(): Promise<number> {
    const { clock } = this.parts.host;
    await this.#withBackoff(wholeRepository, async () => {
      if (this.#pollAt <= clock.now() || this.#pollAt > clock.now() + this.settings.pollEvery) await this.#poll();
      for (const task of [...this.#changed]) {
        this.#changed.delete(task);
        await this.#withBackoff(task, () => this.#queue.run(task, () => advance(this.parts, task)));
      }
    });
    return (this.#failures.get(wholeRepository)?.retryAt ?? this.#pollAt) - clock.now();
  }

  async #poll(): Promise<void> {
    const { host, context, forge, repository } = this.parts;
    const issues = await forge.labelledIssues();
    const settled = new Map<number, string>();
    for (const issue of repository.people.length > 0 ? issues : []) {
      // Times are in whole seconds, so a second look catches a change in the same one as the first.
      const [was, stamp] = [this.#settled.get(issue.number), String(issue.updated_at)];
      if (was === `${stamp} twice`) settled.set(issue.number, was);
      else {
        await this.#withBackoff(`#${issue.number}`, async () => {
          if (await takeIn(this.parts, issue)) settled.set(issue.number, was === stamp ? `${stamp} twice` : stamp);
        });
      }
    }
    this.#settled = settled;
    this.#tasks = new Set((await openLinks(context.records)).flatMap((link) => (this.owns(link) ? link.task : [])));
    for (const task of this.#tasks) this.#changed.add(task);
    const current = new Set([wholeRepository, ...this.#tasks, ...issues.map(({ number }) => `#${number}`)]);
    for (const key of this.#failures.keys()) if (!current.has(key)) this.#failures.delete(key);
    this.#client.dropUnusedAnswers();
    this.#pollAt = host.clock.now() + this.settings.pollEvery;
  }

  /** Says at once if the project cannot take tasks, rather than at the first label. */
  async check(): Promise<void> {
    await assertUsable(this.parts).catch(({ message }: Error) => {
      this.parts.host.log.error(`No issue can become a task. ${message}`);
    });
  }

  /** One issue or task that keeps failing holds up no other. A forge that is down, or asks for a pause, holds up all. */
  async #withBackoff(key: string, work: () => Promise<void>): Promise<void> {
    const { host, signal } = this.parts;
    const last = this.#failures.get(key);
    if (signal.aborted || (last && last.retryAt > host.clock.now())) return;
    try {
      await work();
      this.#failures.delete(key);
    } catch (thrown) {
      if (signal.aborted) return;
      const { code, retryAfterMs } = thrown as CodedError;
      if (key !== wholeRepository && (retryAfterMs !== undefined || code === "http_network")) throw thrown;
      const message = this.#noteFailure(key, thrown);
      if (message !== last?.message) host.log.warn({ about: key || undefined }, `${message} It will be tried again.`);
    }
  }

  #noteFailure(key: string, thrown: unknown): string {
    const { host, context } = this.parts;
    const { retryAfterMs = 0, message: said } = thrown as CodedError;
    const [count, message] = [(this.#failures.get(key)?.count ?? 0) + 1, context.mask(said)];
    const waitMs = retryAfterMs || Math.min(this.settings.pollEvery * 2 ** (count - 1), longestWaitMs);
    this.#failures.set(key, { count, message, retryAt: host.clock.now() + waitMs });
    return message;
  }
}
