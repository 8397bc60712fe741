import type { CodedError } from "@docket-agent/core";
import * as z from "zod";
import type { Repository } from "../config.js";
import { type Client, unlessGone } from "./client.js";
import { comment, type Dialect, issue, lineComment, pathOf, pull, review, text, time, user } from "./forge.js";

const entry = z
  .object({
    id: z.int(),
    type: z.string(),
    user,
    body: text,
    created_at: time,
    label: z.object({ name: z.string() }).nullish(),
    old_title: text,
  })
  .transform(({ id, type, user, body, created_at, label, old_title }) => {
    const oldTitle = type === "change_title" ? old_title : undefined;
    return { id, user, at: created_at, label: label?.name, isAdded: body === "1", oldTitle };
  });

/** Each version's label is HTML, with its time in an attribute. The oldest version is the issue as it was opened. */
const versionTime = z
  .object({ name: z.string() })
  .transform(({ name }) => [...name.matchAll(/<relative-time [^>]*datetime="([^"]+)"/g)].at(-1)?.[1])
  .pipe(time);
const versions = z.object({ results: z.array(versionTime).nullable() });

/** Forgejo has the same API. */
export function gitea(client: Client, repository: Repository): Dialect {
  const path = pathOf(repository);
  const labels = encodeURIComponent(repository.label);
  return {
    // A label that the repository lacks is ignored, and every issue is listed.
    labelledIssues: () => client.listUntilEmpty(`${path}/issues?state=open&type=issues&labels=${labels}`, issue),
    openedBy: (login, filter) =>
      client.listUntilEmpty(`${path}/issues?type=pulls&created_by=${login}&${filter}`, issue),
    history: (number) => client.listUntilEmpty(`${path}/issues/${number}/timeline`, entry),
    /**
     * The API does not tell an edit from any other change. The list behind the web page's "edited" menu does, but it
     * takes no token, so it is there only for a public repository.
     */
    async editedAt({ number, updated_at }) {
      try {
        const address = `${repository.url}/issues/${number}/content-history/list?comment_id=0`;
        const { results } = await client.get(address, versions);
        return { at: Math.max(0, ...(results ?? [])), isExact: true };
      } catch (thrown) {
        const { code, transient } = thrown as CodedError;
        if (transient || (code !== "http_status" && code !== "reply_malformed")) throw thrown;
        return { at: updated_at, isExact: false };
      }
    },
    // The API does not say who edited. A review has no `created_at`, and is given as it was submitted.
    writerOf: async ({ user, created_at, updated_at }) => (!created_at || updated_at === created_at ? user : undefined),
    // This list has no pages.
    comments: (thread) => client.get(`${path}/issues/${thread}/comments`, z.array(comment)),
    async reviews(number) {
      const counted = review.extend({ comments_count: z.int() });
      const reviews = await client.listUntilEmpty(`${path}/pulls/${number}/reviews`, counted);
      const onLines = [];
      // A reply belongs to the review that began its thread, whoever wrote that.
      for (const { id, state, comments_count } of reviews) {
        if (state === "PENDING" || comments_count === 0) continue;
        onLines.push(...(await client.get(`${path}/pulls/${number}/reviews/${id}/comments`, z.array(lineComment))));
      }
      return { reviews, onLines: onLines.sort((a, b) => a.id - b.id) };
    },
    findPull: (branch, base) => unlessGone(client.get(`${path}/pulls/${encodeURIComponent(base)}/${branch}`, pull)),
  };
}
