import type { CodedError, TaskDetail } from "@docket-agent/core";
import { quoted } from "@docket-agent/kit/excerpt";
import type { Comment } from "./api/forge.js";
import type { Parts } from "./parts.js";
import { digestOf, type Link, linkOf, threadOf } from "./records.js";
import { inTurn, isNote, type Note, placeOf, say } from "./turns.js";
import { quote } from "./wording.js";

/** The task keeps this among its clarifications, which is how a comment is known to have reached it. */
const headingOf = ({ user, id }: Comment) => `${user} wrote (${id})`;

const hasReached = ({ clarifications }: TaskDetail, comment: Comment) =>
  clarifications.some((text) => text.includes(headingOf(comment)));

function textOf(comment: Comment): string {
  const { path, diff_hunk = "", body } = comment;
  const line = quoted(diff_hunk.trimEnd().split("\n").at(-1) ?? "", 300);
  return `${headingOf(comment)}${path ? ` on ${quoted(path, 300)}, at the diff line ${line}` : ""}:\n${body.trim()}`;
}

/** On a pull request every comment counts. On an issue people also talk among themselves, so only a reply does. */
async function commentsFor(parts: Parts, { pull, issue }: Link, question: Note | undefined): Promise<Comment[]> {
  if (pull) return parts.forge.feedback(pull.number);
  if (!issue || !question) return [];
  const comments = await parts.forge.comments(issue);
  const at = await placeOf(parts, comments, question);
  return at < 0 ? [] : comments.slice(at + 1);
}

/** Gives the task what the people have newly said, once. `question` is Docket's comment that awaits a reply. */
export async function followUp(parts: Parts, link: Link, task: TaskDetail, question: Note | undefined): Promise<void> {
  const { context, repository, forge } = parts;
  const { id } = task;
  const stored = linkOf(context.records, id);
  const heard = (saved: Link, more: readonly Comment[]) => ({
    heard: [...new Set([...saved.heard, ...more.map((each) => each.id)])],
  });
  const turnDown = async (refused: readonly Comment[], why: string) => {
    const note = { key: digestOf(id, refused[0]?.id), text: `Docket task \`${id}\` ${why}` };
    if (!(await say(parts, stored, threadOf(link) as number, note))) return;
    await stored.change("refused", (saved) => heard(saved, refused));
  };
  const unheard = (await commentsFor(parts, link, question)).filter(
    (each) =>
      repository.people.includes(each.user) && !isNote(each) && each.body.trim() && !link.heard.includes(each.id),
  );
  const comments: Comment[] = [];
  for (const each of unheard) {
    if (hasReached(task, each) || repository.people.includes((await forge.writerOf(each)) ?? "")) comments.push(each);
    else
      await turnDown(
        [each],
        `has not taken a comment by ${each.user}, since somebody else may have edited it. Post it again.`,
      );
  }
  if (comments.length === 0) return;

  let refusal: string | undefined;
  const isHeard = (saved: Link) => comments.every((each) => saved.heard.includes(each.id));
  await inTurn(parts, stored, "heard", isHeard, async (saved, assertInTime) => {
    const now = await context.operator.wait({ id, waitMs: 0 });
    const { status, closed, undone } = now;
    const fresh = comments.filter((each) => !saved.heard.includes(each.id) && !hasReached(now, each));
    // What the operator has stopped, only the operator starts again.
    if (fresh.length === 0 || status === "cancelled" || closed || undone) return heard(saved, comments);
    assertInTime();
    try {
      // With an origin, core knows that these are not the operator's words. A task that was sent may have none.
      const origin = task.origin ?? `forge/${parts.project}`;
      await context.operator.continue({ id, text: fresh.map(textOf).join("\n\n"), origin });
    } catch (thrown) {
      const { code, message } = thrown as CodedError;
      if (code !== "input_invalid" && code !== "order_refused") throw thrown;
      refusal = code === "input_invalid" ? message : `The task takes no follow-up now. See: docket show ${id}`;
      return {};
    }
    return heard(saved, comments);
  });
  if (refusal) await turnDown(comments, `could not take the latest comments.\n\n${quote(refusal, context.mask)}`);
}
