import type { Proof, Receipt } from "@docket-agent/core";
import { count, oneLine } from "../layout.js";
import { describeUsage } from "../spent.js";

/** Text that Docket did not write, on one line. Whoever shows it must keep it from being read as markup. */
export interface Quoted {
  readonly quoted: string;
}

/** One line of a receipt. `tone` is for a display that has colours: a `doubt` is something that was not proved. */
export interface ReceiptLine {
  readonly label: string;
  readonly tone: "good" | "bad" | "doubt" | "plain";
  readonly words: readonly (string | Quoted)[];
}

type Check = Receipt["checks"][number];
type Words = ReceiptLine["words"];

const mostPaths = 4;
const mostSteps = 3;

/** A character that takes no room could hide or reorder the words around it. */
export const quoted = (text: string, maxLength = 120): Quoted => ({
  quoted: oneLine(text, maxLength).replace(/[\p{Cc}\p{Cf}]/gu, (each) => `\\u{${each.codePointAt(0)?.toString(16)}}`),
});

const joined = (items: readonly Words[], between: string): Words =>
  items.flatMap((words, index) => (index > 0 ? [between, ...words] : words));

function paths(all: readonly string[]): Words {
  const named = all.slice(0, mostPaths).map((path) => [quoted(path)]);
  return [...joined(named, ", "), all.length > mostPaths ? ` and ${all.length - mostPaths} more` : ""];
}

const endings: Record<Check["now"], string> = {
  passed: "passes",
  failed: "fails",
  flaky: "is flaky: it both passed and failed on the same files",
  denied: "lacks a grant",
  not_run: "has no result",
};

const originals = {
  passed: " It passes with the original tests too.",
  failed: " It fails with the original tests.",
  unproved: " It could not be tried with the original tests.",
};

const newTests = {
  passed: " The new tests pass on the old code too, so they do not show the change.",
  failed: " The new tests fail on the old code.",
};

function checkLine({ command, step, now, before, original, newTestsOnOldCode }: Check): ReceiptLine {
  const isPlain = now === "passed" || now === "failed";
  const ending = before ? `${before} before, ${endings[now]}${isPlain ? " now" : ""}` : endings[now];
  const more = `${original ? originals[original] : ""}${newTestsOnOldCode ? newTests[newTestsOnOldCode] : ""}`;
  const isProved = now === "passed" && (original ?? "passed") === "passed";
  return {
    label: step === undefined ? "Check" : `Check, step ${step}`,
    tone: isProved ? "good" : now === "failed" ? "bad" : "doubt",
    words: [quoted(command), ` ${ending}.${more}`],
  };
}

/** Of a long plan, the steps whose own checks simply passed are counted. */
function checkLines({ checks }: Proof): ReceiptLine[] {
  const routine = checks.filter((check) => check.step !== undefined && checkLine(check).tone === "good");
  if (routine.length <= mostSteps) return checks.map(checkLine);
  const counted = { label: "Checks of steps", tone: "good", words: [`${routine.length} passed.`] } as const;
  return [counted, ...checks.filter((check) => !routine.includes(check)).map(checkLine)];
}

function noCheckLine({ checks, hiddenChecks, verdicts, overrides }: Proof): ReceiptLine | undefined {
  if (checks.length + hiddenChecks.length > 0) return undefined;
  const passes = verdicts.filter(({ verdict }) => verdict === "completed");
  const judges = passes.every(({ model }) => model) ? "a model" : "its judges";
  const who = [passes.length > 0 && judges, overrides.length > 0 && "the operator"].filter(Boolean).join(" and ");
  const hasPassed = overrides.length > 0 || verdicts.at(-1)?.verdict === "completed";
  return { label: "Checks", tone: "doubt", words: [hasPassed ? `None. Only ${who} vouched for this.` : "None."] };
}

function hiddenLine({ hiddenChecks: all }: Proof): ReceiptLine | undefined {
  if (all.length === 0) return undefined;
  const states = { passed: "passed", failed: "failed", flaky: "flaky", denied: "denied a grant", not_run: "not run" };
  const counts = Object.entries(states).flatMap(([state, word]) => {
    const { length } = all.filter((now) => now === state);
    return length > 0 ? `${length} ${word}` : [];
  });
  const tone = all.includes("failed") ? "bad" : all.every((now) => now === "passed") ? "good" : "doubt";
  return { label: "Hidden checks", tone, words: [`${counts.join(", ")}.`] };
}

function testsLine({ tests }: Proof): ReceiptLine | undefined {
  if (!tests) return undefined;
  const { changed, restsOn, allowedBy, quote = "" } = tests;
  const label = "Tests";
  if (restsOn.length === 0 && changed.length === 0)
    return { label, tone: "good", words: ["Those that the checks had are unchanged."] };
  if (restsOn.length === 0) return { label, tone: "plain", words: ["Added or changed: ", ...paths(changed), "."] };
  const allowed = {
    request: ["The request calls for that: ", quoted(quote, 200)],
    operator: ["The operator allowed that."],
    nobody: ["Nobody has allowed that."],
  }[allowedBy ?? "nobody"];
  const words = ["The pass rests on changes to ", ...paths(restsOn), ". ", ...allowed];
  return { label, tone: allowedBy ? "doubt" : "bad", words };
}

const verdictWords = ({ judge, verdict, model, insteadOf }: Receipt["verdicts"][number]): Words => [
  judge,
  ...(model ? [" (", quoted(model, 60), insteadOf ? `, in place of ${insteadOf})` : ")"] : []),
  `: ${verdict}`,
];

/** A line for each step, but of a long plan the earlier steps that every judge passed are counted. */
function verdictLines({ verdicts }: Proof): ReceiptLine[] {
  const numbers = [...new Set(verdicts.map(({ step }) => step))];
  const lines = numbers.map((number): ReceiptLine => {
    const own = verdicts.filter(({ step }) => step === number);
    return {
      label: numbers.length === 1 && number === 1 ? "Verdicts" : `Verdicts, step ${number}`,
      tone: own.every(({ verdict }) => verdict === "completed") ? "good" : "bad",
      words: [...joined(own.map(verdictWords), "; "), "."],
    };
  });
  const routine = lines.slice(0, -1).filter(({ tone }) => tone === "good");
  if (routine.length < mostSteps) return lines;
  const words = [`Every judge passed ${count(routine.length, "other step")}.`];
  return [{ label: "Verdicts", tone: "good", words }, ...lines.filter((line) => !routine.includes(line))];
}

const outdated: ReceiptLine = {
  label: "Out of date",
  tone: "doubt",
  words: ["The task has gone on since these results."],
};

function proofLines(proof: Proof): ReceiptLine[] {
  const overrides = proof.overrides.map(({ step, note }): ReceiptLine => {
    const words = [`The operator accepted step ${step} over its judges: `, quoted(note, 300)];
    return { label: "Override", tone: "doubt", words };
  });
  const checks = [...checkLines(proof), noCheckLine(proof), hiddenLine(proof), testsLine(proof)];
  return [...checks, ...verdictLines(proof), ...overrides].filter((line) => line !== undefined);
}

/** Where there were several rounds, each line says which it is true of. */
function roundLines(receipt: Receipt): ReceiptLine[] {
  const { round, earlier = [] } = receipt;
  if (earlier.length === 0) return proofLines(receipt);
  const linesOf = (proof: Proof, number = round) =>
    proofLines(proof).map((line) => ({ ...line, label: `Round ${number}, ${line.label.toLowerCase()}` }));
  const made = `The change was made in ${earlier.length + 1} rounds, each judged on top of the one before.`;
  return [
    { label: "Rounds", tone: "plain", words: [`${made} Of the earlier ones, plain passes are left out.`] },
    ...earlier.flatMap((each) => linesOf(each, each.round)).filter(({ tone }) => tone !== "good"),
    ...linesOf(receipt),
  ];
}

/** A receipt in words, the same for a terminal, a page and a pull request. */
export function receiptLines(receipt: Receipt): ReceiptLine[] {
  const waivers = (receipt.waivers ?? []).map(({ outcome, note }): ReceiptLine => {
    const words = ["The operator waived the outcome ", quoted(outcome, 200), ": ", quoted(note, 300)];
    return { label: "Waiver", tone: "doubt", words };
  });
  const cost: ReceiptLine = {
    label: "Cost",
    tone: "plain",
    words: [describeUsage(receipt.usage).replace("Used ", "")],
  };
  return [...(receipt.isOutdated ? [outdated] : []), ...roundLines(receipt), ...waivers, cost];
}

/** For a terminal or a chat. Every line is set in, under a heading of the caller's. */
export function receiptText(receipt: Receipt): string {
  const lines = receiptLines(receipt);
  const width = Math.max(...lines.map(({ label }) => label.length));
  const text = (word: string | Quoted) => (typeof word === "string" ? word : `\`${word.quoted}\``);
  return lines.map(({ label, words }) => `  ${label.padEnd(width)}  ${words.map(text).join("")}`).join("\n");
}
