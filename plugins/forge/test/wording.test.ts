import fc from "fast-check";
import { expect, test } from "vitest";
import { defused } from "../dist/wording.js";

test("no mention or reference to an issue is left, and nothing else changes", () => {
  const pieces = ["@", "ann", "#", "!", "12", " ", "\n", "`", "_", "GH-", "acme/shop", "/issues/", "/pull/", "Fixes "];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((some) => some.join(""));
  const holds = (text) => {
    expect(defused(text)).not.toMatch(/(^|[^a-z\d])@\w|([#!]|(^|[^a-z\d])gh-|\/issues\/|\/pull\/)\d/i);
    expect(defused(text).replaceAll("\u200b", "")).toBe(text);
  };
  fc.assert(fc.property(texts, holds), { seed: 1, numRuns: 1000, examples: [["_@ann_"]] });
});
