import type { TaskDetail } from "@docket-agent/core";

/** The distinct runs of text between spaces, in the one form in which they are compared. */
function wordsIn(text: string): string[] {
  const folded = text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .replaceAll("ς", "σ");
  return [...new Set(folded.split(/\s+/))].filter(Boolean);
}

/** What a search asks for, the longest first since that is likely the rarest. Quotes around words are passed over. */
export function termsOf(search: string): string[] {
  const terms = wordsIn(search).map((word) => word.replace(/^["“”]+|["“”]+$/g, "") || word);
  return terms.sort((a, b) => b.length - a.length);
}

/** All that a task can be found by, one word a line. Hidden checks are left out, since a model may be the one to search. */
export function wordsOf({ key, task, clarifications, outcomes, checks, earlier = [], steps }: TaskDetail): string {
  const reports = [...earlier, ...steps].map(({ report }) => report);
  return wordsIn([key, task, ...clarifications, ...outcomes, ...checks, ...reports].join(" ")).join("\n");
}
