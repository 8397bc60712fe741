import { codedError } from "../contract/errors.js";
import type { Operator } from "../contract/operator.js";
import type { Dispatcher } from "../dispatcher/dispatcher.js";
import { type Journal, taskKind } from "../dispatcher/journal.js";
import type { Draft } from "../task/draft.js";
import * as orders from "../task/orders.js";
import { detailOf } from "../task/present.js";
import { isLive } from "../task/state.js";
import type { Secrets } from "../worker/secrets.js";
import { inputs, parseInput } from "./inputs.js";
import { type Intake, refuseSecrets, submit } from "./submit.js";
import type { Watchers } from "./watchers.js";

export interface OperatorParts {
  readonly journal: Journal;
  readonly watchers: Watchers;
  readonly secrets: Secrets;
  /** Absent in a host that only reads, or only records orders. */
  readonly working: { readonly intake: Intake; readonly dispatcher: Dispatcher } | undefined;
}

export function createOperator({ journal, watchers, secrets, working }: OperatorParts): Operator {
  const order = async (id: string, decide: (draft: Draft) => void) => detailOf(await journal.change(id, decide));
  const byId = (decide: (draft: Draft) => void) => async (input: unknown) =>
    order(parseInput(inputs.byId, input).id, decide);
  const work = () => {
    if (!working) throw codedError("order_refused", "This host was not opened to take or run tasks.");
    return working;
  };

  return {
    async submit(input) {
      return (await submit(parseInput(inputs.submit, input), journal, work().intake)).map(detailOf);
    },
    async list(input) {
      const { heads, next } = await journal.store.list({ kind: taskKind, ...parseInput(inputs.list, input) });
      return { tasks: await Promise.all(heads.map((head) => journal.summary(head))), next };
    },
    show: async (input) => detailOf(await journal.read(parseInput(inputs.byId, input).id)),
    async events(input) {
      const { id, from, waitMs } = parseInput(inputs.events, input);
      if (waitMs > 0) await watchers.until(id, (task) => task.revision > from || !isLive(task), waitMs);
      const { head, events } = await journal.events(id, from);
      return { events, revision: head.revision, status: (await journal.summary(head)).status };
    },
    async wait(input) {
      const { id, waitMs } = parseInput(inputs.wait, input);
      return detailOf(await watchers.until(id, (task) => !isLive(task), waitMs));
    },
    cancel: byId(orders.cancel),
    retry: byId(orders.retry),
    recheck: byId(orders.recheck),
    async accept(input) {
      const { id, note } = parseInput(inputs.accept, input);
      refuseSecrets([note], secrets);
      return order(id, (draft) => orders.accept(draft, note));
    },
    async resolve(input) {
      const { id, happened } = parseInput(inputs.resolve, input);
      return order(id, (draft) => orders.resolve(draft, happened));
    },
    async clarify(input) {
      const { id, text } = parseInput(inputs.clarify, input);
      return order(id, (draft) => {
        secrets.addGranted(draft.task.entry.authority.secrets);
        refuseSecrets([text], secrets);
        orders.clarify(draft, text);
      });
    },
    async attend(input) {
      const { id, waiting } = parseInput(inputs.attend, input);
      return detailOf(await work().dispatcher.attend(id, waiting));
    },
    status: async () => ({ serving: working?.dispatcher.serving ?? false }),
    async compact() {
      await journal.store.compact?.();
      return { compacted: journal.store.compact !== undefined };
    },
  };
}
