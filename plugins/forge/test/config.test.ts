import { expect, test } from "vitest";
import * as z from "zod";
import { config } from "../dist/config.js";

const fields = { url: z.url(), apiKey: z.string(), duration: z.string(), text: () => z.string(), word: z.enum };
const parse = (shop) => config(fields).parse({ projects: { shop: { token: "t", ...shop } } }).projects.shop;

test.each([
  ["https://GitHub.com/acme/shop.git", undefined, "https://github.com/acme/shop", "https://api.github.com"],
  ["https://git.example/acme/shop/", "github", "https://git.example/acme/shop", "https://git.example/api/v3"],
  ["https://example.com/git/acme/a.js", "gitea", "https://example.com/git/acme/a.js", "https://example.com/git/api/v1"],
])("%s names its API", (given, type, url, api) => {
  expect(parse({ url: given, type })).toMatchObject({ url, api, owner: "acme", people: [] });
});

test.each([
  [{ url: "https://git.example/acme/shop" }, "must say what git.example runs"],
  [{ url: "https://github.com/acme/shop/issues" }, "must be a repository's address"],
  [{ url: "https://github.com/acme/shop", people: ["@acme/team"] }, "one person's user name"],
  [{ url: "https://github.com/acme/shop", people: [null] }, "one person's user name"],
])("%j is refused", (shop, message) => {
  expect(() => parse(shop)).toThrow(message);
});
