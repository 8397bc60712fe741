// A writer in a process of its own: node appender.js HOME [APPENDS]. It prints each commit once it is acknowledged.
import { writeSync } from "node:fs";
import { fileDriver } from "../../dist/driver.js";

const [home, appends = "Infinity"] = process.argv.slice(2);
const say = (line) => writeSync(1, `${line}\n`);
const limits = { checkpointBytes: 30_000, maxPairBytes: 10_000 };
const store = await fileDriver({ home, limits }).open({ path: "ledger" }, "write").catch(stop);
say(`open ${process.pid}`);

function stop(thrown) {
  say(`stopped ${thrown.code} ${JSON.stringify(thrown.message)}`);
  process.exit(4);
}

let left = Number(appends);
async function caller() {
  while (left > 0) {
    const stream = `task/${crypto.randomUUID()}`;
    for (let revision = 0; revision < 3 && left-- > 0; revision++) {
      const json = JSON.stringify({ stream, revision, text: Array.from({ length: 12 }, () => crypto.randomUUID()) });
      const events = [{ half: revision === 0 ? "book" : "execution", json }];
      const state = { summary: `${revision + 1}`, wakeAt: null, finished: revision === 2 };
      say(`${await store.append({ stream, expected: revision, events, state })} ${stream} ${revision + 1}`);
    }
  }
}
await Promise.all([1, 2, 3, 4].map(caller)).catch(stop);
await store.close();
