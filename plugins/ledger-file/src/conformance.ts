import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Conformance, StoreHooks } from "@docket-agent/core/testing";

/** The ledger's files that mention a text, and where. */
function filesContaining(path: string, text: string): { file: string; at: number }[] {
  const found = readdirSync(path, { recursive: true, encoding: "utf8" })
    .map((name) => join(path, name))
    .filter((file) => statSync(file).isFile())
    .map((file) => ({ file, at: readFileSync(file).indexOf(text) }))
    .filter(({ at }) => at >= 0);
  if (found.length === 0) throw new Error(`No file of the ledger holds ${text}.`);
  return found;
}

function flip(file: string, at: number): void {
  const bytes = readFileSync(file);
  bytes.writeUInt8(bytes.readUInt8(at) ^ 1, at);
  writeFileSync(file, bytes);
}

const file: StoreHooks<{ path: string }> = {
  rewrites: true,
  fresh: (folder) => ({ path: join(folder, "ledger") }),
  lose: ({ path }) => rmSync(path, { recursive: true }),
  loseEvents({ path }, stream) {
    for (const { file } of filesContaining(path, stream)) rmSync(file);
  },
  damageEvent({ path }, stream) {
    for (const { file, at } of filesContaining(path, `{"submitted":"${stream}"}`)) flip(file, at + 3);
  },
  damageValue({ path }, hash) {
    for (const { file, at } of filesContaining(path, hash))
      if (/\/(log|values)\//.test(file.slice(path.length))) flip(file, at + 100);
  },
};

export default { ledgerStores: { file } } satisfies Conformance;
