import type { Host, ServiceContext } from "@docket-agent/core";
import { parseInput } from "@docket-agent/kit/service/calls";
import * as z from "zod";
import { type Link, linkOf, openLinks } from "./records.js";
import type { Watcher } from "./watcher.js";

export interface LinkView extends Pick<Link, "task" | "issue" | "pull" | "outcome" | "isEnded"> {
  readonly project: string;
  readonly status: string;
  /** The commit that the pull request has. */
  readonly sent: string | undefined;
  /** Why the latest try failed. */
  readonly problem: string | undefined;
}

export interface Listing {
  readonly projects: readonly {
    readonly project: string;
    readonly url: string;
    readonly problem: string | undefined;
  }[];
  readonly tasks: readonly LinkView[];
}

const sending = z.strictObject({ task: z.string(), to: z.string().trim().optional() });
const approving = z.strictObject({
  task: z.string(),
  commit: z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^[0-9a-f]{12,64}$/, "must be at least 12 characters of the commit's id, as docket forge shows it"),
});

/** What `callService` answers, by name. */
export function callsOf(host: Host, { operator, records }: ServiceContext, watchers: readonly Watcher[]) {
  const refused = (why: string) => host.error("order_refused", `${why}\nNothing was pushed.`);
  const watcherOf = (link: Link) => watchers.find((each) => each.owns(link));

  async function viewOf(watcher: Watcher, link: Link): Promise<LinkView> {
    const { task, issue, pull, isEnded } = link;
    const { status, revision } = await operator.wait({ id: task, waitMs: 0 });
    const outcome = link.outcome?.revision === revision ? link.outcome : undefined;
    const [{ project }, problem] = [watcher.parts, watcher.problem(task)];
    return { project, task, status, issue, pull, sent: link.sent?.commit, outcome, isEnded, problem };
  }

  async function publishNow(id: string): Promise<LinkView> {
    const stored = linkOf(records, id);
    const link = (await stored.read()) as Link;
    const watcher = watcherOf(link);
    if (!watcher) throw refused(`Task ${id} belongs to ${link.url}, which is no longer in plugins.forge.projects.`);
    await watcher.publishNow(id);
    return viewOf(watcher, (await stored.read()) ?? link);
  }

  function watcherNamed(name: string | undefined, id: string): Watcher {
    const watcher = watchers.find(({ parts }) => parts.project.toLowerCase() === name?.toLowerCase());
    if (watcher) return watcher;
    const what = name ? `The project ${name} has no forge.` : `Task ${id} is in no project.`;
    throw refused(`${what} Name one of these with --to: ${watchers.map(({ parts }) => parts.project).join(", ")}`);
  }

  return {
    async list(): Promise<Listing> {
      const views = (await openLinks(records)).flatMap((link) => {
        const watcher = watcherOf(link);
        return watcher ? viewOf(watcher, link) : [];
      });
      return {
        projects: watchers.map((each) => {
          return { project: each.parts.project, url: each.parts.repository.url, problem: each.problem() };
        }),
        tasks: await Promise.all(views),
      };
    },

    async send(input: unknown) {
      const { task, to } = parseInput(host, sending, input);
      const { id, status, project, authority } = await operator.show({ id: task });
      if (!authority.worktree) throw refused(`Task ${id} has no worktree, and so no branch. Run it with --worktree.`);
      if (status !== "completed") throw refused(`Task ${id} is ${status}, and only completed work is sent.`);
      const stored = linkOf(records, id);
      const link = await stored.read();
      const own = link && watcherOf(link);
      const watcher = own && !to ? own : watcherNamed(to ?? project, id);
      if (own && own !== watcher) throw refused(`Task ${id} already belongs to ${link.url}.`);
      const { url } = watcher.parts.repository;
      // Its url was wrong, or has changed. Numbers from the old one mean nothing here.
      const moved = own ? {} : { url, issue: undefined, pull: undefined, sent: undefined };
      if (link) await stored.change("asked", () => ({ ...moved, isEnded: false, outcome: undefined }));
      else await stored.create({ task: id, url, heard: [] });
      return publishNow(id);
    },

    async approve(input: unknown) {
      const { task, commit } = parseInput(host, approving, input);
      const { id, revision } = await operator.wait({ id: task, waitMs: 0 });
      const nothingHeld = refused(`Task ${id} has no push that waits for approval. See: docket forge`);
      const link = await linkOf(records, id).change("approved", ({ outcome }) => {
        if (outcome?.type !== "held" || outcome.revision !== revision) throw nothingHeld;
        if (!outcome.commit.startsWith(commit)) throw refused(`What waits is not ${commit}. See: docket forge`);
        return { approved: outcome.digest, outcome: undefined };
      });
      if (!link) throw nothingHeld;
      return publishNow(id);
    },
  };
}
