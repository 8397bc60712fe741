import type { PlannedStep } from "@docket-agent/core";

/** A step as it is typed: its lists are text. `after` and `writes` are empty where the plan leaves them out. */
export interface StepDraft extends Pick<PlannedStep, "task" | "tier" | "reason" | "evidence" | "call"> {
  readonly after: string;
  readonly outcomes: string;
  readonly writes: string;
  readonly check: string;
}

export const planDraftName = ({ id }: { readonly id: string }): string => `${id}/plan`;

const none = "none";
const typed = (items: readonly unknown[] | undefined, between: string) =>
  items?.length === 0 ? none : (items?.join(between) ?? "");
const itemsIn = (text: string, between: RegExp) =>
  text.trim() === ""
    ? undefined
    : text.trim().toLowerCase() === none
      ? []
      : text.split(between).flatMap((item) => item.trim() || []);
const numbersIn = (text: string) => itemsIn(text, /[\s,;]+/)?.map(Number);

export const draftOf = ({
  task,
  tier,
  reason,
  evidence,
  call,
  after,
  outcomes,
  writes,
  check = "",
}: PlannedStep): StepDraft => ({
  task,
  tier,
  reason,
  evidence,
  call,
  check,
  after: typed(after, ", "),
  outcomes: outcomes?.join(", ") ?? "",
  writes: typed(writes, "\n"),
});

export const blankStep = draftOf({ task: "", tier: "simple", reason: "The operator chose it.", evidence: "" });

export const stepOf = ({ task, evidence, after, outcomes, writes, check, ...rest }: StepDraft): PlannedStep => ({
  ...rest,
  task: task.trim(),
  evidence: evidence.trim(),
  after: numbersIn(after),
  outcomes: numbersIn(outcomes),
  writes: itemsIn(writes, /\n/),
  check: check.trim() || undefined,
});

/** The first thing that is wrong with how the steps are typed. The host checks the plan as a whole. */
export function faultIn(
  steps: readonly StepDraft[],
): { index: number; field: keyof StepDraft; text: string } | undefined {
  for (const [index, step] of steps.entries()) {
    const blank = (["task", "evidence"] as const).find((field) => step[field].trim() === "");
    if (blank) return { index, field: blank, text: "Write a few words here." };
    const wrong = (["after", "outcomes"] as const).find((field) =>
      numbersIn(step[field])?.some((each) => !Number.isInteger(each)),
    );
    if (wrong) return { index, field: wrong, text: "Give numbers, such as 1, 2." };
  }
  return undefined;
}

/** The steps that came after the removed one now come after what it came after. */
export function withoutStep(steps: readonly StepDraft[], index: number): StepDraft[] {
  const inherited = numbersIn(steps[index]?.after ?? "") ?? steps.slice(0, index).map((_, before) => before + 1);
  return steps.toSpliced(index, 1).map((step) => {
    const after = numbersIn(step.after);
    if (!after?.every(Number.isInteger)) return step;
    const kept = new Set(after.flatMap((number) => (number === index + 1 ? inherited : number)));
    return {
      ...step,
      after: typed(
        [...kept].map((number) => (number > index + 1 ? number - 1 : number)),
        ", ",
      ),
    };
  });
}
