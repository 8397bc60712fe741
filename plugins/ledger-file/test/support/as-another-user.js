// Run as root: node as-another-user.js HOME UID GID [GROUP...]. It becomes that user, adds a task and prints all.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileDriver } from "../../dist/driver.js";

const options = { path: "ledger" };
const [home, uid, gid, ...groups] = process.argv.slice(2);

// The user may be unable to read the checkout, so all code is loaded first.
const rehearsal = mkdtempSync(join(tmpdir(), "docket-ledger-"));
await fileDriver({ home: rehearsal }).create(options);
await (await fileDriver({ home: rehearsal }).open(options, "write")).close();
rmSync(rehearsal, { recursive: true });

process.setgroups(groups.map(Number));
process.setgid(Number(gid));
process.setuid(Number(uid));
try {
  const driver = fileDriver({ home });
  if (process.env.CREATE) await driver.create(options);
  const store = await driver.open(options, "write");
  const { heads } = await store.list({ kind: "task", limit: 100 });
  const events = [{ half: "book", json: "{}" }];
  const state = { summary: "{}", wakeAt: null, finished: false };
  await store.append({ stream: `task/${heads.length}`, expected: 0, events, state });
  await store.compact();
  await store.close();
  console.log(JSON.stringify({ streams: heads.map(({ stream }) => stream) }));
} catch ({ code, message }) {
  console.log(JSON.stringify({ code, message }));
}
