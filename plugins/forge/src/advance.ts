import { findTask } from "@docket-agent/kit/service";
import { followUp } from "./follow-ups.js";
import { showHold } from "./holds.js";
import type { Parts } from "./parts.js";
import { publish } from "./publish.js";
import { linkOf, threadOf } from "./records.js";
import { say } from "./turns.js";
import { noteFor } from "./wording.js";

/**
 * Does whatever the task and its thread call for, from how they stand now. It keeps nothing between calls, so any node
 * can do it, at any time. With `onlyPublish` it neither comments nor reads comments.
 */
export const advance = (parts: Parts, id: string, onlyPublish = false): Promise<void> =>
  moveOn(parts, id, onlyPublish).finally(() => showHold(parts.context, id));

async function moveOn(parts: Parts, id: string, onlyPublish: boolean): Promise<void> {
  const { context, forge } = parts;
  const stored = linkOf(context.records, id);
  let link = await stored.read();
  if (!link || link.isEnded) return;
  const task = await findTask(context.operator, id);
  const before = threadOf(link);
  // A push after a merge would bring back a branch that was deleted.
  if (!task || (before && (await forge.issue(before))?.state !== "open")) {
    await stored.change("ended", () => ({ isEnded: true }));
    return;
  }

  if (task.status === "completed" && link.outcome?.revision !== task.revision) {
    await publish(parts, link, task);
    link = await stored.read();
    // A follow-up would reopen the task before this work is sent.
    if (link?.outcome?.revision !== task.revision) return;
  }
  const thread = threadOf(link);
  if (onlyPublish || !thread) return;
  const note = noteFor(link, task, (text) => context.mask(text, task.authority.secrets));
  if (note && !(await say(parts, stored, thread, note))) return;
  await followUp(parts, link, task, note?.takesReply ? note : undefined);
}
