import * as z from "zod";
import type { Repository } from "../config.js";
import type { Client } from "./client.js";
import { comment, type Dialect, issue, lineComment, pathOf, pull, review, time, user } from "./forge.js";

const event = z
  .object({
    id: z.int(),
    event: z.string(),
    actor: user,
    created_at: time,
    label: z.object({ name: z.string() }).optional(),
    rename: z.object({ from: z.string() }).optional(),
  })
  .transform(({ id, event, actor, created_at, label, rename }) => {
    return {
      id,
      user: actor,
      at: created_at,
      label: label?.name,
      isAdded: event === "labeled",
      oldTitle: rename?.from,
    };
  });

/** The REST API does not say when a body was edited. */
const query = `query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issue(number: $number) { lastEditedAt } }
}`;
const lastEdit = z.object({
  data: z.object({ repository: z.object({ issue: z.object({ lastEditedAt: time.nullable() }) }) }),
});

const editorQuery = `query($id: ID!) { node(id: $id) { ... on Comment { lastEditedAt editor { login } } } }`;
const lastEditor = z.object({
  data: z.object({ node: z.object({ lastEditedAt: time.nullable(), editor: user }) }),
});

export function github(client: Client, repository: Repository): Dialect {
  const { api, owner, name, label } = repository;
  const path = pathOf(repository);
  const graphql = `${api.replace(/\/v3$/, "")}/graphql`;
  return {
    labelledIssues: () => client.list(`${path}/issues?state=open&labels=${encodeURIComponent(label)}`, issue),
    openedBy: (login, filter) => client.list(`${path}/issues?creator=${login}&${filter}`, issue),
    history: async (number) =>
      (await client.list(`${path}/issues/${number}/events`, event)).sort((a, b) => a.at - b.at || a.id - b.id),
    async editedAt({ number }) {
      const request = { query, variables: { owner, name, number } };
      const { data } = await client.send("POST", graphql, request, lastEdit);
      return { at: data.repository.issue.lastEditedAt ?? 0, isExact: true };
    },
    async writerOf({ user, node_id: id }) {
      const { node } = (await client.send("POST", graphql, { query: editorQuery, variables: { id } }, lastEditor)).data;
      return node.lastEditedAt === null ? user : node.editor;
    },
    comments: (thread) => client.list(`${path}/issues/${thread}/comments`, comment),
    async reviews(number) {
      const reviews = await client.list(`${path}/pulls/${number}/reviews`, review);
      const inReview = lineComment.extend({ pull_request_review_id: z.int().nullable() });
      const onLines = await client.list(`${path}/pulls/${number}/comments`, inReview);
      // The token's own user is shown their drafts. A review that came between the two reads waits for the next poll.
      const submitted = new Set(reviews.flatMap(({ id, state }) => (state === "PENDING" ? [] : id)));
      return { reviews, onLines: onLines.filter(({ pull_request_review_id: id }) => !id || submitted.has(id)) };
    },
    async findPull(branch) {
      return (await client.list(`${path}/pulls?state=all&head=${encodeURIComponent(`${owner}:${branch}`)}`, pull))[0];
    },
  };
}
