import type { Authority, CodedError, Worktree } from "@docket-agent/core";
import { oneLine } from "@docket-agent/kit/layout";
import { taskPages } from "@docket-agent/kit/service";
import type { Happening, Issue } from "./api/forge.js";
import { fetchBase } from "./base.js";
import { whyNoNewPull } from "./other-pulls.js";
import type { Parts } from "./parts.js";
import { digestOf, linkOf, type Taken, takenOf } from "./records.js";
import { say } from "./turns.js";
import { defused, quote } from "./wording.js";

/** How far the clocks of two nodes may differ. */
const clockSlackMs = 3_600_000;

/** The task's origin, and its key. */
const originOf = ({ repository }: Parts, issue: number) =>
  `forge/${repository.url.replace(/^\w+:\/\//, "").toLowerCase()}#${issue}`;

/** The task of a host that died, or of another node. The issue may have changed since, so its key would not find it. */
async function submittedSince(parts: Parts, issue: number, triedAt: number): Promise<string | undefined> {
  for await (const tasks of taskPages(parts.context.operator, { limit: 200 })) {
    const found = tasks.find(({ origin }) => origin === originOf(parts, issue));
    if (found) return found.id;
    if (tasks.some(({ createdAt }) => Date.parse(createdAt) <= triedAt - clockSlackMs)) break;
  }
  return undefined;
}

/** The issue's text when the label was put on, or why that cannot be known. */
async function asLabelled(
  { forge, repository }: Parts,
  issue: Issue,
  labelling: Happening,
  later: readonly Happening[],
) {
  const { at, isExact } = await forge.editedAt(issue);
  // Times are in whole seconds. An edit in the label's second may have come after it, and a label is itself a change.
  if (isExact && at >= labelling.at) return { refusal: "It was edited after it was labelled." };
  if (at > labelling.at) return { refusal: "It changed after it was labelled, and the forge does not say how." };
  const title = later.find(({ oldTitle }) => oldTitle !== undefined)?.oldTitle ?? issue.title;
  // The first line becomes the subject of a commit.
  const parts = [defused(oneLine(title, 300)), issue.body.trim(), `(Issue ${issue.number} of ${repository.url})`];
  return { text: parts.filter(Boolean).join("\n\n") };
}

/** With an origin and no `verbatim`, core knows that these are not the operator's words. */
async function submit(parts: Parts, issue: number, text: string, triedAt: number) {
  const { context, project } = parts;
  const origin = originOf(parts, issue);
  const base = await fetchBase(parts, (await assertUsable(parts)).worktree as Worktree);
  try {
    const [task] = await context.operator.submit({
      tasks: [{ task: text, project, worktree: true, key: origin }],
      origin,
      base,
    });
    return { task: task?.id };
  } catch (thrown) {
    const { code, message } = thrown as CodedError;
    if (code !== "key_conflict" && code !== "input_invalid") throw thrown;
    const task = await submittedSince(parts, issue, triedAt);
    if (!task) await assertUsable(parts, base);
    return { task, refusal: `Its text was refused:\n\n${quote(message, context.mask)}` };
  }
}

/** A fault in the project's settings is the operator's, so it throws and the issue is not told. */
export const assertUsable = ({ context, project }: Parts, base?: string): Promise<Authority> =>
  context.checkTask({ task: "Resolve an issue.", project, worktree: true }, { base });

/** Starts the issue's one task, if the last to put the label on is one of the people. False means: try again. */
export async function takeIn(parts: Parts, issue: Issue): Promise<boolean> {
  const { host, context, forge, repository } = parts;
  const { number } = issue;
  const stored = takenOf(context.records, repository.url, issue.id);
  const taken: Taken = (await stored.read()) ?? {};
  const started = async (task: string) => {
    await linkOf(context.records, task).create({ task, url: repository.url, issue: number, heard: [] });
    await stored.change("submitted", (saved) => (saved.task ? undefined : { task }));
    host.log.info({ issue: number, task }, "an issue became a task");
    return true;
  };
  if (taken.task) {
    await linkOf(context.records, taken.task).change("found_again", ({ url, issue, isEnded, pull }) => {
      // One that was transferred to another repository has a new number, and its pull request stays behind.
      if (issue !== number) return undefined;
      if (url !== repository.url) return { url: repository.url };
      return isEnded && !pull ? { isEnded: false } : undefined;
    });
    return true;
  }
  const earlier = taken.triedAt && (await submittedSince(parts, number, taken.triedAt));
  if (earlier) return started(earlier);

  const history = await forge.history(number);
  const at = history.findLastIndex(({ label }) => label?.toLowerCase() === repository.label.toLowerCase());
  const labelling = history[at];
  // The history may lag behind the list.
  if (!labelling?.isAdded) return false;
  if (!repository.people.includes(labelling.user) || labelling.id === taken.refused) return true;
  // An edit that came between the list and this labelling would otherwise be missed.
  const current = await forge.issue(number);
  if (current?.updated_at !== issue.updated_at || current.body !== issue.body || current.title !== issue.title)
    return false;

  const triedAt = (await stored.create({ triedAt: host.clock.now() }))?.triedAt ?? 0;
  const whyNot = await whyNoNewPull(parts, number, labelling.at);
  const { text, refusal: unknown } = whyNot
    ? { text: undefined, refusal: whyNot }
    : await asLabelled(parts, issue, labelling, history.slice(at + 1));
  const { task, refusal = unknown } = text === undefined ? {} : await submit(parts, number, text, triedAt);
  if (task) return started(task);
  const note = {
    key: digestOf(number, labelling.id),
    text: `Docket has not taken this issue. ${refusal}\n\nRead it again, then take the label off and put it back.`,
  };
  if (!(await say(parts, stored, number, note))) return false;
  await stored.change("refused", () => ({ refused: labelling.id }));
  return true;
}
