/** The host words its messages for a terminal. On a page, buttons and fields stand for its commands and flags. */
export const plainWords = (message: string): string =>
  message
    .replace(/ ?\b(Next|See|To ask anew): docket .*$/gm, "")
    .replace(/\b(Name \w+) with --[\w-]+/g, "$1")
    .replace(/, and grant it with --secret/, ", and grant it in a task file")
    .trim();

/** The host's faults in its input, by field. Each is a line such as `checks[0]: holds a NUL character`. */
export function faultsByField(message: string): Record<string, string> {
  const lines = message.matchAll(/^(?:: )?(\w+)((?:\[\d+\]|\.\w+)*): (.+)$/gm);
  return Object.fromEntries(
    Array.from(lines, ([, field, place = "", fault = ""]) => {
      const index = /\[(\d+)\]/.exec(place)?.[1];
      const subject = index === undefined ? "This" : `Number ${Number(index) + 1}`;
      return [field, /^[a-z]/.test(fault) ? `${subject} ${fault.replace(/\.?$/, ".")}` : fault];
    }),
  );
}
