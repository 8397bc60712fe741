import { setImmediate } from "node:timers/promises";
import { sharedLooks } from "@docket-agent/kit/shared-looks";
import { expect, test } from "vitest";

test("a look is shared by key, until the process next waits", async () => {
  const shared = sharedLooks();
  let looks = 0;
  const look = (key) => shared(key, () => ++looks);
  expect([look("a"), look("b"), look("a")]).toEqual([1, 2, 1]);
  await setImmediate();
  expect([look("a"), look("a")]).toEqual([3, 3]);
});

test("a look that finds nothing is shared, and one that throws is not", () => {
  const shared = sharedLooks();
  expect(() => shared("a", () => JSON.parse("{"))).toThrow();
  expect([shared("a", () => undefined), shared("a", () => "again")]).toEqual([undefined, undefined]);
});
