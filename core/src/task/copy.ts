import type { Step, Task } from "./state.js";

/** Every event copies its task and a step. Field by field, that takes V8 a tenth of the time of a spread. */

export function taskWith(task: Task, changes: Partial<Task>): Task {
  const copy: Task = {
    id: task.id,
    revision: task.revision,
    createdAt: task.createdAt,
    entry: task.entry,
    clarifications: task.clarifications,
    waived: task.waived,
    generation: task.generation,
    openedAt: task.openedAt,
    closed: task.closed,
    damaged: task.damaged,
    standing: task.standing,
    consent: task.consent,
    approvalsAsked: task.approvalsAsked,
    revisions: task.revisions,
    open: task.open,
    answers: task.answers,
    halt: task.halt,
    steps: task.steps,
    finalStep: task.finalStep,
    filesChanged: task.filesChanged,
    spent: task.spent,
    used: task.used,
  };
  return Object.assign(copy, changes);
}

export function stepWith(step: Step, changes: Partial<Step>): Step {
  const copy: Step = {
    number: step.number,
    plan: step.plan,
    prefixes: step.prefixes,
    tier: step.tier,
    escalated: step.escalated,
    phase: step.phase,
    open: step.open,
    consent: step.consent,
    denied: step.denied,
    activeSince: step.activeSince,
    model: step.model,
    servedBy: step.servedBy,
    context: step.context,
    given: step.given,
    messages: step.messages,
    room: step.room,
    told: step.told,
    record: step.record,
    replies: step.replies,
    report: step.report,
    verdicts: step.verdicts,
    rejected: step.rejected,
    reopened: step.reopened,
    rechecks: step.rechecks,
    override: step.override,
  };
  return Object.assign(copy, changes);
}
