import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { makeHome } from "@docket-agent/test-kit/home";
import { expect, test } from "vitest";

/** A home that has a fixture's ledger, and what the release that wrote it said of its tasks. */
async function homeOf(name) {
  const fixture = fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
  const home = await makeHome();
  rmSync(join(home.home, "ledger"), { recursive: true });
  // Git keeps no modes. A restore copies the files byte for byte, with the right ones.
  expect(await home.docket("ledger", "restore", join(fixture, "ledger"))).toMatchObject({ code: 0 });
  return { home, answers: JSON.parse(readFileSync(join(fixture, "answers.json"), "utf8")) };
}

async function expectWhole({ operator, events }, tasks) {
  for (const { shown, logs } of tasks) {
    expect(await operator.show({ id: shown.id })).toMatchObject(shown);
    expect(await events(shown)).toMatchObject(logs);
  }
}

test("a ledger of format 1 opens whole, takes new work, and is whole in format 2 after an erase", async () => {
  const { home, answers } = await homeOf("ledger-format-1");
  const audit = await home.docket("ledger", "verify", "--json");
  expect(audit.json).toMatchObject({ ok: true, streams: 8, notes: [] });
  expect((await home.docket("list", "--json")).json).toMatchObject(answers.map(({ listed }) => listed));

  const host = await home.open();
  const { operator, run } = host;
  await expectWhole(host, answers);
  const added = await run();
  expect(added).toMatchObject({ status: "completed" });
  await operator.compact();
  await expectWhole(host, answers);
  await operator.callService({ id: "retention", name: "erase", input: { id: added.id } });
  expect(readFileSync(join(home.home, "ledger/manifest"), "utf8")).toMatch(/^docket ledger format 2\n/);
  await expectWhole(host, answers);
});

test("a ledger of format 2 opens whole, with its tombstones, and stays so through new work and an erase", async () => {
  const { home, answers } = await homeOf("ledger-format-2");
  const { streams, gone, tasks } = answers;
  expect((await home.docket("ledger", "verify", "--json")).json).toMatchObject({ ok: true, streams, notes: [] });
  const host = await home.openAsWritten(tasks);
  const { operator } = host;
  expect((await operator.list({})).tasks).toMatchObject(tasks.map(({ listed }) => listed));
  await expectWhole(host, tasks);
  const added = await host.run();
  expect(added).toMatchObject({ status: "completed" });
  await operator.callService({ id: "retention", name: "erase", input: { id: added.id } });
  await expectWhole(host, tasks);
  for (const key of ["pruned", "erased"]) {
    await expect(operator.show({ id: gone[key] })).rejects.toThrow(`was ${key} on 2027-01-03`);
    await expect(host.submit({ key })).rejects.toMatchObject({ code: "key_conflict" });
  }
});
