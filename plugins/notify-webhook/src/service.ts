import type { Host, OpenService, ServiceContext, TaskEvent } from "@docket-agent/core";
import { Loop } from "@docket-agent/kit/service";
import pLimit from "p-limit";
import type { Config, Endpoint } from "./config.js";
import { type Announcement, announcement, isNotifiable, type Notice } from "./notice.js";
import { Outbox } from "./outbox.js";
import { post } from "./post.js";
import { Sender } from "./sender.js";
import { beginWatching, sweep } from "./sweep.js";

const sweepEveryMs = 30_000;
/** How long a host that is closing goes on sending. What is left stays in the ledger. */
const closeTimeoutMs = 3000;
const tasksAtOnce = 64;

/** Besides notifiable events, those that change whether a task's outbox entry is finished. */
const affectsOutbox = (event: TaskEvent) =>
  isNotifiable(event) || ["cancelled", "reopened", "rechecked"].includes(event.type);

/** Asked for each notice, since the gateway takes its port only once the host serves. A host may have no gateway. */
const gatewayUrl = ({ operator }: ServiceContext): Promise<string> =>
  operator.callService({ id: "gateway", name: "address" }).then(
    ({ result }) => String(result),
    () => "http://127.0.0.1:8700",
  );

async function watch(host: Host, context: ServiceContext, settings: Config, name: string, endpoint: Endpoint) {
  const outbox = new Outbox(host, context, name, endpoint.on);
  const since = await beginWatching(context.records, outbox, host.clock.now());
  const closeDeadline = new AbortController();
  const send = async (notice: Notice) =>
    post(host, settings, endpoint, notice, settings.dashboardUrl ?? (await gatewayUrl(context)), closeDeadline.signal);
  const sender = new Sender(host, settings, outbox, send, closeDeadline.signal);
  const found = sender.note.bind(sender);

  async function catchUp(tasks: Iterable<string>): Promise<void> {
    const limit = pLimit(tasksAtOnce);
    const catchUpOne = async (task: string) => {
      closeDeadline.signal.throwIfAborted();
      found(task, await outbox.catchUp(task, since));
    };
    await limit.map([...tasks], catchUpOne).finally(() => limit.clearQueue());
  }

  const changed = new Set<string>();
  async function catchUpChanged(): Promise<number> {
    const tasks = [...changed];
    changed.clear();
    await catchUp(tasks).catch((thrown) => {
      for (const task of tasks) changed.add(task);
      throw thrown;
    });
    return Number.POSITIVE_INFINITY;
  }
  const listener = new Loop(host, catchUpChanged);
  let sweeper: Loop | undefined;
  // A host that is not serving runs no sweep. So it catches up on a task's first change, in case the task was reopened
  // while no host ran.
  const seenTasks = new Set<string>();
  const stopListening = context.onChange(({ id, events }) => {
    const isFirstChange = !sweeper && events[0]?.type !== "submitted" && !seenTasks.has(id);
    if (isFirstChange) seenTasks.add(id);
    else if (!events.some(affectsOutbox)) return;
    changed.add(id);
    listener.wake();
  });

  return {
    async announce(notice: Announcement) {
      if (endpoint.on.includes("blocked")) found(...(await outbox.announce(notice)));
    },
    serve() {
      sender.takeOver();
      sweeper = new Loop(host, async () => {
        await sweep(context, { outbox, catchUp, found }).catch((thrown) => {
          if (!closeDeadline.signal.aborted) throw thrown;
        });
        return sweepEveryMs;
      });
    },
    async close() {
      stopListening();
      const deadline = setTimeout(() => closeDeadline.abort(), closeTimeoutMs);
      await Promise.allSettled([listener.stop().then(catchUpChanged), sweeper?.stop()]);
      await sender.close().finally(() => clearTimeout(deadline));
    },
  };
}

export async function open(host: Host, context: ServiceContext, settings: Config): Promise<OpenService> {
  const watches = await Promise.all(
    Object.entries(settings.endpoints).map(([name, endpoint]) =>
      watch({ ...host, log: host.log.child({ endpoint: name }) }, context, settings, name, endpoint),
    ),
  );
  return {
    async serve() {
      for (const each of watches) each.serve();
    },
    async call(name, input) {
      const { data } = announcement.safeParse(input);
      if (name !== "announce" || !data) {
        throw host.error("input_invalid", 'The service has one call, "announce", with an id, type, title and message.');
      }
      await Promise.all(watches.map((each) => each.announce({ ...data, at: host.clock.now() })));
      return null;
    },
    close: async () => void (await Promise.allSettled(watches.map((each) => each.close()))),
  };
}
