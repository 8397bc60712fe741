import { hash } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { jsonIn } from "@docket-agent/kit/json";
import { writeWhole } from "@docket-agent/kit/write-whole";
import * as z from "zod";

const maxBytes = 5_000_000;
const aboutToken = /token|^access$|refresh|expir/i;
const aboutSecret = /token$|^(access|refresh)$|key$/i;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  z.record(z.string(), z.unknown()).safeParse(value).success;

/** The user's login with the copy's tokens and their times. The agent's commands can write the copy, so nothing else is taken. */
export function withTokens(own: unknown, copy: unknown, key = ""): unknown {
  if (isRecord(own) && isRecord(copy)) {
    return Object.fromEntries(Object.entries(own).map(([name, value]) => [name, withTokens(value, copy[name], name)]));
  }
  const isPlain =
    typeof copy === "number" || (typeof copy === "string" && /^[\w.~+/=:-]+$/.test(copy) && !copy.includes("://"));
  return aboutToken.test(key) && isPlain && typeof own === typeof copy ? copy : own;
}

export function secretsIn(text: string): [string, string][] {
  const within = (value: unknown, key: string): [string, string][] => {
    if (isRecord(value)) return Object.entries(value).flatMap(([name, inner]) => within(inner, name));
    return typeof value === "string" && aboutSecret.test(key) ? [[key, value]] : [];
  };
  return within(jsonIn(text), "");
}

export function textAt(path: string): string | undefined {
  const found = statSync(path, { throwIfNoEntry: false });
  return found?.isFile() && found.size <= maxBytes ? readFileSync(path, "utf8") : undefined;
}

/** The agent may have put a link in a copy's place, or on the way to it. */
export const textOfCopy = (copy: string): string | undefined =>
  existsSync(copy) && realpathSync.native(copy) === copy ? textAt(copy) : undefined;

export const digestOf = (text: string): string => hash("sha256", text);

/** Clears the place of a file in an agent's home. The agent may have left links on the way, which are not followed. */
export function clearWay(home: string, name: string): void {
  let folder = home;
  for (const part of name.split("/").slice(0, -1)) {
    folder = join(folder, part);
    if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) rmSync(folder, { force: true });
    mkdirSync(folder, { recursive: true });
  }
  rmSync(join(home, name), { force: true, recursive: true });
}

/**
 * Gives the user the tokens that the agent has refreshed, since the old ones may no longer work. `given` is the digest
 * of the user's file as the copy knows it. If that has changed, the user's is the newer. Returns the file's new text.
 */
export function writeBack(own: string, copy: string, given: string): string | undefined {
  const [before, changed] = [textAt(own), textOfCopy(copy)];
  if (before === undefined || changed === undefined || changed === before) return undefined;
  if (digestOf(before) !== given) return undefined;
  const merged = withTokens(jsonIn(before), jsonIn(changed));
  if (isDeepStrictEqual(merged, jsonIn(before))) return undefined;
  const text = JSON.stringify(merged, null, 2);
  writeWhole(realpathSync.native(own), text, { mode: 0o600 });
  return text;
}
