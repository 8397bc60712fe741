import type { ZodType } from "zod";
import { codedError } from "../contract/errors.js";
import type { OpenMeter } from "../contract/meter.js";
import type { Clarification, Operator } from "../contract/operator.js";
import type { Clock, Host } from "../contract/plugin.js";
import type { OpenIndex } from "../contract/task-index.js";
import type { Worktrees } from "../contract/worktree.js";
import type { Dispatcher } from "../dispatcher/dispatcher.js";
import { type Journal, taskKind } from "../dispatcher/ledger/journal.js";
import type { Folders } from "../dispatcher/workspace/folders.js";
import type { Policy } from "../gates/rules.js";
import type { Secrets } from "../gates/secrets/secrets.js";
import type { Draft } from "../task/draft.js";
import { publicEvent } from "../task/events.js";
import * as orders from "../task/orders.js";
import { assertSeen, hasRunSince, isAttemptAsSeen } from "../task/seen.js";
import { isLive, isOver, type Task } from "../task/state.js";
import * as present from "../task/views/present.js";
import { isDirty, mustSettle } from "../task/writes.js";
import { amend } from "./amend.js";
import { apply } from "./apply.js";
import { Blockers } from "./blockers.js";
import { asWorkspaceFailure, diffOf } from "./changes.js";
import { judgedIn } from "./evidence.js";
import { earlierWorkOf } from "./follow-up.js";
import { holdsIn } from "./holds.js";
import { inputs, parseInput } from "./inputs.js";
import { orderMany } from "./order-many.js";
import { type Intake, refuseSecrets, submit } from "./submit.js";
import { wholeId } from "./task-id.js";
import { undo } from "./undo.js";
import type { Watchers } from "./watchers.js";

/** How long `show` waits for the commit in a worktree whose task has just ended. */
const settleWaitMs = 20_000;

export interface OperatorParts {
  readonly journal: Journal;
  readonly watchers: Watchers;
  readonly folders: Folders;
  readonly secrets: Secrets;
  meter(): Promise<OpenMeter>;
  index(): Promise<OpenIndex>;
  readonly clock: Clock;
  readonly roles: Host["roles"];
  readonly approvalTimeoutMs: number;
  worktrees(): Promise<Worktrees>;
  /** Absent in a host that only reads, or only records orders. */
  readonly working:
    | {
        readonly intake: Intake;
        readonly dispatcher: Dispatcher;
        readonly policy: Policy;
        callService(id: string, name: string, input: unknown): Promise<unknown>;
      }
    | undefined;
}

export function createOperator(parts: OperatorParts): Operator {
  const { journal, watchers, folders, secrets, meter, roles, approvalTimeoutMs, working } = parts;
  const blockers = new Blockers(journal);
  const detailOf = (task: Task) => present.detailOf(task, parts.clock.now());
  const withDetail = <Rest>(outcome: Rest & { task: Task }) =>
    secrets.maskAll({ ...outcome, task: detailOf(outcome.task) });
  /** Parses an input that names a task, or an approval, whose id begins with its task's. */
  async function about<Input extends { id: string }>(schema: ZodType<Input>, given: unknown): Promise<Input> {
    const input = parseInput(schema, given);
    const [prefix = "", ...number] = input.id.split("-");
    return { ...input, id: [await wholeId(prefix, journal.store), ...number].join("-") };
  }
  const order =
    <Input extends { id: string; ifRevision?: number | undefined }>(
      schema: ZodType<Input>,
      decide: (draft: Draft, input: Omit<Input, "ifRevision">) => unknown,
      stillHolds?: (task: Task, input: Input) => boolean,
    ) =>
    async (given: unknown) => {
      const input = await about(schema, given);
      const task = await journal.change(input.id.replace(/-.*/, ""), (draft) => {
        secrets.addGranted(draft.task.entry.authority.secrets);
        refuseSecrets(input, secrets);
        const { ifRevision, ...rest } = input;
        if (!stillHolds?.(draft.task, input)) assertSeen(draft.task, ifRevision);
        return decide(draft, rest);
      });
      // A host that is at work on the task does this as it lets go.
      if (task.writes.hasForked && isOver(task)) await folders.withClaim(task.id, () => folders.dropForks(task));
      return detailOf(task);
    };
  async function steerOrFollowUp(draft: Draft, said: Clarification) {
    if (!isOver(draft.task)) return orders.clarify(draft, said, roles, true);
    const diff = () => diffOf(draft.task, {}, folders.workspaces, secrets);
    orders.followUp(draft, said, roles, await earlierWorkOf(draft.task, said.text, diff));
  }
  const work = () => {
    if (!working) throw codedError("order_refused", "This host was not opened to take or run tasks.");
    return working;
  };

  return {
    async submit(input) {
      return (await submit(parseInput(inputs.submit, input), journal, work().intake, blockers)).map(detailOf);
    },
    async list(input) {
      const query = parseInput(inputs.list, input);
      const { limit, cursor, unfinished, ...filters } = query;
      if (Object.values(filters).some((each) => each !== undefined)) return (await parts.index()).list(query);
      const { heads, next } = await journal.store.list({ kind: taskKind, limit, cursor, unfinished });
      return { tasks: await Promise.all(heads.map((head) => journal.summary(head))), next };
    },
    async show(input) {
      const { id } = await about(inputs.byId, input);
      const found = await journal.outline(id);
      const isSettling = (task: Task) => mustSettle(task) && working?.dispatcher.isRunning(id);
      const task = detailOf(
        isSettling(found) ? await watchers.until(id, (now) => !isSettling(now), settleWaitMs) : found,
      );
      const { worktree, secrets: granted } = task.authority;
      if (!worktree) return task;
      secrets.addGranted(granted);
      const changes = await (await parts.worktrees()).changes(worktree);
      return { ...task, changes: { ...changes, diff: secrets.maskDiff(changes.diff, task.authority) } };
    },
    async events(input) {
      const { id, from, limit, waitMs, outputs } = await about(inputs.events, input);
      if (waitMs > 0) await watchers.until(id, (task) => task.revision > from || !isLive(task), waitMs);
      const { head, more, ...page } = await journal.events(id, from, limit, outputs);
      const events = page.events.map(publicEvent);
      const { status } = await journal.summary(head);
      return more
        ? { events, revision: from + events.length, status, more }
        : { events, revision: head.revision, status };
    },
    async evidence(input) {
      return judgedIn(await about(inputs.evidence, input), journal);
    },
    async wait(input) {
      const { id, waitMs } = await about(inputs.wait, input);
      // A task's last snapshot, and the commit in its worktree, are worth the moment that they take.
      const isSaving = (task: Task) => (isDirty(task) || mustSettle(task)) && working?.dispatcher.isRunning(id);
      return detailOf(await watchers.until(id, (task) => !isLive(task) && !isSaving(task), waitMs));
    },
    cancel: order(inputs.cancel, orders.cancel, hasRunSince),
    retry: order(inputs.retry, orders.retry),
    recheck: order(inputs.recheck, orders.recheck),
    accept: order(inputs.accept, (draft, { note, attempt }) => orders.accept(draft, note, attempt), isAttemptAsSeen),
    resolve: order(inputs.resolve, (draft, { happened }) => orders.resolve(draft, happened)),
    clarify: order(inputs.clarify, (draft, said) => orders.clarify(draft, said, roles)),
    continue: order(inputs.continue, steerOrFollowUp, hasRunSince),
    amend: order(inputs.amend, (draft, input) => amend(draft, input, work().intake, journal.store)),
    approve: order(inputs.approve, (draft, { id }) => orders.approve(draft, id, approvalTimeoutMs)),
    deny: order(inputs.deny, (draft, { id, note }) => orders.deny(draft, id, note)),
    waive: order(inputs.waive, (draft, { outcome, note }) => orders.waive(draft, outcome, note)),
    editPlan: order(inputs.editPlan, (draft, { steps }) => orders.editPlan(draft, steps)),
    replan: order(inputs.replan, (draft, { note }) => orders.replan(draft, note, roles)),
    orderMany: async (input) =>
      orderMany(parseInput(inputs.orderMany, input), journal, (decide) => order(inputs.close, decide)),
    close: order(inputs.close, (draft, { note }) => orders.close(draft, note)),
    reopen: order(inputs.reopen, (draft, { text }) => orders.reopen(draft, text, roles)),
    async diff(given) {
      const input = await about(inputs.diff, given);
      return diffOf(await journal.outline(input.id), input, folders.workspaces, secrets).catch(asWorkspaceFailure);
    },
    undo: async (input) =>
      withDetail(await undo(await about(inputs.undo, input), journal, folders).catch(asWorkspaceFailure)),
    apply: async (input) =>
      withDetail(await apply(await about(inputs.apply, input), journal, folders, secrets).catch(asWorkspaceFailure)),
    holds: () => holdsIn(journal),
    usage: async (input) => (await meter()).days(parseInput(inputs.usage, input).days),
    async callService(given) {
      const { id, name, input } = parseInput(inputs.callService, given);
      return { result: await work().callService(id, name, input) };
    },
    async attend(input) {
      const { id, waiting } = await about(inputs.attend, input);
      return detailOf(await work().dispatcher.attend(id, waiting));
    },
    status: async () => ({ serving: working?.dispatcher.serving ?? false, noSandbox: working?.policy.noSandbox() }),
    async compact() {
      await journal.store.compact?.();
      return { compacted: journal.store.compact !== undefined };
    },
  };
}
