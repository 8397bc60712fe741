import { hash } from "node:crypto";
import { allHeads, headOf, type Records, stateIn, updateState } from "@docket-agent/kit/service";

export const digestOf = (...parts: readonly unknown[]): string => hash("sha256", JSON.stringify(parts)).slice(0, 24);

/** What lets one node at a time do something that the forge or the host would do twice if asked twice. */
export interface Turns {
  /** Nobody else takes a turn before this time. */
  readonly turnUntil?: number | undefined;
  /** The key of the latest comment that was posted. */
  readonly said?: string | undefined;
}

/** A labelled issue. It holds no text, and outlasts its task so that the label never starts another. */
export interface Taken extends Turns {
  /** When a submission was first tried. */
  readonly triedAt?: number | undefined;
  readonly task?: string | undefined;
  /** The id of the labelling that was turned down. */
  readonly refused?: number | undefined;
}

/** `why` can be published. `advice` is for the operator, and `next` is the command to give after following it. */
export interface Stop {
  readonly why: string;
  readonly advice: string;
  readonly next?: string | undefined;
}

/** What came of a task's completed work, as of one revision of the task. */
export type Outcome = { readonly revision: number } & (
  | { readonly type: "sent" | "unchanged" }
  // An approval is for this `digest` alone.
  | { readonly type: "held"; readonly commit: string; readonly concerns: readonly string[]; readonly digest: string }
  | ({ readonly type: "stopped" } & Stop)
);

/** Ties a task to its issue and its pull request. Its stream is named after the task, and so is removed with it. */
export interface Link extends Turns {
  readonly task: string;
  /** The repository's. */
  readonly url: string;
  readonly issue?: number | undefined;
  readonly pull?: { readonly number: number; readonly url: string } | undefined;
  /** What the pull request shows. */
  readonly sent?: { readonly commit: string; readonly generation: number; readonly revision: number } | undefined;
  readonly outcome?: Outcome | undefined;
  readonly approved?: string | undefined;
  /** The ids of the comments that have been dealt with. */
  readonly heard: readonly string[];
  /** Its pull request, or before that its issue, is closed. */
  readonly isEnded?: boolean | undefined;
}

/** Where the task is talked about. */
export const threadOf = ({ pull, issue }: Link): number | undefined => pull?.number ?? issue;

const linkKind = "forge";

/** One stream, whose summary holds all of its state. */
export class Stored<State extends Turns> {
  constructor(
    private readonly records: Records,
    private readonly stream: string,
    private readonly isFinished: (state: State) => boolean,
  ) {}

  async read(): Promise<State | undefined> {
    return stateIn(await headOf(this.records, this.stream));
  }

  /** Changes nothing if it is there. */
  create(state: State): Promise<State | undefined> {
    const first = { state, events: [{ type: "created", ...state }], finished: this.isFinished(state) };
    return updateState<State>(this.records, this.stream, (saved) => (saved ? undefined : first));
  }

  /** `decide` may run again. A stream that has been removed stays so. An `approved` event is the operator's order. */
  change(type: string, decide: (state: State) => Partial<State> | undefined): Promise<State | undefined> {
    return updateState<State>(this.records, this.stream, (saved) => {
      const changes = saved && decide(saved);
      if (!saved || !changes) return undefined;
      const state = { ...saved, ...changes };
      const half = type === "approved" ? "book" : "execution";
      return { state, half, events: [{ type, ...changes }], finished: this.isFinished(state) };
    });
  }
}

export const linkOf = (records: Records, task: string) =>
  new Stored<Link>(records, `${linkKind}/${task}`, ({ isEnded }) => isEnded === true);

/** Oldest first. */
export async function openLinks(records: Records): Promise<Link[]> {
  const links: Link[] = [];
  for await (const head of allHeads(records, { kind: linkKind, unfinished: true })) {
    const link = stateIn<Link>(head);
    if (link) links.unshift(link);
  }
  return links;
}

/** By the forge's id for the issue, which stays when its repository is renamed or moved. */
export const takenOf = (records: Records, url: string, issueId: number) =>
  new Stored<Taken>(records, `forge-issue/${digestOf(new URL(url).host)}-${issueId}`, () => true);
