import { Parser } from "commonmark";
import fc from "fast-check";
import { expect, test } from "vitest";
import { receiptMarkdown } from "../dist/receipt/markdown.js";
import { receiptText } from "../dist/receipt/words.js";

const usage = { modelCalls: 3, workingMs: 1500, inputTokens: 1200, outputTokens: 80, costUsd: 0.01 };
const passed = { step: 1, judge: "model", verdict: "completed", model: "local/big" };
const receipt = (more) => ({ checks: [], hiddenChecks: [], verdicts: [passed], overrides: [], usage, ...more });
const resting = { changed: ["a.test.js"], restsOn: ["a.test.js"] };
const rejected = [{ ...passed, verdict: "incomplete" }];

test.each([
  [{}, "None. Only a model vouched for this."],
  [{ verdicts: rejected }, "Checks    None.\n"],
  [{ verdicts: rejected, overrides: [{ step: 1, note: "Fine." }] }, "Only the operator vouched"],
  [{ checks: [{ command: "make", now: "passed", before: "failed" }] }, "`make` failed before, passes now."],
  [{ checks: [{ command: "make", now: "passed", original: "failed" }] }, "It fails with the original tests."],
  [{ hiddenChecks: ["passed", "failed", "not_run"] }, "1 passed, 1 failed, 1 not run."],
  [{ waivers: [{ outcome: "It is fast.", note: "Later." }] }, "waived the outcome `It is fast.`: `Later.`"],
  [{ tests: { changed: ["new.test.js"], restsOn: [] } }, "Added or changed: `new.test.js`."],
  [{ tests: resting }, "The pass rests on changes to `a.test.js`. Nobody has allowed that."],
  [{ tests: { ...resting, allowedBy: "request", quote: "in the tests" } }, "calls for that: `in the tests`"],
])("a receipt says what was proved, and by whom: %#", (more, says) => {
  expect(receiptText(receipt(more))).toContain(says);
});

test("of earlier rounds, all but plain passes is told, and no line speaks for another round", () => {
  const checks = [{ command: "make", now: "passed" }];
  const plain = receipt({ checks, tests: { changed: [], restsOn: [] } });
  const doubtful = { tests: { ...resting, allowedBy: "operator" }, overrides: [{ step: 1, note: "Fine." }] };
  const earlier = [
    { ...plain, ...doubtful, round: 1 },
    { ...plain, round: 2 },
  ];
  expect(receiptText({ ...plain, round: 3, earlier }).split("\n")).toEqual(
    [
      /Rounds +The change was made in 3 rounds/,
      /Round 1, tests +The pass rests on changes to `a.test.js`. The operator allowed that/,
      /Round 1, override +The operator accepted step 1/,
      /Round 3, check +`make` passes/,
      /Round 3, tests +Those that the checks had are unchanged/,
      /Round 3, verdicts /,
      /Cost/,
    ].map((line) => expect.stringMatching(line)),
  );
});

test("a long plan takes a few lines, and hides no failure", () => {
  const steps = Array.from({ length: 50 }, (_, index) => index + 1);
  const checks = steps.map((step) => ({ step, command: `c${step}`, now: step === 7 ? "failed" : "passed" }));
  const verdicts = steps.map((step) => ({ ...(step === 7 ? rejected[0] : passed), step }));
  const text = receiptText(receipt({ checks, verdicts }));
  expect(text.split("\n")).toHaveLength(6);
  expect(text).toMatch(/49 passed.*`c7` fails.*48 other steps.*step 7 .*incomplete.*step 50/s);
});

test("in Markdown, no untrusted text is read as anything but code", () => {
  const outsideCode = (text) => {
    const tests = { changed: [text], restsOn: [text], allowedBy: "request", quote: text };
    const checks = [{ command: text, now: "passed" }];
    const all = receipt({
      checks,
      tests,
      verdicts: [{ ...passed, model: `m${text}` }],
      overrides: [{ step: 1, note: text }],
      waivers: [{ outcome: text, note: text }],
      round: 2,
    });
    all.earlier = [{ ...all, round: 1, report: `${text}.` }];
    const task = { id: "a", status: "completed", title: text, result: `${text}.`, receipt: all };
    const walker = new Parser().parse(receiptMarkdown(task, [{ path: text, status: "added", added: null }])).walker();
    const nodes = [];
    for (let event = walker.next(); event; event = walker.next()) nodes.push(event.node);
    return nodes.map(({ type, literal }) => (type === "text" ? literal : type));
  };
  const pieces = ["`", "```", "\n", "\r", " ", "\\", "<img src=x>", "[a](b)", "@all", "# ", "**", "~~~", "\u2028"];
  const texts = fc.array(fc.constantFrom(...pieces)).map((all) => all.join(""));
  const plain = outsideCode("plain");
  fc.assert(
    fc.property(texts, (text) => void expect(outsideCode(text)).toEqual(plain)),
    { seed: 19, numRuns: 100 },
  );
});
