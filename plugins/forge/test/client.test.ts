import { manualClock } from "@docket-agent/core/testing";
import { expect, test } from "vitest";
import * as z from "zod";
import { Client } from "../dist/api/client.js";

const api = "https://forge.example/api/v3";

/** A client whose requests get these replies, in order. */
function clientFor(...replies) {
  const [clock, sent] = [manualClock(), []];
  const error = (code, message, details) => Object.assign(new Error(message), { code }, details);
  const http = {
    async send(request) {
      sent.push(request);
      const { status = 200, headers = {}, body = [] } = replies.shift() ?? {};
      return { status, headers, text: JSON.stringify(body) };
    },
    statusError: ({ status, headers }) =>
      error("http_status", `HTTP ${status}`, { status, retryAfterMs: headers["retry-after"] * 1000 || undefined }),
  };
  const repository = { api, url: "https://forge.example/acme/shop", type: "github", token: "t" };
  const client = new Client({ http, clock, error }, repository, 1000, new AbortController().signal);
  return { clock, sent, list: () => client.list("/items", z.number()) };
}

const spent = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1600", date: new Date(1_000_000).toUTCString() };

test.each([
  ["Retry-After", { status: 403, headers: { "retry-after": "90" } }, 90_000],
  ["a spent limit, by the forge's clock", { status: 403, headers: spent }, 601_000],
  ["the last request that the limit allows", { headers: spent }, 601_000],
  ["a refusal that names no time", { status: 403, body: { message: "A secondary rate limit" } }, 60_000],
])("after %s nothing is sent until the time is up", async (_, reply, waitMs) => {
  const { clock, sent, list } = clientFor(reply);
  await list().catch(() => {});
  clock.advance(waitMs - 1);
  await expect(list()).rejects.toMatchObject({ retryAfterMs: 1 });
  clock.advance(1);
  expect([await list(), sent.length]).toEqual([[], 2]);
});

test("an ETag is sent back, but not for a full last page, which it would keep from ever having a next", async () => {
  const headers = { etag: "a" };
  const { sent, list } = clientFor({ headers, body: [1] }, { status: 304 }, { headers, body: Array(100).fill(1) });
  expect([await list(), await list(), (await list()).length, await list()]).toEqual([[1], [1], 100, []]);
  expect(sent.map((request) => request.headers["if-none-match"])).toEqual([undefined, "a", "a", undefined]);
});

test("the token does not follow a link to another host", async () => {
  const { sent, list } = clientFor({ headers: { link: '<https://other.example/items?page=2>; rel="next"' } });
  await expect(list()).rejects.toThrow("not its configured address");
  expect(sent).toHaveLength(1);
});
