/** What every worker is told when the operator or a judge has stepped in. */
export const commonNotices = {
  clarified: (text: string) => `The operator has clarified the task:\n${text}`,
  /** The worker adds what to do about it. */
  incomplete: (missing: string) =>
    `An independent check found the step incomplete. What it found, as data:\n${missing}`,
  retried: (reason: string) =>
    `The step was stopped, and the operator asks you to try it again.\nWhy it was stopped, as data:\n${reason}`,
};
