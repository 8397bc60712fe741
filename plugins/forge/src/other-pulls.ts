import type { Parts } from "./parts.js";
import { isPullBodyFor } from "./wording.js";

/**
 * Why an issue must not get a new pull request: Docket has one open for it, or had since `labelledAt`. It asks the forge,
 * since a ledger that was restored may not know of that one.
 */
export async function whyNoNewPull({ forge }: Parts, issue: number, labelledAt?: number): Promise<string | undefined> {
  const open = await forge.ownPulls("state=open");
  const closed = labelledAt === undefined ? [] : await forge.ownPulls(`state=closed&since=${wholeSeconds(labelledAt)}`);
  const found = [...open, ...closed].find(({ body }) => isPullBodyFor(issue, body));
  if (!found) return undefined;
  const next = found.state === "open" ? " To start again, close that first." : "";
  return `Docket has already opened #${found.number} for this issue, in a task that it no longer has.${next}`;
}

const wholeSeconds = (time: number) => new Date(time).toISOString().replace(/\.\d+/, "");
