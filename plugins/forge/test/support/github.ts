import { spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { temporaryFolder } from "@docket-agent/test-kit/home";
import { expect, onTestFinished } from "vitest";
import { answerQuery, checkRequest, whole } from "./description.js";
import { sh } from "./git.js";

export const token = "token-of-the-test-0123456789";
const nodeTypes = { C: "IssueComment", R: "PullRequestReview", L: "PullRequestReviewComment" };
const repo = "/repos/{owner}/{repo}";

/** Serves a real bare repository, through git's own HTTP backend. */
function serveGit(root, request, url, input, response) {
  if (request.headers.authorization !== `Basic ${btoa(`x-access-token:${token}`)}`) {
    return response.writeHead(401, { "www-authenticate": "Basic" }).end();
  }
  const env = {
    PATH: process.env.PATH,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: "1",
    REMOTE_USER: "bot",
    PATH_INFO: url.pathname.replace("/acme", ""),
    QUERY_STRING: url.search.slice(1),
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers["content-type"],
    HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
  };
  const { stdout } = spawnSync("git", ["http-backend"], { env, input });
  const type = /Content-Type: (.+)/.exec(stdout.toString("latin1"))[1];
  return response.writeHead(200, { "content-type": type }).end(stdout.subarray(stdout.indexOf("\r\n\r\n") + 4));
}

/**
 * The repository acme/shop on loopback. Its pages have two items, and its time goes on a second with each change.
 * The test fails if a request or a successful reply does not fit GitHub's published descriptions.
 */
export async function startGitHub() {
  const root = temporaryFolder();
  sh(root, "git init -q --bare -b main shop.git");
  const [threads, requests, faults] = [[], [], []];
  const edits = new Map();
  let ticks = 0;
  const stamp = (thread) => {
    const at = new Date(Date.UTC(2030, 0, 1, 0, 0, ++ticks)).toISOString().replace(".000", "");
    thread.updated_at = at;
    return { id: ticks, at };
  };
  const happen = (thread, login, event, more) => {
    const { id, at } = stamp(thread);
    thread.events.push(whole(`${event}-issue-event`, { id, event, actor: { login }, created_at: at, ...more }));
  };
  const add = (fields) => {
    const lists = { labels: [], events: [], comments: [], reviews: [], onLines: [] };
    const thread = { number: threads.length + 1, state: "open", lastEditedAt: null, ...lists, ...fields };
    stamp(thread);
    threads.push(thread);
    return thread;
  };
  const issueOf = ({ number, state, title, body, updated_at, labels, head }) =>
    whole("issue", {
      id: 1000 + number,
      number,
      state,
      title,
      body,
      updated_at,
      labels: labels.map((name) => ({ name })),
      ...(head && { pull_request: {} }),
    });
  const pullOf = (schema, { number, state }) =>
    whole(schema, { number, state, html_url: `${origin}/acme/shop/pull/${number}` });

  const github = {
    threads,
    requests,
    /** May answer a request in the server's place, or with "lose" have it carried out and its reply lost. */
    intercept: (_line) => undefined,
    git: (script) => sh(join(root, "shop.git"), script),
    folder: join(root, "shop.git"),
    pulls: () => threads.filter(({ head }) => head),
    open: (title, body = null) => add({ title, body }),
    label(thread, login, name = "docket") {
      const isOn = thread.labels.includes(name);
      thread.labels = isOn ? [] : [name];
      happen(thread, login, isOn ? "unlabeled" : "labeled", { label: { name } });
      return thread;
    },
    rename(thread, login, to) {
      happen(thread, login, "renamed", { rename: { from: thread.title, to } });
      thread.title = to;
    },
    edit: (thread, body) => Object.assign(thread, { body, lastEditedAt: stamp(thread).at }),
    comment(thread, login, body) {
      const { id, at } = stamp(thread);
      const times = { created_at: at, updated_at: at };
      thread.comments.push(whole("issue-comment", { id, node_id: `C${id}`, user: { login }, body, ...times }));
      return thread.comments.at(-1);
    },
    editComment(comment, login, body) {
      comment.body = body;
      edits.set(comment.node_id, { lastEditedAt: stamp(comment).at, editor: { __typename: "User", login } });
    },
    review(thread, login, state, body, onLine) {
      const { id, at } = stamp(thread);
      thread.reviews.push(whole("pull-request-review", { id, node_id: `R${id}`, user: { login }, state, body }));
      const line = {
        id,
        node_id: `L${id}`,
        created_at: at,
        updated_at: at,
        pull_request_review_id: id,
        user: { login },
        body: onLine,
        path: "a.txt",
        diff_hunk: "@@\n+one",
      };
      if (onLine) thread.onLines.push(whole("pull-request-review-comment", line));
    },
  };

  const routes = {
    "GET /user": () => whole("public-user", { login: "Bot", user_view_type: "public" }),
    [`GET ${repo}`]: () => whole("full-repository", { default_branch: "main" }),
    [`GET ${repo}/issues`]: ({ query }) =>
      threads
        .filter(({ state, updated_at }) => state === query.get("state") && updated_at >= (query.get("since") ?? ""))
        .filter(({ labels, head }) => (query.has("creator") ? head : labels.includes(query.get("labels"))))
        .map(issueOf)
        .reverse(),
    [`GET ${repo}/issues/{issue_number}`]: ({ thread }) => issueOf(thread),
    [`GET ${repo}/issues/{issue_number}/events`]: ({ thread }) => thread.events,
    [`GET ${repo}/issues/{issue_number}/comments`]: ({ thread }) => thread.comments,
    [`POST ${repo}/issues/{issue_number}/comments`]: ({ thread, body }) => github.comment(thread, "Bot", body.body),
    [`GET ${repo}/pulls`]: ({ query }) =>
      threads
        .filter(({ head }) => `acme:${head}` === query.get("head"))
        .map((each) => pullOf("pull-request-simple", each)),
    // Unlike GitHub it would open a second one, so that a test sees it.
    [`POST ${repo}/pulls`]: ({ body }) => pullOf("pull-request", add(body)),
    [`PATCH ${repo}/pulls/{pull_number}`]: ({ thread, body }) => pullOf("pull-request", Object.assign(thread, body)),
    [`GET ${repo}/pulls/{pull_number}/reviews`]: ({ thread }) => thread.reviews,
    [`GET ${repo}/pulls/{pull_number}/comments`]: ({ thread }) => thread.onLines,
  };

  async function answer({ method, headers }, url, body) {
    if (headers.authorization !== `Bearer ${token}`) return { status: 401, reply: { message: "Bad credentials" } };
    if (url.pathname === "/api/graphql") {
      return {
        status: 200,
        reply: await answerQuery(body, {
          repository: { issue: ({ number }) => threads[number - 1] },
          node: ({ id }) => ({ __typename: nodeTypes[id[0]], ...edits.get(id) }),
        }),
      };
    }
    const given = url.pathname.replace("/api/v3", "").replace(/\/repos\/acme\/\w+/, repo);
    const path = given.replace(/\/(issue|pull)s\/\d+/, "/$1s/{$1_number}");
    const query = url.searchParams;
    const checkReply = checkRequest(method, path, query, body);
    const all = routes[`${method} ${path}`]({ query, body, thread: threads[Number(/\d+/.exec(given)) - 1] });
    const page = Number(query.get("page") ?? 1);
    const [status, reply] = [
      method === "POST" ? 201 : 200,
      Array.isArray(all) ? all.slice(page * 2 - 2, page * 2) : all,
    ];
    checkReply(status, reply);
    query.set("page", `${page + 1}`);
    const link = Array.isArray(all) && all.length > page * 2 ? { link: `<${url}>; rel="next"` } : {};
    const etag = `W/"${hash("sha1", JSON.stringify([reply, link]))}"`;
    return headers["if-none-match"] === etag ? { status: 304 } : { status, reply, headers: { etag, ...link } };
  }

  const server = createServer(async (request, response) => {
    const [url, input] = [new URL(request.url, origin), await buffer(request).catch(() => Buffer.alloc(0))];
    const line = `${request.method} ${url.pathname.replace(/\/api\/v3\/repos\/acme\/\w+/, "")}`;
    const instead = github.intercept(line);
    if (!instead && url.pathname.includes(".git/")) return serveGit(root, request, url, input, response);
    try {
      const body = input.length > 0 && !instead?.status ? JSON.parse(`${input}`) : undefined;
      const { status, headers, reply } = instead?.status ? instead : await answer(request, url, body);
      requests.push({ line, status });
      return instead === "lose" ? response.destroy() : response.writeHead(status, headers).end(JSON.stringify(reply));
    } catch (thrown) {
      faults.push(`${line}: ${thrown}`);
      return response.writeHead(500).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  onTestFinished(() => {
    server.close().closeAllConnections();
    expect(faults).toEqual([]);
  });
  return Object.assign(github, { origin, url: `${origin}/acme/shop` });
}
