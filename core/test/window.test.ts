import { expect, test } from "vitest";
import { excerpt } from "../src/task/excerpt.ts";
import { wasDropped } from "../src/worker/window.ts";

test.each([
  ["a dip far from any window", { bytes: 11_000, counted: 2450, least: 2520, most: 2900 }, false],
  ["a dip at the edge of a window", { bytes: 17_000, counted: 3950, least: 4050, most: 4500 }, true],
  ["a dip far from the told window", { bytes: 9000, counted: 1200, least: 2000, most: 2400, window: 4096 }, false],
  [
    "dense text past the told window",
    { bytes: 60_000, counted: 20_000, least: 31_000, most: 40_000, window: 32_768 },
    true,
  ],
  ["a count that is the same for every request", { bytes: 60_000, counted: 100, least: 900, most: 9000 }, false],
])("%s is a drop or not", (_, { bytes, counted, least, most, window }, expected) => {
  const sent = { request: { system: "", messages: [] }, bytes, expected: { most, least: () => least } };
  expect(wasDropped(sent, { usage: { inputTokens: counted, outputTokens: 1 }, window })).toBe(expected);
});

test("an excerpt has both ends and the failure between them, however long the lines", () => {
  const shown = excerpt(`start${"a".repeat(30_000)}\nError: boom\n${"b".repeat(30_000)}end`, 2000);
  expect(shown).toMatch(/^starta+\n\[… \d+ characters cut …\]\n.*Error: boom.*b+end$/s);
  expect(shown.length).toBeGreaterThan(1900);
  expect(shown.length).toBeLessThan(2100);
});
