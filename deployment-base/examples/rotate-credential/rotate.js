// Replaces the billing key, and tries both keys. It prints fingerprints, never a key.
import { readFileSync, renameSync } from "node:fs";
import { fingerprint, newKey, save, vaultFile } from "./vault.js";

const { url, key: oldKey } = JSON.parse(readFileSync(vaultFile, "utf8"));
const key = newKey();
const send = (path, given, more) => fetch(url + path, { headers: { authorization: `Bearer ${given}` }, ...more });

// The new key is on disk before the service hears of it, so an interruption cannot lose it.
const staged = `${vaultFile}.${fingerprint(key)}`;
save(staged, { url, key });
const { ok, status } = await send("/key", oldKey, { method: "PUT", body: key });
if (!ok) throw new Error(`The service answered ${status}. The key was not rotated.`);
renameSync(staged, vaultFile);

console.log(`Rotated ${fingerprint(oldKey)} to ${fingerprint(key)}.`);
console.log(`The new key gets ${(await send("/", key)).status}, and the old one ${(await send("/", oldKey)).status}.`);
