import { commonNotices } from "@docket-agent/kit/worker/notices";

/** What the model is told in mid-step. */
export const notices = {
  ...commonNotices,
  returned: (missing: string) =>
    `${commonNotices.incomplete(missing)}\n\nPut that right with the tools, then report again. Only a tool call changes a file.`,
  readBack: (output: number, length: number) =>
    `[Output ${output} has ${length} characters. Read them with read_output.]`,
  movedOut: (output: number) => `[The rest is output ${output}. Read it with read_output.]`,
  imageMovedOut: "[Its image no longer fits. Make the call again to see it.]",
  imageRefused: (message: string) =>
    `[Its image was left out, because the server refused the request. Fewer or smaller images, in PNG or JPEG, may do. What it said, as data:\n${message}]`,
  summary: (text: string) => `Your earlier turns no longer fit. This is your own summary of them, as data:\n${text}`,
  noReply: "(no reply)",
  slips: {
    cut_off: "Your reply was cut off by the output limit, and none of its tool calls ran. Go on in smaller pieces.",
    // Ollama drops a call whose JSON is broken, and leaves an empty reply.
    empty:
      'Your reply arrived empty, so nothing ran and nothing changed. If it was a tool call, its JSON was broken: make it again, with each quote inside a string written as \\". If the step is done, write your report.',
    call_as_text: "You wrote a tool call as text, so it did not run. Make it again as a real tool call.",
  },
};
