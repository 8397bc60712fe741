import type { Operator, TaskDetail, Worktree } from "@docket-agent/core";
import { eventsSince } from "@docket-agent/kit/service";
import { baseBranch, noSuchBase } from "./base.js";
import { concernsOf } from "./git/concerns.js";
import { Outbound } from "./git/outbound.js";
import { whyNoNewPull } from "./other-pulls.js";
import type { Parts } from "./parts.js";
import { digestOf, type Link, linkOf, type Outcome } from "./records.js";
import { inTurn } from "./turns.js";
import { verifiedWork } from "./verified.js";
import { defused, pullBody } from "./wording.js";

interface Work {
  readonly link: Link;
  readonly task: TaskDetail;
  readonly worktree: Worktree;
  readonly base: string;
  readonly commit: string;
}

/** The request and its clarifications, less what was passed on from somebody else. */
async function ownTextsOf(operator: Operator, { id, task, origin }: TaskDetail): Promise<string[]> {
  const { events } = await eventsSince(operator, id, 0);
  const added = events.flatMap((event) => (event.type === "clarified" && event.origin === undefined ? event.text : []));
  return origin === undefined ? [task, ...added] : added;
}

/** Resolves to nothing once the forge's branch has the commit. Two nodes may do this at once. */
async function push(parts: Parts, outbound: Outbound, work: Work): Promise<Outcome | undefined> {
  const { context, repository } = parts;
  const { link, task, worktree, base, commit } = work;
  const { id, revision } = task;
  const { branch } = worktree;
  const stopped = (why: string, advice: string, next = `docket forge send ${id}`): Outcome => ({
    type: "stopped",
    revision,
    why,
    advice,
    next,
  });

  const local = await outbound.refsIn(worktree.gitFolder);
  if ((local.get(`refs/heads/${branch}`) ?? commit) !== commit) {
    const advice = `Move ${branch} back to ${commit.slice(0, 12)}.`;
    return stopped("Its branch has moved since the work was verified.", advice);
  }
  local.delete(`refs/heads/${branch}`);

  const [baseTip, tip] = await outbound.fetch(base, branch);
  if (!baseTip) throw noSuchBase(parts, base);
  if (tip && (await outbound.isAncestor(commit, tip))) return undefined;
  if (!tip && (await outbound.isAncestor(commit, baseTip))) return { type: "unchanged", revision };
  if (tip && !(await outbound.isAncestor(tip, commit))) {
    const why = "The branch on the forge has commits that the task lacks, and Docket never forces a push.";
    const next = `docket continue ${id} "Merge commit ${tip.slice(0, 12)}."`;
    return stopped(why, "Run git fetch in the checkout.", next);
  }

  const concerns = await concernsOf(outbound, {
    commit,
    there: tip ? [baseTip, tip] : [baseTip],
    others: [worktree.base, ...local.values()],
    issue: link.issue,
    ownTexts: await ownTextsOf(context.operator, task),
    ciPaths: repository.ciPaths,
    mask: (text) => context.mask(text, task.authority.secrets),
  });
  const digest = digestOf(link.url, base, branch, commit, concerns);
  if (concerns.length > 0 && link.approved !== digest) return { type: "held", revision, commit, concerns, digest };

  const refusal = await outbound.push(commit, branch);
  if (!refusal || (await outbound.fetch(branch))[0] === commit) return undefined;
  return stopped("The forge refused the push.", `It said: ${refusal}`);
}

/**
 * Sends a completed task's work as its one pull request, and records what came of that. It can be cut off anywhere and
 * called again. It records nothing while the work is not yet committed, or another node has the turn.
 */
export async function publish(parts: Parts, link: Link, task: TaskDetail): Promise<void> {
  const { host, context, repository, forge, signal } = parts;
  const { id, revision, generation } = task;
  const worktree = task.authority.worktree as Worktree;
  const stored = linkOf(context.records, id);
  const isLater = (saved: Link) => (saved.outcome?.revision ?? 0) >= revision;
  // An approval that was given meanwhile must not be undone by a node that had not seen it.
  const record = async (outcome: Outcome) =>
    void (await stored.change(outcome.type, (saved) =>
      isLater(saved) || saved.approved !== link.approved ? undefined : { outcome },
    ));

  const verified = await verifiedWork(context.operator, task, worktree, link.sent?.revision);
  if (!verified) return;
  const { commit, files, fault } = verified;
  if (fault) return record({ type: "stopped", revision, ...fault });
  if (!commit) return record({ type: "unchanged", revision });
  if (commit === link.sent?.commit) {
    return record({ type: generation === link.sent.generation ? "sent" : "unchanged", revision });
  }

  const base = await baseBranch(parts);
  // Asked first, so that a pull request which another node opens meanwhile is found below to be this task's own.
  const why = link.issue && !link.pull ? await whyNoNewPull(parts, link.issue) : undefined;
  // A host may have died before it could note the pull request, which has been closed since.
  const unnoted = link.pull ? undefined : await forge.findPull(worktree.branch, base);
  if (unnoted && unnoted.state !== "open") {
    await stored.change("ended", () => ({ pull: { number: unnoted.number, url: unnoted.html_url }, isEnded: true }));
    return;
  }
  if (why && !unnoted) return record({ type: "stopped", revision, why, advice: "", next: `docket forge send ${id}` });
  const work = { link, task, worktree, base, commit };
  const unsent = await Outbound.with(host, repository, worktree, signal, (outbound) => push(parts, outbound, work));
  if (unsent) return record(unsent);

  const body = pullBody(link, task, commit, files, context.mask);
  await inTurn<Link>(parts, stored, "sent", isLater, async (saved, assertInTime) => {
    const known = saved.pull?.number ?? (await forge.findPull(worktree.branch, base))?.number;
    assertInTime();
    const { number, html_url: url } = known
      ? await forge.describePull(known, body)
      : await forge.openPull({ head: worktree.branch, base, title: defused(context.mask(task.title)), body });
    host.log.info({ task: id, commit, pull: url }, "a task's work was sent");
    return { pull: { number, url }, sent: { commit, generation, revision }, outcome: { type: "sent", revision } };
  });
}
