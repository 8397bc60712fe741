import type { CodedError } from "@docket-agent/core";
import type { Comment } from "./api/forge.js";
import type { Parts } from "./parts.js";
import type { Stored, Turns } from "./records.js";

/** A turn has the time of one request to look, of one to act, and of one more for clocks that differ. */
const timeoutsInTurn = 3;

/**
 * Runs `act` while no other node does, unless `isDone`. `act` first looks whether a host that died has done the thing,
 * and calls `assertInTime` just before it does so itself. After a crash or a lost reply the turn has to run out, since the
 * request may yet take effect. Resolves to whether the thing is done.
 */
export async function inTurn<State extends Turns>(
  { host, timeoutMs }: Pick<Parts, "host" | "timeoutMs">,
  stored: Stored<State>,
  type: string,
  isDone: (state: State) => boolean,
  act: (state: State, assertInTime: () => void) => Promise<Partial<State>>,
): Promise<boolean> {
  let turnUntil = 0;
  const state = await stored.change("turn_taken", (saved) => {
    const now = host.clock.now();
    turnUntil = isDone(saved) || (saved.turnUntil ?? 0) > now ? 0 : now + timeoutsInTurn * timeoutMs;
    return turnUntil ? ({ turnUntil } as Partial<State>) : undefined;
  });
  if (!state || !turnUntil) return state !== undefined && isDone(state);

  let hasActed = false;
  const assertInTime = () => {
    if (host.clock.now() > turnUntil - (timeoutsInTurn - 1) * timeoutMs) {
      throw host.error("call_timeout", "The forge answers too slowly. See plugins.forge.timeout.", { transient: true });
    }
    hasActed = true;
  };
  const ended = (saved: State) => (saved.turnUntil === turnUntil ? { turnUntil: undefined } : {}) as Partial<State>;
  try {
    const changes = await act(state, assertInTime);
    await stored.change(type, (saved) => ({ ...changes, ...ended(saved) }));
    return true;
  } catch (thrown) {
    const { status = 500, retryAfterMs } = thrown as CodedError;
    if (!hasActed || status < 500 || retryAfterMs) await stored.change("turn_ended", ended);
    throw thrown;
  }
}

/** Something to say once. */
export interface Note {
  readonly key: string;
  readonly text: string;
}

const markerStart = "<!-- docket:";

/** By its marker and not by its author, since the token may be that of one of the people. */
export const isNote = ({ body }: Comment): boolean => body.startsWith(markerStart);

/** Its place among the comments, or -1. Anybody can copy a marker, so the author counts too. */
export async function placeOf({ forge }: Pick<Parts, "forge">, comments: readonly Comment[], { key }: Note) {
  const self = await forge.self();
  return comments.findIndex(({ user, body }) => user === self && body.startsWith(`${markerStart}${key} `));
}

export function say<State extends Turns>(parts: Parts, stored: Stored<State>, thread: number, note: Note) {
  const isSaid = ({ said }: State) => said === note.key;
  return inTurn(parts, stored, "commented", isSaid, async (_, assertInTime) => {
    if ((await placeOf(parts, await parts.forge.comments(thread), note)) < 0) {
      assertInTime();
      await parts.forge.comment(thread, `${markerStart}${note.key} -->\n\n${note.text}`);
    }
    return { said: note.key } as Partial<State>;
  });
}
