import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { codedError, failureOf } from "@docket-agent/core/errors";
import { writeWhole } from "@docket-agent/kit/write-whole";
import * as z from "zod";

/**
 * A backup is a folder with `ledger/`, the store's own backup, `home/`, the bytes of the home's files, and `backup.json`.
 * That is written last. It holds the links, modes and times, so a backup can travel by means that lose those.
 */
export const partsOf = (folder: string) => ({
  ledger: join(folder, "ledger"),
  home: join(folder, "home"),
  contents: join(folder, "backup.json"),
});

const format = 1;

/** From the home, with a character for each byte, since a file's name need not be UTF-8. */
const path = z.string().refine((given) => given.split("/").every((name) => !["", ".", ".."].includes(name)));

const entry = z.discriminatedUnion("type", [
  z.object({ type: z.literal("folder"), path, mode: z.int() }),
  z.object({ type: z.literal("link"), path, target: z.string() }),
  z.object({
    type: z.literal("file"),
    path,
    mode: z.int(),
    modifiedMs: z.number(),
    bytes: z.int(),
    sha256: z.string(),
  }),
]);
export type Entry = z.infer<typeof entry>;
export type FileEntry = Extract<Entry, { type: "file" }>;

const contents = z.object({
  format: z.literal(format, "a later release of Docket made it"),
  madeAt: z.string(),
  /** The real path that the home had. */
  home: z.string(),
  store: z.string(),
  hasLedger: z.boolean(),
  /** The home had a `secrets` folder, which was left out. */
  lacksSecrets: z.boolean(),
  /** A folder comes before what it holds. */
  entries: z.array(entry),
});
export type Contents = z.infer<typeof contents>;

export const refusedBackup = (folder: string, why: string) =>
  codedError(
    "input_invalid",
    `The backup in ${folder} was refused: ${why}.\nNothing was restored. Try another backup.`,
  );

/** Undefined for a backup of the ledger alone. */
export function readContents(folder: string): Contents | undefined {
  const parts = partsOf(folder);
  if (!existsSync(parts.contents)) {
    if (!existsSync(parts.home) && !existsSync(parts.ledger)) return undefined;
    throw refusedBackup(folder, "it has no backup.json, so it is unfinished or no backup");
  }
  try {
    return contents.parse(JSON.parse(readFileSync(parts.contents, "utf8")));
  } catch (thrown) {
    const why = thrown instanceof z.ZodError ? thrown.issues[0]?.message : failureOf(thrown).message;
    throw refusedBackup(folder, `its backup.json cannot be read (${why})`);
  }
}

export function writeContents(folder: string, given: Omit<Contents, "format">): void {
  writeWhole(partsOf(folder).contents, JSON.stringify({ format, ...given }), { mode: 0o600 });
}

export function sizeOf(entries: readonly Entry[]): { files: number; bytes: number } {
  const files = entries.filter((each) => each.type === "file");
  return { files: files.length, bytes: files.reduce((sum, { bytes }) => sum + bytes, 0) };
}
