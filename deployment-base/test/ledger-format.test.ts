import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { makeHome } from "@docket-agent/test-kit/home";
import { expect, test } from "vitest";

const fixture = fileURLToPath(new URL("fixtures/ledger-format-1", import.meta.url));
const answers = JSON.parse(readFileSync(join(fixture, "answers.json"), "utf8"));

test("a ledger of format 1 opens whole, takes new work, and is whole in format 2 after an erase", async () => {
  const home = await makeHome();
  rmSync(join(home.home, "ledger"), { recursive: true });
  // Git keeps no modes. A restore copies the files byte for byte, with the right ones.
  expect(await home.docket("ledger", "restore", join(fixture, "ledger"))).toMatchObject({ code: 0 });
  const audit = await home.docket("ledger", "verify", "--json");
  expect(audit.json).toMatchObject({ ok: true, streams: 8, notes: [] });
  expect((await home.docket("list", "--json")).json).toMatchObject(answers.map(({ listed }) => listed));

  const { operator, events, run } = await home.open();
  const expectWhole = async () => {
    for (const { shown, logs } of answers) {
      expect(await operator.show({ id: shown.id })).toMatchObject(shown);
      expect(await events(shown)).toMatchObject(logs);
    }
  };
  await expectWhole();
  const added = await run();
  expect(added).toMatchObject({ status: "completed" });
  await operator.compact();
  await expectWhole();
  await operator.callService({ id: "retention", name: "erase", input: { id: added.id } });
  expect(readFileSync(join(home.home, "ledger/manifest"), "utf8")).toMatch(/^docket ledger format 2\n/);
  await expectWhole();
});
