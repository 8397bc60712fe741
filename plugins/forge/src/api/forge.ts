import * as z from "zod";
import type { Repository } from "../config.js";
import { type Client, unlessGone } from "./client.js";

/** In lower case, and empty for an account that is gone. */
export const user = z
  .object({ login: z.string() })
  .nullish()
  .transform((given) => given?.login.toLowerCase() ?? "");
export const text = z
  .string()
  .nullish()
  .transform((given) => given ?? "");
export const time = z.iso.datetime({ offset: true }).transform((given) => Date.parse(given));

export const issue = z.object({
  id: z.int(),
  number: z.int(),
  state: z.string(),
  title: z.string(),
  body: text,
  updated_at: time,
  labels: z.array(z.union([z.string(), z.object({ name: text }).transform(({ name }) => name)])).nullish(),
  pull_request: z.unknown().optional(),
});
export type Issue = z.output<typeof issue>;

export const pull = z.object({ number: z.int(), state: z.string(), html_url: z.string() });
export type Pull = z.output<typeof pull>;

export const comment = z.object({
  id: z.int(),
  user,
  body: text,
  node_id: z.string().optional(),
  created_at: time.optional(),
  updated_at: time.optional(),
});
export const review = comment.extend({ state: z.string() });
export const lineComment = comment.extend({ path: z.string(), diff_hunk: text });

export interface Comment extends Omit<z.output<typeof comment>, "id"> {
  /** Unique in the repository, among every kind of comment. */
  readonly id: string;
  /** For a comment on a line: its file, and the diff that ends with that line. */
  readonly path?: string | undefined;
  readonly diff_hunk?: string | undefined;
}

/** One entry of an issue's history. */
export interface Happening {
  readonly id: number;
  readonly user: string;
  readonly at: number;
  /** The label that was put on, or taken off. */
  readonly label?: string | undefined;
  readonly isAdded?: boolean | undefined;
  readonly oldTitle?: string | undefined;
}

/** What GitHub and Gitea do differently. */
export interface Dialect {
  /** It may give others too. */
  labelledIssues(): Promise<Issue[]>;
  /** The pull requests that a user has opened, as issues, and perhaps their issues too. `filter` is part of a query. */
  openedBy(user: string, filter: string): Promise<Issue[]>;
  /** Oldest first. */
  history(issue: number): Promise<Happening[]>;
  /** The latest time at which the body may have been edited. It is asked after the issue was read. */
  editedAt(issue: Issue): Promise<{ at: number; isExact: boolean }>;
  /** Who last wrote a comment's text, or nothing if that is not known. Whoever can push can edit anybody's. */
  writerOf(comment: Comment): Promise<string | undefined>;
  comments(thread: number): Promise<z.output<typeof comment>[]>;
  reviews(pull: number): Promise<{ reviews: z.output<typeof review>[]; onLines: z.output<typeof lineComment>[] }>;
  /** Open or not. */
  findPull(branch: string, base: string): Promise<Pull | undefined>;
}

export const pathOf = ({ owner, name }: Repository): string => `/repos/${owner}/${name}`;

const named = <Item extends { id: number }>(kind: string, items: readonly Item[]) =>
  items.map((item) => ({ ...item, id: `${kind}-${item.id}` }));

/** A repository on its forge. A thread is an issue or a pull request. */
export function forgeOf(client: Client, repository: Repository, dialect: Dialect) {
  const path = pathOf(repository);
  const label = repository.label.toLowerCase();
  let login: string | undefined;
  async function self() {
    login ??= await client.get("/user", user);
    return login;
  }
  const comments = async (thread: number): Promise<Comment[]> => named("comment", await dialect.comments(thread));
  const defaultBranch = async () => (await client.get(path, z.object({ default_branch: z.string() }))).default_branch;
  return {
    history: dialect.history,
    editedAt: dialect.editedAt,
    writerOf: dialect.writerOf,
    findPull: dialect.findPull,
    comments,
    /** Oldest first. */
    labelledIssues: async () =>
      (await dialect.labelledIssues())
        .filter((each) => !each.pull_request && each.labels?.some((name) => name.toLowerCase() === label))
        .sort((a, b) => a.number - b.number),
    /** Nothing if it is gone. A token that has lost the whole repository gets a 404 too, and that throws. */
    async issue(number: number): Promise<Issue | undefined> {
      const found = await unlessGone(client.get(`${path}/issues/${number}`, issue));
      if (!found) await defaultBranch();
      return found;
    },
    self,
    ownPulls: async (filter: string) =>
      (await dialect.openedBy(encodeURIComponent(await self()), filter)).filter((each) => each.pull_request),
    defaultBranch,
    /** All that people have said on a pull request, but for drafts and the words of an approval. */
    async feedback(number: number): Promise<Comment[]> {
      const { reviews, onLines } = await dialect.reviews(number);
      const asking = reviews.filter(({ state }) => /COMMENT|CHANGES/.test(state));
      return [...named("review", asking), ...named("line", onLines), ...(await comments(number))];
    },
    comment: (thread: number, body: string) =>
      client.send("POST", `${path}/issues/${thread}/comments`, { body }, z.unknown()),
    openPull: (fields: { head: string; base: string; title: string; body: string }) =>
      client.send("POST", `${path}/pulls`, fields, pull),
    describePull: (number: number, body: string) => client.send("PATCH", `${path}/pulls/${number}`, { body }, pull),
  };
}
export type Forge = ReturnType<typeof forgeOf>;
