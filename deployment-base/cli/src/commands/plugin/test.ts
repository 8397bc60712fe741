import { codedError, failureOf } from "@docket-agent/core/errors";
import { coreVersion, readManifest } from "@docket-agent/core/host";
import { type Case, conformanceCases } from "@docket-agent/core/testing";
import { pathFrom } from "@docket-agent/kit/paths";
import type { Context } from "../../context.js";
import { count, indented } from "../../render/text.js";

const caseTimeoutMs = 120_000;

interface TestFlags {
  readonly case?: string;
  readonly crashAt?: number;
}

interface Outcome {
  readonly name: string;
  /** Null for a case that was skipped. */
  readonly ok: boolean | null;
  readonly failure: string | null;
  /** Why the case could not be tried on this plugin. */
  readonly skipped: string | null;
}

async function outcomeOf({ name, run }: Case): Promise<Outcome> {
  let skipped: string | null = null;
  let timer: NodeJS.Timeout | undefined;
  const timedOut = new Promise<string>((resolve) => {
    timer = setTimeout(resolve, caseTimeoutMs, `It did not finish in ${caseTimeoutMs / 1000} s.`);
  });
  const ended = run({ skip: (reason) => (skipped = reason) }).then(
    () => null,
    (thrown) => failureOf(thrown).message,
  );
  const failure = await Promise.race([ended, timedOut]).finally(() => clearTimeout(timer));
  return { name, ok: skipped === null ? failure === null : null, failure, skipped };
}

/** A reason for skipping is given once for a run of cases that share it. */
function lineFor({ name, ok, skipped }: Outcome, previous: Outcome | undefined): string {
  if (skipped === null) return `${ok ? "ok     " : "FAIL   "} ${name}`;
  return `skipped ${name}${skipped === previous?.skipped ? "" : `\n        ${skipped}`}`;
}

/** Standard output holds only the command's result, so what the plugin prints goes to standard error. */
async function withStdoutOnStderr<T>(work: () => Promise<T>): Promise<T> {
  const { write } = process.stdout;
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return work().finally(() => {
    process.stdout.write = write;
  });
}

export async function test(context: Context, given: string, { case: wanted = "", crashAt }: TestFlags) {
  const folder = pathFrom(context.cwd, given);
  const { name, version } = readManifest(folder);
  const cases = await withStdoutOnStderr(async () => {
    const all = await conformanceCases(folder, { crashAt });
    // A package that cannot load has one case, and that failure is the answer whatever was asked for.
    const chosen = all.filter((each) => all.length === 1 || each.name.toLowerCase().includes(wanted.toLowerCase()));
    if (chosen.length === 0) {
      throw codedError(
        "usage",
        `No case has "${wanted}" in its name:\n${indented(all.map(({ name }) => name).join("\n"))}`,
      );
    }
    const outcomes: Outcome[] = [];
    for (const each of chosen) {
      const outcome = await outcomeOf(each);
      context.say(lineFor(outcome, outcomes.at(-1)));
      outcomes.push(outcome);
    }
    return outcomes;
  });
  const failed = cases.filter(({ ok }) => ok === false);
  const tried = cases.filter(({ ok }) => ok !== null).length;
  const skipped = tried < cases.length ? `, and ${cases.length - tried} skipped` : "";
  const lines = [
    ...failed.map(({ name, failure }) => `\n${name}\n${indented(failure ?? "")}`),
    `\n${name} ${version} on core ${coreVersion}: ${tried - failed.length} of ${count(tried, "case")} passed${skipped}.`,
  ];
  context.print({ ok: failed.length === 0, name, version, coreVersion, cases }, () => lines.join("\n"));
  return failed.length === 0 ? 0 : 1;
}
