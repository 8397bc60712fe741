import { hash } from "node:crypto";
import { codedError } from "../contract/errors.js";
import type { LedgerStore } from "../contract/ledger.js";
import { eachHead } from "../dispatcher/ledger/heads.js";
import { idIn, taskKind } from "../dispatcher/ledger/journal.js";

/** Without i, l, o and u, which are easy to misread. */
const alphabet = "0123456789abcdefghjkmnpqrstvwxyz";
const length = 12;

export const isTaskId = (text: string): boolean => new RegExp(`^[${alphabet}]{${length}}$`).test(text);

/** A key always names the same task, so the ledger's own revision check makes submission idempotent. */
export function idForKey(key: string): string {
  const digest = hash("sha256", key, "buffer");
  let id = "";
  for (let index = 0; index < length; index++) id += alphabet[digest.readUInt8(index) % alphabet.length];
  return id;
}

/** The task whose id begins so. Only a prefix costs a look through the list, and one that fits none stays as it is. */
export async function wholeId(prefix: string, store: LedgerStore): Promise<string> {
  if (prefix.length >= length) return prefix;
  const found: string[] = [];
  for await (const head of eachHead(store, { kind: taskKind })) {
    if (idIn(head) === prefix) return prefix;
    if (idIn(head).startsWith(prefix) && found.push(idIn(head)) > 5) break;
  }
  if (found.length <= 1) return found[0] ?? prefix;
  const some = found.slice(0, 5).join(", ");
  throw codedError("input_invalid", `Several tasks begin with ${prefix}, such as ${some}. Give more of the id.`);
}
