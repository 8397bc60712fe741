import type { CodedError, Host, Role, ServiceContext } from "@docket-agent/core";
import { Loop, updateState } from "@docket-agent/kit/service";
import pLimit from "p-limit";
import type { Config } from "./config.js";
import { isNoticeDue, noticeOf } from "./notices.js";
import {
  currentOutage,
  type Outage,
  type ProviderState,
  providerOf,
  readState,
  type State,
  sleepers,
  stream,
} from "./state.js";

/** How soon a node learns what another has found. */
const [pollWhileDownMs, pollMs] = [2000, 30_000];
const probeTimeoutMs = 120_000;
/** After this many probes, an outage that no task waits for is forgotten. */
const unwantedProbes = 8;
/** The same for every task, so that its failure is the provider's fault and no request's. */
const probe = { system: "Be brief.", messages: [{ role: "user", text: "Reply with OK." }], tools: [] } as const;

export const mayPass = ({ transient, outOfQuota }: Partial<CodedError>): boolean => Boolean(transient || outOfQuota);

type Change = (outage: Outage | undefined, before: ProviderState) => ProviderState | undefined;

/** Finds out which models are down, probes them, and wakes their tasks. What it knows is in the ledger, for every node. */
export class Tracker {
  #state: State = {};
  #loop: Loop | undefined;
  #wakeTasks = async () => {};
  #hasRecovered = false;
  /** When this node last looked for tasks to wake. A host does so as it starts. */
  #wokeAt = 0;
  readonly #stopping = new AbortController();
  /** So that an older state never replaces a newer one. */
  readonly #inTurn = pLimit(1);
  /** By model. */
  readonly #confirming = new Map<string, Promise<Outage | undefined>>();
  /** By provider. */
  readonly #probing = new Map<string, Promise<unknown>>();

  constructor(
    private readonly host: Host,
    private readonly context: ServiceContext,
    private readonly settings: Config,
  ) {}

  async start(wakeTasks: () => Promise<void>): Promise<void> {
    this.#wakeTasks = wakeTasks;
    this.#wokeAt = this.host.clock.now();
    this.#state = await readState(this.context.records);
    this.#loop = new Loop(this.host, () => this.#turn());
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#loop?.stop();
    await Promise.allSettled([...this.#probing.values(), ...this.#confirming.values()]);
  }

  outageOf(model: string): Outage | undefined {
    const outage = currentOutage(this.#state[providerOf(model)], this.host.clock.now());
    return outage?.models.includes(model) && this.#roleWith(model) ? outage : undefined;
  }

  /** After a request has failed: the outage, or undefined if the model answers a probe. */
  async confirm(model: string, failure: CodedError): Promise<Outage | undefined> {
    const known = this.outageOf(model) ?? this.#confirming.get(model);
    if (known) return known;
    const confirming = this.#confirm(model, failure).finally(() => this.#confirming.delete(model));
    this.#confirming.set(model, confirming);
    return confirming;
  }

  markUp(model: string): Promise<void> {
    return this.#change(providerOf(model), "up", (outage) => {
      if (!outage?.models.includes(model)) return undefined;
      const models = outage.models.filter((each) => each !== model);
      const upAt = this.host.clock.now();
      return { outage: models.length > 0 ? { ...outage, models, nextProbeAt: upAt } : undefined, upAt };
    });
  }

  async #confirm(model: string, first: CodedError): Promise<Outage | undefined> {
    const provider = providerOf(model);
    await this.#refresh();
    if (this.outageOf(model)) return this.outageOf(model);
    // A server that has asked for a wait gets no probe before its end.
    const failure = first.retryAfterMs ? first : await this.#probe(model);
    if (!failure) return undefined;
    await this.#change(provider, "down", (outage) => {
      const since = this.host.clock.now();
      const before = outage ?? {
        models: [],
        reason: "",
        since,
        probes: 0,
        nextProbeAt: since + this.settings.probeDelay,
        notices: 0,
      };
      return { outage: this.#failed({ ...before, models: [...new Set([...before.models, model])] }, failure) };
    });
    this.host.log.warn({ provider, model }, `${model} is down, and its tasks wait: ${failure.message}`);
    this.#loop?.wake();
    return this.outageOf(model);
  }

  #failed(outage: Outage, { message, retryAfterMs = 0 }: CodedError): Outage {
    const askedFor = this.host.clock.now() + Math.ceil(Math.min(retryAfterMs, this.settings.maxWait));
    return { ...outage, reason: message, nextProbeAt: Math.max(outage.nextProbeAt, askedFor) };
  }

  #roleWith(model: string): Role | undefined {
    return (Object.keys(this.host.roles) as Role[]).find((role) => this.host.roles[role]?.model === model);
  }

  /** Gives the failure, unless there is none that waiting can mend: a task that meets a wrong key should block. */
  async #probe(model: string): Promise<CodedError | undefined> {
    const role = this.#roleWith(model);
    const late = AbortSignal.timeout(probeTimeoutMs);
    try {
      if (role) await this.context.complete(role, probe, AbortSignal.any([late, this.#stopping.signal]));
      return undefined;
    } catch (thrown) {
      this.#stopping.signal.throwIfAborted();
      if (late.aborted) return this.host.error("call_timeout", `It gave no reply in ${probeTimeoutMs / 1000} s.`);
      return mayPass(thrown as CodedError) ? (thrown as CodedError) : undefined;
    }
  }

  /** Resolves to the time until the next turn. */
  async #turn(): Promise<number> {
    const { clock, log } = this.host;
    await this.#refresh();
    await this.#wakeIfDue();
    let waitMs = pollMs;
    for (const [provider, { outage }] of Object.entries(this.#state)) {
      if (!outage) continue;
      await this.#tellIfDue(provider).catch((err) => log.error({ err, provider }, "a notice could not be saved"));
      const dueInMs = outage.nextProbeAt - clock.now();
      waitMs = Math.min(waitMs, pollWhileDownMs, dueInMs > 0 ? dueInMs : waitMs);
      if (dueInMs > 0 || this.#probing.has(provider)) continue;
      // A probe that hangs must not hold up another provider's.
      const probing = this.#probeAgain(provider).then(
        () => this.#loop?.wake(),
        (err) => this.#stopping.signal.aborted || log.error({ err, provider }, "a probe could not be saved"),
      );
      this.#probing.set(
        provider,
        probing.finally(() => this.#probing.delete(provider)),
      );
    }
    return waitMs;
  }

  /** Every node looks once more when all have heard of a recovery, since one may have died before it woke its tasks. */
  async #wakeIfDue(): Promise<void> {
    const now = this.host.clock.now();
    const isDue = ({ upAt = -pollMs }: ProviderState) => this.#wokeAt < upAt + pollMs && upAt + pollMs <= now;
    if (!this.#hasRecovered && !Object.values(this.#state).some(isDue)) return;
    this.#hasRecovered = false;
    this.#wokeAt = now;
    await this.#wakeTasks().catch((err) => {
      this.#hasRecovered = true;
      this.host.log.error({ err }, "tasks could not be woken, and will be tried again");
    });
  }

  /** The next probe's time is saved first, so only one node sends this one. */
  async #probeAgain(provider: string): Promise<void> {
    const { probeDelay, maxProbeDelay } = this.settings;
    const isOld = (this.#state[provider]?.outage?.probes ?? 0) >= unwantedProbes;
    const isUnwanted = isOld && !(await sleepers(this.context.records)).has(provider);
    let model: string | undefined;
    await this.#change(provider, "probe", (outage, before) => {
      const now = this.host.clock.now();
      model = undefined;
      if (!outage || isUnwanted) return before.outage && { outage: undefined };
      if (outage.nextProbeAt > now) return undefined;
      model = outage.models[0] as string;
      const probes = outage.probes + 1;
      const nextProbeAt = now + Math.min(maxProbeDelay, probeDelay * 2 ** probes);
      return { outage: { ...outage, models: [...outage.models.slice(1), model], probes, nextProbeAt } };
    });
    if (model === undefined) return;
    const failure = await this.#probe(model);
    if (!failure) return this.markUp(model);
    await this.#change(provider, "failed", (outage) => outage && { outage: this.#failed(outage, failure) });
  }

  async #tellIfDue(provider: string): Promise<void> {
    const [now, state = {}] = [this.host.clock.now(), this.#state[provider]];
    const outage = currentOutage(state, now);
    if (!outage || !isNoticeDue(outage, state, this.settings, now)) return;
    const waits = Math.floor((now - outage.since) / this.settings.maxWait);
    const input = noticeOf(provider, outage, waits > 0);
    await this.context.operator.callService({ id: "notify-webhook", name: "announce", input }).catch((thrown) => {
      // The host has no such plugin, or no endpoint.
      if ((thrown as CodedError).code !== "input_invalid") throw thrown;
    });
    await this.#change(
      provider,
      "told",
      (latest) => latest && { outage: { ...latest, notices: waits + 1 }, toldAt: now },
    );
  }

  #refresh(): Promise<void> {
    return this.#inTurn(async () => this.#learn(await readState(this.context.records)));
  }

  #change(provider: string, type: string, change: Change): Promise<void> {
    const decide = (all: State = {}) => {
      const [at, before = {}] = [this.host.clock.now(), all[provider]];
      const changed = change(currentOutage(before, at), before);
      const state = { ...all, [provider]: { ...before, ...changed } };
      const isNews = changed && JSON.stringify(state) !== JSON.stringify(all);
      return isNews ? { state, events: [{ type, provider, at }], finished: true } : undefined;
    };
    return this.#inTurn(async () => this.#learn((await updateState(this.context.records, stream, decide)) ?? {}));
  }

  #learn(state: State): void {
    const modelsIn = (all: State) => Object.values(all).flatMap(({ outage }) => outage?.models ?? []);
    const recovered = modelsIn(this.#state).filter((model) => !modelsIn(state).includes(model));
    this.#state = state;
    if (recovered.length === 0) return;
    this.host.log.info({ models: recovered }, "tasks no longer wait for these models");
    this.#hasRecovered = true;
    this.#loop?.wake();
  }
}
