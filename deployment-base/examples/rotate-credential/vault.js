// Where the service's client keeps its key. Docket's sandbox always hides ~/.docket, so no confined command can read it.
import { createHash, randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

export const vaultFile = join(homedir(), ".docket", "example-vault", "billing.json");

export const newKey = () => `bk_${randomBytes(24).toString("hex")}`;

export const digest = (key) => createHash("sha256").update(key).digest("hex");

/** Names a key without giving it away. */
export const fingerprint = (key) => digest(key).slice(0, 8);

export function save(file, credential) {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(file, JSON.stringify(credential), { mode: 0o600, flush: true });
}
