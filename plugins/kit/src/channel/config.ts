import { isAbsolute } from "node:path";
import type { ConfigFields } from "@docket-agent/core";
import * as z from "zod";
import { withHome } from "../paths.js";
import type { RoomSettings } from "./contract.js";

export type Rooms = Readonly<Record<string, RoomSettings>>;

/** How a chat service writes its ids. Each hint completes "must be". */
export interface IdForms {
  readonly room: readonly [pattern: RegExp, hint: string];
  readonly person: readonly [pattern: RegExp, hint: string];
}

const workspace = z
  .string("is required: the folder that the room's tasks work in")
  .trim()
  .overwrite(withHome)
  .refine(isAbsolute, "must be an absolute path");
const fromMessage = z.never("belongs to one task, and cannot be set for a room").optional();
/** The host checks the other keys when the channel starts. */
const task = z.looseObject(
  { workspace, task: fromMessage, outcomes: fromMessage, key: fromMessage, steps: fromMessage },
  "must hold at least a workspace, as in: task: { workspace: /srv/shop }",
);

/** The `rooms` key of a channel's config section. */
export function roomsConfig(fields: ConfigFields, { room, person }: IdForms): z.ZodType<Rooms> {
  const id = z.string(`must be ${person[1]}`).trim().regex(person[0], `must be ${person[1]}`);
  const ids = z.array(id, "must be a list").default([]);
  const settings = z
    .strictObject({ people: ids, approvers: ids, hear: fields.word(["mentions", "all"]).default("mentions"), task })
    .refine(({ people, approvers }) => people.length + approvers.length > 0, "lists no people and no approvers");
  const error = ({ code }: { code?: string }) => (code === "invalid_key" ? `must be ${room[1]}` : undefined);
  return z.record(z.string().regex(room[0]), settings, { error }).default({});
}

export const isListed = ({ people, approvers }: RoomSettings, sender: string): boolean =>
  people.includes(sender) || approvers.includes(sender);
