import { appendFileSync, readdirSync, truncateSync, writeFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded, workspaceWith } from "./workspace.js";

async function edit(content, old_text, new_text, more = {}) {
  const { call, read } = workspaceWith({ f: content });
  const result = await call("edit_file", { path: "f", old_text, new_text, ...more });
  return { ...result, content: read("f"), bytes: read("f", "latin1") };
}

test("replaces the one match, and dollar signs are text", async () => {
  expect(await edit("a\nb\n", "b", "$& $1 $$")).toMatchObject({
    text: "Edited f at line 2.",
    changed: ["f"],
    content: "a\n$& $1 $$\n",
  });
});

test("a BOM and line ends change nothing about an edit, and are kept", async () => {
  const { call, at, read } = workspaceWith();
  const text = (minLength) => fc.string({ unit: fc.constantFrom("a", "b", "é", "\n", "\n"), minLength, maxLength: 5 });
  const end = fc.constantFrom("\n", "\r\n");
  const same = fc.asyncProperty(
    fc.array(text(0), { minLength: 2 }),
    text(1),
    text(0),
    fc.constantFrom("", "\uFEFF"),
    end,
    end,
    async (parts, from, to, bom, fileEnd, modelEnd) => {
      fc.pre(from !== to);
      const clean = `first\n${parts.join(from)}`;
      const saved = (content) => bom + content.replaceAll("\n", fileEnd);
      writeFileSync(at("f"), saved(clean));
      const [old_text, new_text] = [from, to].map((text) => text.replaceAll("\n", modelEnd));
      await call("edit_file", { path: "f", old_text, new_text, replace_all: true });
      expect(read("f")).toBe(saved(clean.replaceAll(from, to)));
    },
  );
  await fc.assert(same, seeded(150));
});

test("mixed line ends stay where they were", async () => {
  expect((await edit("a\nb\r\nc\nd\r\n", "a\nb\nc\nd", "a\nx\ny\nc\nd")).content).toBe("a\nx\r\ny\r\nc\nd\r\n");
});

test("bytes that are not UTF-8 survive", async () => {
  const latin1 = Buffer.from("caf\xe9 = 1\n\xff\n", "latin1");
  expect((await edit(latin1, "= 1", "= 2")).bytes).toBe("caf\xe9 = 2\n\xff\n");
  expect((await edit(latin1, "caf\uFFFD", "tea")).text).toMatch("stands for bytes that are not UTF-8");
});

test("an ambiguous match names its lines and changes nothing", async () => {
  expect(await edit("x\ny\nx\n", "x", "z")).toMatchObject({
    failed: true,
    text: expect.stringMatching("2 times, at lines 1, 3"),
    content: "x\ny\nx\n",
  });
  expect((await edit("}\n}\n}\n", "}\n}\n", "")).text).toMatch("at lines 1, 2");
  expect((await edit("x\n".repeat(99), "x", "z")).text).toMatch("over 10 times");
});

const code = "// sums\nfunction add(a, b) {\n\treturn a - b;\n}\n";
test.each([
  [
    "function add(a, b) {\n  return a - b;\n}",
    "x",
    /Only whitespace differs.*line 2 reads:\nfunction.*\n\treturn a - b;/,
  ],
  ["function add(a, b) {\n\treturn a * b;\n}", "x", /first differs at line 3/],
  ["return a / b", "x", /line 3 reads:\n\treturn a - b;$/],
  ["2:function add(a, b) {", "x", /Leave line numbers out/],
  ["sums\\nfunction", "x", /Write line breaks as such/],
  ["function sum(a, b) {", "function add(a, b) {", /already holds new_text/],
  ["class Unrelated", "x", /Nothing in the file is like it/],
  ["", "x", /old_text is empty/],
  ["sums", "sums", /are the same/],
])("a miss of %j is explained", async (oldText, newText, explanation) => {
  expect(await edit(code, oldText, newText)).toMatchObject({
    failed: true,
    text: expect.stringMatching(explanation),
    content: code,
  });
});

test("binary, huge and missing files are refused", async () => {
  const { text, at } = workspaceWith({ binary: "a\0", huge: "a".repeat(9000) });
  truncateSync(at("huge"), 1e9);
  const args = { old_text: "a", new_text: "b" };
  expect(await text("edit_file", { path: "binary", ...args })).toMatch("it is binary");
  expect(await text("edit_file", { path: "huge", ...args })).toMatch("limit of 16 MB");
  expect(await text("edit_file", { path: "gone", ...args })).toMatch("does not exist");
});

test("edits of one file at the same time all land, even past one that fails", async () => {
  const keys = Array.from({ length: 20 }, (_, n) => `<${n}>`);
  const { call, read } = workspaceWith({ f: keys.join("") });
  await Promise.all(["absent", ...keys].map((key) => call("edit_file", { path: "f", old_text: key, new_text: "." })));
  expect(read("f")).toBe(".".repeat(20));
});

test("another program's write during an edit is not lost", async () => {
  const { text, at, read, root } = workspaceWith({ f: "one\n" });
  const editing = text("edit_file", { path: "f", old_text: "one", new_text: "1" });
  await setImmediate();
  appendFileSync(at("f"), "two\n");
  expect(await editing).toMatch("another program wrote to it");
  expect(read("f")).toBe("one\ntwo\n");
  expect(readdirSync(root)).toEqual(["f"]);
});

test.each([
  ["no old_text", "a\r\nb", "", "c", "a\r\nb\r\nc\r\n"],
  ["quotes around both", "x = 1;\n", "'x = 1'", "'x = 2'", "x = 2;\n"],
  ["escaped line breaks", "a\nb\n", "a\\nb", "a\\nc", "a\nc\n"],
  [
    "spaces for tabs",
    "if a:\n\tif b:\n\t\tc\n",
    "  if b:\n    c\n",
    "  if b:\n    d\n  e\n",
    "if a:\n\tif b:\n\t\td\n\te\n",
  ],
  ["lines that fit twice", "\tx  = 1\n\tx  = 1\n", "x = 1", "x = 2", undefined],
  ["no old_text and the whole file", "a\n", "", "a\nb\n", undefined],
  ["levels that disagree", "  if x:\n    a\n    b\n  c\n", "a\n  b\n  c", "a\n  d\n  c", undefined],
  ["an escape in a string", "a\nb\n", "a\\nb", 'a\\nb.join("\\n")', undefined],
  ["other quotes", "x = 'hi'\n", '"hi"', '"hi " + name', undefined],
  ["no old_text and the file rewritten", "f() {\n  1\n}\n", "", "f() {\n  2\n}\n", undefined],
  ["other words", "x = 1\n", "x = 3", "x = 2", undefined],
])(
  "a near miss with %s is taken only from a guided worker, and only if it has one reading",
  async (_, before, old_text, new_text, after) => {
    const { call, read } = workspaceWith({ f: before });
    const edit = { path: "f", old_text, new_text };
    expect([(await call("edit_file", edit)).failed, read("f")]).toEqual([true, before]);
    await call("edit_file", edit, { guided: true });
    expect(read("f")).toBe(after ?? before);
  },
);

test("a path that does not exist is answered with those that do", async () => {
  const { text } = workspaceWith({ "src/clamp.ts": "a", "notes.md": "b" });
  expect(await text("edit_file", { path: "clamp.js", old_text: "a", new_text: "b" })).toMatch(/exist:\nsrc\/clamp.ts$/);
  expect(await text("read_file", { path: "tests/test.js" })).toMatch(/exist:\nnotes.md\nsrc\/clamp.ts$/);
});
