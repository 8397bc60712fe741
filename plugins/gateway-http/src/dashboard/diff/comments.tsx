import type { TaskDetail } from "@docket-agent/core";
import { Problem } from "../parts/basics.js";
import { Name } from "../parts/exact-text.js";
import { Field, Form } from "../parts/field.js";
import { count } from "../parts/format.js";
import { plainWords } from "../parts/plain-words.js";
import { setDraft, useDraft } from "../state/drafts.js";
import { useOrder } from "../state/order.js";

export interface Line {
  readonly path: string;
  readonly number: number;
  readonly isRemoved: boolean;
  /** So that a comment does not move to other code when the diff changes. */
  readonly content: string;
}

export interface Comment extends Line {
  readonly text: string;
}

export type Commented = Pick<TaskDetail, "id" | "title" | "revision">;

export const isSameLine = (a: Line, b: Line): boolean =>
  a.path === b.path && a.number === b.number && a.isRemoved === b.isRemoved && a.content === b.content;

export const placeOf = ({ number, isRemoved }: Line): string => `${isRemoved ? "removed line" : "line"} ${number}`;

/** It quotes no code: a follow-up counts as the operator's own words, and a model wrote that code. */
const followUpOf = (comments: readonly Comment[]) =>
  comments.map((each) => `In ${JSON.stringify(each.path)}, ${placeOf(each)}: ${each.text.trim()}`).join("\n\n");

/** A task's unsent comments on lines of its diff. */
export function useComments(task: Commented | undefined) {
  const name = `${task?.id}/comments`;
  const all = useDraft<readonly Comment[]>(name) ?? [];
  const others = (line: Line) => all.filter((each) => !isSameLine(each, line));
  return {
    all,
    written: all.filter(({ text }) => text.trim()),
    write: (line: Line, text: string) =>
      setDraft(
        name,
        others(line).length < all.length
          ? all.map((each) => (isSameLine(each, line) ? { ...line, text } : each))
          : [...all, { ...line, text }],
      ),
    remove: (line: Line) => setDraft(name, others(line)),
    clear: () => setDraft(name, undefined),
  };
}

function useSending(task: Commented) {
  const { written, clear } = useComments(task);
  const { give, busy, fault } = useOrder();
  const label = `Send ${count(written.length || 1, "comment")} as a follow-up`;
  async function send() {
    if (written.length === 0) return;
    const [body, done] = [{ text: followUpOf(written) }, `Sent ${count(written.length, "comment")}.`];
    if (await give({ label, path: `tasks/${task.id}/continue`, body, task, revision: task.revision, done }, true))
      clear();
  }
  const button = (
    <button type="submit" class="primary" aria-disabled={busy || written.length === 0}>
      {label}
    </button>
  );
  return { send, button, fault: fault && plainWords(fault.message) };
}

export function CommentBox({ task, comment }: { task: Commented; comment: Comment }) {
  const { write, remove } = useComments(task);
  const { send, button, fault } = useSending(task);
  return (
    <Form class="ask" submit={send} leave={() => comment.text === "" && remove(comment)}>
      <Field
        label={`Comment on ${placeOf(comment)}`}
        rows={2}
        value={comment.text}
        set={(text) => write(comment, text)}
        fault={fault}
        takesFocus={comment.text === ""}
      />
      <div class="row">
        {button}
        <button type="button" onClick={() => remove(comment)}>
          Discard
        </button>
      </div>
    </Form>
  );
}

/** All of them, including those whose lines are folded away or no longer in the diff. */
export function UnsentComments({ task }: { task: Commented }) {
  const { written, remove } = useComments(task);
  const { send, button, fault } = useSending(task);
  if (written.length === 0) return null;
  return (
    <Form class="card unsent" submit={send}>
      <h3>Your comments</h3>
      {written.map((comment, index) => (
        <div key={index} class="row top">
          <p class="grow text">
            <Name is={comment.path} />, {placeOf(comment)}: {comment.text}
          </p>
          <button type="button" class="quiet" onClick={() => remove(comment)}>
            Discard
          </button>
        </div>
      ))}
      <Problem text={fault} />
      <div class="row">{button}</div>
    </Form>
  );
}
