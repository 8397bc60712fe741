import assert from "node:assert/strict";
import { test } from "node:test";
import { slugify } from "./slugify.js";

test("joins words with hyphens", () => {
  assert.equal(slugify("Release Notes"), "release-notes");
});

test("drops punctuation", () => {
  assert.equal(slugify("Hello, World!"), "hello-world");
});
