import { hash } from "node:crypto";
import { type Records, updateState } from "../service/state.js";
import type { Rooms } from "./config.js";

/** How far a channel has read. It holds no message's text. */
export interface Position {
  /** By room: since when it has heard the people that it hears now. */
  readonly rooms: Readonly<Record<string, { readonly audience: string; readonly since: number }>>;
  readonly cursor?: string | undefined;
}

const update = (state: Position, type: string) => ({ state, events: [{ type }], finished: true });

/** A room starts anew when its lists change, or else listing a person would act on what they said as a stranger. */
export async function startReading(records: Records, channel: string, rooms: Rooms, now: number): Promise<Position> {
  const position = await updateState<Position>(records, `channel/${channel}`, (saved) => {
    const entries = Object.entries(rooms).map(([id, { people, approvers, hear }]) => {
      const audience = hash("sha256", JSON.stringify([people.toSorted(), approvers.toSorted(), hear]), "base64url");
      const known = saved?.rooms[id];
      return [id, known?.audience === audience ? known : { audience, since: now }];
    });
    const state = { ...saved, rooms: Object.fromEntries(entries) };
    return JSON.stringify(state) === JSON.stringify(saved) ? undefined : update(state, "configured");
  });
  return position as Position;
}

export async function saveCursor(records: Records, channel: string, cursor: string): Promise<void> {
  await updateState<Position>(records, `channel/${channel}`, (saved) =>
    saved && saved.cursor !== cursor ? update({ ...saved, cursor }, "read") : undefined,
  );
}
