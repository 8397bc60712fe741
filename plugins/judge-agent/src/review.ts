import type { Brief, ChangeEvidence, Evidence, Judgment } from "@docket-agent/core";
import { firstFew } from "@docket-agent/kit/first-few";
import { openCopy } from "./copy.js";
import { examine, type Means, shown } from "./examine.js";
import { endingWith, listing, partsOf } from "./parts.js";
import { clipToBytes, latestWithin, promptBytes, roomInRequest, shares } from "./room.js";
import { wholeChange } from "./whole-change.js";

/** With less, a part would be a few lines. */
const leastRoomBytes = 1000;
const leastNoteBytes = 200;
/** The keys and numbers that say which part it is. */
const partLabelBytes = 120;

const noPaths: ChangeEvidence = { files: [], dependencies: [], notes: [], diff: "", isCut: false };

const unreadable = ({ files }: ChangeEvidence): Judgment => ({
  verdict: "inconclusive",
  reason: `The host cannot give the whole diff of ${firstFew(
    files.map(({ path }) => path),
    5,
  )}, as when that is over 2 MB, so no reviewer has read this change. Read it with \`docket diff\`, and \`docket accept\` the task if it is right.`,
});

/** Every note gets shorter before the oldest are dropped. */
function fitNotes(notes: readonly string[], maxBytes: number): string[] {
  const each = Math.min(maxBytes, Math.max(leastNoteBytes, Math.floor(maxBytes / notes.length)));
  const clipped = notes.map((note) => clipToBytes(note, each));
  return latestWithin(clipped, maxBytes, promptBytes);
}

/**
 * The model does not choose what it reads of the diff: this loop puts each part before it, and only the answer to the
 * last can pass the step.
 */
export async function review(brief: Brief, evidence: Evidence, means: Means): Promise<Judgment> {
  const { host, settings, context } = means;
  const change = await wholeChange(brief, evidence, context.change);
  if (change?.isCut) return unreadable(change);
  const copy = settings.maxTurns > 0 ? await openCopy(context, settings.tools) : undefined;

  // Where the paths do not fit in the evidence, they are read in parts too.
  const paths = evidence.change ?? noPaths;
  const withDiff = (diff: string): Evidence => (change ? { ...evidence, change: { ...paths, diff } } : evidence);
  const limit = host.roles.reviewer?.maxInputBytes ?? Number.MAX_SAFE_INTEGER;
  const standing = promptBytes(shown({ brief, evidence: withDiff("") })) + partLabelBytes;
  const room = roomInRequest(limit) - standing - Buffer.byteLength(JSON.stringify(copy?.tools ?? []));
  if (room < leastRoomBytes) {
    const advice = `Raise roles.reviewer.maxInputBytes, which is ${limit}, or split the task.`;
    throw host.error("input_too_large", `The task, its evidence and the tools leave no room to read in. ${advice}`);
  }

  const list = change && !evidence.change ? listing(change) : "";
  const text = list + endingWith(change?.diff ?? "", evidence.passRestsOn ?? []);
  const parts = partsOf(text, Math.floor(room * shares.diff));
  const notes: string[] = [];
  for (let number = 1; ; number++) {
    const { text: diff = "", continues } = parts[number - 1] ?? {};
    const isLast = number === parts.length;
    const part = parts.length > 1 ? { number, of: parts.length, continues } : undefined;
    const earlier = part && fitNotes(notes, Math.floor(room * shares.notes));
    const given = { ...withDiff(diff), passRestsOn: isLast ? evidence.passRestsOn : undefined };
    const left = room - promptBytes([diff, continues, earlier]);
    const judgment = await examine({ brief, evidence: given, part, notes: earlier }, copy, left, means);
    if (isLast || judgment.verdict !== "completed") {
      return { ...judgment, detail: { parts: parts.length, partsRead: number } };
    }
    notes.push(`Part ${number}: ${judgment.reason}`);
  }
}
