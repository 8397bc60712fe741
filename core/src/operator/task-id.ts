import { hash } from "node:crypto";

/** Without i, l, o and u, which are easy to misread. */
const alphabet = "0123456789abcdefghjkmnpqrstvwxyz";
const length = 12;

/** A key always names the same task, so the ledger's own revision check makes submission idempotent. */
export function idForKey(key: string): string {
  const digest = hash("sha256", key, "buffer");
  let id = "";
  for (let index = 0; index < length; index++) id += alphabet[digest.readUInt8(index) % alphabet.length];
  return id;
}
