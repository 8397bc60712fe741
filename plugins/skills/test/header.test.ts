import { expect, test } from "vitest";
import { parseSkill } from "../dist/header.js";

const parse = (header, end = "---") => parseSkill(`---\nname: backups\n${header}\n${end}\nThe body.\n`, "backups");
const errorOf = ({ header, problems }) => (header ? undefined : problems.find(({ level }) => level === "error"));

test.each([
  ["description: Backups: check nightly", "Backups: check nightly"],
  ["description: It's for:\n  backups: nightly", "It's for: backups: nightly"],
  ["description: >\n  Backups:\n  check nightly", "Backups: check nightly"],
  ["description: |-\n  One\n  two", "One two"],
  ['description: "Backups: check"', "Backups: check"],
  ["description: Fixes #12 for good", "Fixes #12 for good"],
  ["description: Backups # a comment", "Backups"],
  ["description: `pg_dump` nightly", "`pg_dump` nightly"],
  ["description:\u00a0Pasted\u00a0text", "Pasted text"],
  ["Description: 2024", "2024"],
  ["description: Backups\nmetadata:\n  version: 1.0", "Backups"],
])("%j loads", (header, description) => {
  expect(parse(header)).toMatchObject({ header: { description, disabled: false }, body: "The body.", problems: [] });
});

test.each(["\r\n", "\r"])("line ends of %j and leading blank lines change nothing", (end) => {
  const clean = "---\nname: backups\ndescription: Backups: nightly\n---\nOne\ntwo\n";
  expect(parseSkill(`\n${clean}`.replaceAll("\n", end), "backups")).toEqual(parseSkill(clean, "backups"));
});

test.each(["--- ", "---\t \t"])("%j closes the header", (end) => {
  expect(parse("description: Backups", end).body).toBe("The body.");
});

test.each(["---suffix", "----", " ---", "--- x"])("%j does not close the header", (end) => {
  expect(errorOf(parse("description: Backups", end))).toMatchObject({
    line: 1,
    message: expect.stringContaining("never closed"),
  });
  expect(parse(`description: Backups\n${end}\ndisable-model-invocation: true`).header?.disabled).not.toBe(false);
});

test.each([
  "disable-model-invocation: true",
  "disable-model-invocation: True # for people",
  'disable-model-invocation: "yes"',
  "Disable_Model_Invocation: on",
])("%j holds beside a description that needed mending", (line) => {
  expect(parse(`description: Backups: nightly\n${line}`).header.disabled).toBe(true);
});

test.each([
  ["description: Backups\ndisable-model-invocation: ture", 4],
  ["description: Backups\ndisable-model-invocation:", 4],
  ["description: Backups: nightly\n  disable-model-invocation: true", 3],
  ["description: Backups\nmetadata:\n  disable-model-invocation: true", 4],
  ["description: Backups\ndisable-model-invocation: true\nDisable-Model-Invocation: false", 5],
  ["description: Backups\nallowed-tools: {a: b}", 4],
  ["description: Backups\nallowed-tools: [Read", 4],
  ["description: Backups\ndisable-model-invokation: true", 4],
  ["description: [a, b]", 3],
  ["description:", 3],
  ["license: MIT", 1],
])("%j does not load, and names line %i", (header, line) => {
  expect(errorOf(parse(header))?.line).toBe(line);
});

test("a wrong name and an unknown key are only warnings", () => {
  const { header, problems } = parseSkill("---\nname: Other\ndescription: Backups\nauthor: me\n---\n", "backups");
  expect(header.description).toBe("Backups");
  expect(problems.map(({ level, line }) => `${level} ${line}`).sort()).toEqual(["warning 2", "warning 4"]);
});
