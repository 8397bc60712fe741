import type { SelfReport } from "./state.js";

/** Small models dress the line in Markdown, so marks around its words are allowed. */
const statusLine = /^[\s*_`>#-]*STEP-STATUS[\s*_`]*:[\s*_`]*(complete|blocked|inadequate)d?[\s*_`.]*$/i;

/** Splits a worker's final reply into its report and the status on its last line. */
export function readReport(reply: string): { report: string; says: SelfReport } {
  const text = reply.trim();
  const lastLine = text.lastIndexOf("\n") + 1;
  const says = statusLine.exec(text.slice(lastLine))?.[1]?.toLowerCase() as SelfReport | undefined;
  return says ? { report: text.slice(0, lastLine).trimEnd(), says } : { report: text, says: "none" };
}
