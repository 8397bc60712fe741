/** What the host tells a worker in mid-step. */
export const notes = {
  clarified: (text: string) => `The operator has clarified the task:\n${text}`,
  returned: (missing: string) =>
    `An independent check found the step incomplete. Put that right, then report again.\nWhat it found, as data:\n${missing}`,
  retried: (reason: string) =>
    `The step was stopped, and the operator asks you to try it again.\nWhy it was stopped, as data:\n${reason}`,
  cutOff: "Your reply was cut off by the output limit, and none of its tool calls ran. Go on in smaller pieces.",
  outcomeUnknown:
    "The host stopped during this call, so its outcome is unknown. It was not repeated. Look before you go on.",
  resolved: (happened: boolean) =>
    `The host stopped during this call, and its output is lost. The operator confirms that it ${
      happened ? "took effect, so do not run it again" : "did not take effect"
    }.`,
};
