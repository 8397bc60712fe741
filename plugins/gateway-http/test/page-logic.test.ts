import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { filesOf, piecesOf } from "../dist/dashboard/diff/parse.js";
import { lastDays, seriesOf } from "../dist/dashboard/host/spend-series.js";
import { draftOf, stepOf, withoutStep } from "../dist/dashboard/task/plan-draft.js";
import { layOut } from "../dist/dashboard/task/plan-layout.js";

test.each([2000, 800, 340])("in %i pixels, each edge joins its own two steps and crosses no other", (room) => {
  const after = [[], [], [1], [1], [2, 4], [3, 5, 1], [6, 2]];
  const { box, corners, edges, width } = layOut(after, room);
  expect(width).toBeLessThanOrEqual(room);
  const stepsAt = ({ x, y }, margin) =>
    corners.flatMap(({ left, top }, index) =>
      x > left - margin && x < left + box.width + margin && y > top - margin && y < top + box.height + margin
        ? index + 1
        : [],
    );
  expect(edges).toHaveLength(after.flat().length);
  for (const { from, to, points } of edges) {
    expect([after[to - 1].includes(from), stepsAt(points[0], 1), stepsAt(points.at(-1), 1)]).toEqual([
      true,
      [from],
      [to],
    ]);
    const along = points.slice(1).flatMap((b, index) => {
      const a = points[index];
      return Array.from({ length: 50 }, (_, at) => ({
        x: a.x + ((b.x - a.x) * at) / 50,
        y: a.y + ((b.y - a.y) * at) / 50,
      }));
    });
    expect(along.flatMap((point) => stepsAt(point, -1))).toEqual([]);
  }
});

const patchOf = (name, hunk) => `diff --git a/${name} b/${name}\n--- a/${name}\n+++ b/${name}\n${hunk}`;

test("no file drops out of a diff: not one that is cut short, binary, or only in the host's list", () => {
  const patch = [
    patchOf("dos.txt", "@@ -1 +1 @@\n-a\n+a\r\n"),
    "diff --git a/a b.png b/a b.png\nindex 1..2 100644\nBinary files a/a b.png and b/a b.png differ\n",
    "diff --git a/run b/run\nold mode 100644\nnew mode 100755\n",
    patchOf("cut.txt", "@@ -1,3 +1,3 @@\n-a\n[… cut …]"),
  ].join("");
  expect(filesOf(patch, [{ path: "run" }, { path: "huge.bin", status: "added", added: null }])).toMatchObject([
    { path: "dos.txt", added: 1, notes: ["The changed lines now end with CRLF."] },
    { path: "a b.png", added: null },
    { path: "run", notes: ["It is now executable."] },
    { path: "cut.txt", unread: expect.stringContaining("-a\n[… cut …]") },
    { path: "huge.bin", status: "added" },
  ]);
});

test("a long hunk is drawn in pieces that hold each line once, and part no pair", () => {
  const lines = (sign, length) => Array.from({ length }, (_, index) => `${sign}${index}\n`).join("");
  const [{ hunks }] = filesOf(patchOf("a", `@@ -1,21 +1,16 @@\n same\n${lines("-", 20)}${lines("+", 15)}`));
  const changesIn = (piece) => piece.flatMap(({ changes }) => changes);
  expect(piecesOf(hunks, false, 6).flatMap(changesIn)).toEqual(hunks[0].changes);
  const split = piecesOf(hunks, true, 6).map(changesIn);
  expect(new Set(split.flat())).toEqual(new Set(hunks[0].changes));
  expect(split.map(([first]) => first.type)).not.toContain("insert");
});

test("a plan comes out of the editor as it went in, and a removed step hands on what it came after", () => {
  const base = { task: "Do.", tier: "simple", reason: "Why.", evidence: "Proof." };
  const steps = [
    { ...base, after: [], writes: [] },
    { ...base, after: [1], writes: ["a b", "c"] },
    { ...base, after: [2], outcomes: [1, 2] },
    base,
  ];
  const drafts = steps.map(draftOf);
  expect(drafts.map(stepOf)).toEqual(steps);
  expect(withoutStep(drafts, 1).map((draft) => stepOf(draft).after)).toEqual([[], [1], undefined]);
});

test("spend is summed by day, with a zero for a day that has none", () => {
  const row = (day, project, costUsd) => ({ day, project, costUsd, calls: 1, inputTokens: 1, outputTokens: 1 });
  const rows = [
    row("2030-01-02", "shop", 2),
    row("2030-01-02", "shop", null),
    row("2029-12-31", undefined, 5),
    row("2029-01-01", "shop", 9),
  ];
  expect(seriesOf({ rows }, lastDays(3, Date.parse("2030-01-02T23:00Z")), "project", "cost")).toMatchObject([
    { name: "No project", values: [5, 0, 0], isUnpriced: false },
    { name: "shop", values: [0, 0, 2], isUnpriced: true },
  ]);
});

test.each(["a.js ", "a.js\u00a0", "x b/y"])("the file %j cannot pose as another", (name) => {
  const patch = `diff --git a/${name} b/${name}\n--- a/${name}\t\n+++ b/${name}\t\n@@ -1 +1 @@\n-a\n+b\n`;
  expect(filesOf(patch, [{ path: name }])).toMatchObject([{ path: name, added: 1 }]);
});

test("the licences include those of libraries that come built into another", () => {
  const licences = readFileSync(new URL("../dist/web/LICENSES.txt", import.meta.url), "utf8");
  for (const name of ["preact", "diff-match-patch", "lodash", "@dagrejs/graphlib"])
    expect(licences).toMatch(new RegExp(`^${name} \\d`, "m"));
});
