import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { startScriptedModel } from "@docket-agent/core/testing";
import { bin } from "@docket-agent/test-kit/home";
import { call, cast, done, verdict } from "@docket-agent/test-kit/script";
import { expect, onTestFinished, test } from "vitest";
import { firstRelease } from "../src/repo/first-release.js";
import { git, npm, run } from "../src/repo/programs.js";
import { checkout } from "../src/repo/workspace.js";
import { emptyFolder, write } from "./support/workspaces.js";

/** Builds the first release from this repository's history, and gives its command. */
async function buildFirstRelease() {
  const root = emptyFolder();
  await git(checkout, "archive", "--output", join(root, "source.tar"), firstRelease.commit);
  await run(root, ["tar", "-xf", "source.tar"]);
  await run(root, [...npm, "run", "build"]);
  return join(root, "deployment-base/bin/docket.js");
}

/** Follows that release's manual, from `plugin new` to a tarball. */
async function makePlugin(oldBin, name, kind) {
  const parent = emptyFolder();
  const folder = join(parent, name);
  await run(parent, [process.execPath, oldBin, "--home", join(parent, "home"), "plugin", "new", name, "--kind", kind]);
  await run(folder, [...npm, "install"]);
  await run(folder, [...npm, "pack"]);
  return { folder, tarball: join(folder, `${name}-0.1.0.tgz`) };
}

/** A home with the three plugins pinned and in use, all set up by the command `setUpWith`. */
async function homeWith(plugins, setUpWith) {
  const worker = ({ turn }) => (turn === 0 ? call("write_file", { path: "out.txt", content: "Made." }) : done());
  // Each task's first verdict sends its step back.
  const reviewer = [verdict("incomplete", "It lacks a title."), verdict(), verdict()];
  let reviewed = 0;
  const model = await startScriptedModel(cast({ worker, reviewer: () => reviewer[reviewed++ % reviewer.length] }));
  onTestFinished(() => model.close());
  const [home, workspace] = [emptyFolder(), emptyFolder()];
  const docket = async (command, ...args) =>
    JSON.parse(await run(workspace, [process.execPath, command, "--home", home, "--json", ...args]));
  const config = {
    providers: { local: { type: "openai", baseUrl: model.url } },
    roles: { simple: "local/small", medium: "local/mid", reviewer: "local/reviewer" },
  };
  write(home, { "docket.yaml": config });
  for (const { tarball } of plugins) await docket(setUpWith, "plugin", "add", tarball);
  const inUse = { dispatcher: { strategy: "plan" }, judges: ["judge"], ledger: { store: "store" } };
  write(home, { "docket.yaml": { ...config, ...inUse } });
  await docket(setUpWith, "ledger", "create");
  return { home, model, docket };
}

const passed = { status: "completed", verdicts: [{ judge: "judge", verdict: "completed" }] };
// Each step takes two requests and a verdict, and the one that is sent back takes one more of each.
const completed = { status: "completed", strategy: "plan@1", steps: [passed, passed], usage: { modelCalls: 8 } };

test("a strategy, a judge and a store from the first release's templates still work", {
  timeout: 900_000,
}, async () => {
  const oldBin = await buildFirstRelease();
  const plugins = [
    await makePlugin(oldBin, "plan", "strategy"),
    await makePlugin(oldBin, "judge", "judge"),
    await makePlugin(oldBin, "store", "ledger-store"),
  ];

  for (const setUpWith of [oldBin, bin]) {
    const { home, model, docket } = await homeWith(plugins, setUpWith);
    const first = await docket(setUpWith, "run", "Make out.txt.");
    const queued = await docket(setUpWith, "submit", "Make it again.");
    expect(first).toMatchObject(completed);

    expect(await docket(bin, "doctor")).toMatchObject({ ok: true });
    expect(await docket(bin, "show", first.id)).toEqual({
      ...first,
      receipt: expect.any(Object),
      orders: expect.any(Array),
    });
    expect(await docket(bin, "resume", queued.id)).toMatchObject(completed);
    rmSync(join(home, "plugins/installed"), { recursive: true });
    await docket(bin, "plugin", "install", "--frozen");
    expect(await docket(bin, "run", "And again.", "--check", "test -s out.txt")).toMatchObject({ status: "completed" });

    expect(await docket(bin, "list")).toHaveLength(3);
    expect((await docket(bin, "usage")).total.calls).toBe(model.requests.length);
    expect(readdirSync(home).filter((name) => name.startsWith("ledger"))).toEqual(["ledger-store"]);
    // `plugin test` runs today's kits on each.
    if (setUpWith === bin) for (const { folder } of plugins) await docket(bin, "plugin", "test", folder);
  }
});
