import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { coreVersion, readManifest } from "@docket-agent/core/host";
import { distribution } from "@docket-agent/test-kit/command";
import { makeHome, temporaryFolder, write, writePlugin } from "@docket-agent/test-kit/home";
import { expect, test } from "vitest";
import { contentHashOf, digestsOf, writeFileList } from "../dist/plugins/contents.js";
import { packageIn, projectOf, readPins, writePins } from "../dist/plugins/lock.js";
import { docketTarball, smallCore, tarballOf } from "./support/tarballs.js";

/** Pins a folder without npm, and without the checks of `plugin add`. */
function pinFolder(home, folder) {
  const { name, coreRange } = readManifest(folder);
  const project = temporaryFolder();
  cpSync(folder, packageIn(project, name), { recursive: true });
  const digests = digestsOf(project);
  writeFileList(project, digests);
  const hashes = { integrity: "sha512-", contentHash: contentHashOf(digests, {}) };
  const pin = {
    name,
    version: "1.0.0",
    coreRange,
    source: "packed",
    ...hashes,
    strategies: [],
    ledgerStores: [],
    packages: {},
  };
  cpSync(project, projectOf(home, pin), { recursive: true });
  writePins(home, [...readPins(home), pin]);
}

const allowing = (range) => ({ peerDependencies: { "@docket-agent/core": range } });

/** Pins a judge that `plugin add` would refuse, like one that broke later, on another Node or another machine. */
function pinJudge(home, name, source, coreRange = ">=0.1.0") {
  const folder = writePlugin(name, { judges: [name] }, "", allowing(coreRange));
  write(join(folder, "index.js"), source);
  pinFolder(home, folder);
}

/** Pins a plugin that loads, and provides these ids of one kind. */
function pinWorking(home, name, kind, ids = [name], coreRange = "^0.1.0") {
  const item = "{ id, version: 1, callsModel: false }";
  const setup = `host.hooks.${kind}.tap("${name}", (add) => ${JSON.stringify(ids)}.forEach((id) => add(${item})));`;
  pinFolder(home, writePlugin(name, { [kind]: ids }, setup, allowing(coreRange)));
}

const notOk = ({ json }) => json.checks.filter(({ status }) => status !== "ok");
const failed = (name, text) => ({ name, status: "failed", message: expect.stringContaining(text) });

test("doctor and plugin remove work when plugins throw, exit or loop on import", async () => {
  const home = await makeHome({}, { config: { judges: ["loops"] } });
  pinJudge(home.home, "exits", 'console.log("Bye."); process.exit(7);');
  pinJudge(home.home, "loops", "for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);");
  pinJudge(home.home, "throws", 'throw new Error("No good.");', "<5");
  const report = await home.docket("doctor", "--timeout", "3", "--core", "v5", "--json");
  expect(report.code).toBe(2);
  expect(notOk(report)).toMatchObject([
    { part: "config", status: "skipped" },
    failed("exits 1.0.0", "exit code 7"),
    failed("loops 1.0.0", "did not finish in 3 s"),
    failed("throws 1.0.0", "No good."),
    { part: "core 5.0.0", status: "warning" },
    { part: "core 5.0.0", ...failed("throws 1.0.0", "needs core <5") },
  ]);
  expect(report.json.checks).toContainEqual(expect.objectContaining({ part: "ledger", status: "ok" }));
  expect((await home.docket("plugin", "remove", "loops")).code).toBe(0);
  expect(readPins(home.home).map(({ name }) => name)).toEqual(["exits", "throws"]);
});

test("a sound home is well, and a wrong config and a lost ledger are each reported", async () => {
  const [sound, broken] = await Promise.all([makeHome(), makeHome({}, { config: { judges: ["modle"] } })]);
  rmSync(join(broken.home, "ledger"), { recursive: true });
  const [well, ill] = await Promise.all([sound.docket("doctor"), broken.docket("doctor", "--json")]);
  expect(well).toMatchObject({ code: 0, stdout: expect.stringContaining("All is well.") });
  expect(well.stdout).toMatch(/^limits\n.+ok +memory: .+ past .+\n.+ok +processes: .+\n.+ok +temporary space: /m);
  expect(well.stdout).toMatch(/^plugins\n.+ok +\d+ bundled plugins: load\n\nAll is well/m);
  expect(ill.code).toBe(4);
  expect(notOk(ill)).toMatchObject([
    { part: "config", message: expect.stringMatching(/docket\.yaml:\d+: .*Did you mean "model"/) },
    { part: "ledger", code: "ledger_missing" },
  ]);
});

test("a pin that does nothing until the config selects it is reported as unused, with the setting", async () => {
  const home = await makeHome({}, { config: { judges: ["model", "listed"], judging: { secondOpinion: "second" } } });
  pinWorking(home.home, "a-judges", "judges", ["listed", "second", "forgotten"]);
  pinWorking(home.home, "b-store", "ledgerStores");
  pinWorking(home.home, "c-provider", "providers");
  pinWorking(home.home, "d-sandbox", "sandboxes");
  pinWorking(home.home, "e-source", "toolSources");
  pinWorking(home.home, "f-strategy", "strategies");
  const both = 'for (const kind of ["workers", "meters"]) host.hooks[kind].tap("g", (add) => add({ id: "g" }));';
  pinFolder(home.home, writePlugin("g-both", { workers: ["g"], meters: ["g"] }, both));
  const report = await home.docket("doctor", "--models", "--json");
  // A warning does not keep the models from being tried.
  expect(report.json.checks).toContainEqual(expect.objectContaining({ name: "reachable", status: "ok" }));
  const ofPlugins = notOk(report).filter(({ part }) => part === "plugins");
  expect(ofPlugins.map(({ status, message }) => `${status}: ${message}`)).toEqual([
    'warning: The judge "forgotten" is unused. To use it, add forgotten to judges in docket.yaml.',
    'warning: The ledger store "b-store" is unused. To use it, set ledger.store to b-store in docket.yaml.',
    'warning: The provider type "c-provider" is unused. To use it, add a provider with type: c-provider in docket.yaml.',
    'warning: The sandbox "d-sandbox" is unused. To use it, set gates.sandbox to d-sandbox in docket.yaml.',
    'warning: The tool source "e-source" is unused. To use it, add a plugins.e-source section in docket.yaml.',
    expect.stringMatching(/^warning: The worker "g" is unused.*\nThe meter "g" is unused\. Docket uses only "/),
  ]);
});

test("--core checks the core and the bundled plugins inside a tarball, whatever the tarball is called", async () => {
  const home = await makeHome();
  pinWorking(home.home, "narrow", "strategies");
  pinWorking(home.home, "wide", "strategies", ["relay"], "<0.3.0");
  const docket = { provides: { strategies: ["relay"], kindOfTheFuture: ["x"] } };
  const relay = { "package.json": { name: "@docket-agent/strategy-relay", version: "0.1.0", docket } };
  const release = docketTarball("0.1.1", { core: smallCore("0.2.0"), "strategy-relay": relay });
  const [breaking, harmless] = await Promise.all([
    home.docket("doctor", "--core", release, "--json"),
    home.docket("doctor", "--core", tarballOf("0.2.0.tgz", smallCore("0.1.9"))),
  ]);
  expect(breaking.code).toBe(2);
  expect(notOk(breaking)).toMatchObject([
    { part: "core 0.2.0", ...failed("narrow 1.0.0", "needs core ^0.1.0") },
    { part: "core 0.2.0", ...failed("wide 1.0.0", "both provide strategies: relay") },
  ]);
  expect(harmless).toMatchObject({ code: 0, stdout: expect.stringMatching(/^core 0\.1\.9$.*^All is well\.$/ms) });
});

test("--core works with the config's variables unset, and a bare version never reads as a checked release", async () => {
  const config = { providers: { local: { apiKey: "${UNSET_KEY}" } }, ledger: { path: "${UNSET_PATH}" } };
  const home = await makeHome({}, { config });
  pinWorking(home.home, "mine", "strategies");
  const { code, stdout } = await home.docket("doctor", "--core", "0.1.1");
  expect(code).toBe(0);
  expect(stdout).toMatch(/skipped \S+docket\.yaml\n.*UNSET_KEY is not set.*skipped the ledger/s);
  expect(stdout).toMatch(
    /warning .*docket-0\.1\.1\.tgz may hold another core.*ok +mine 1\.0\.0.*No check failed\.\n$/s,
  );
});

test("--core refuses what is neither a version nor a tarball that holds core", async () => {
  const home = await makeHome();
  const cases = [
    ["0.1.1.tgz", "There is no file"],
    [home.write("notes.tgz", "Not a tarball."), "cannot be read as a package's tarball"],
    [tarballOf("plugin.tgz", { "package.json": { name: "mine", version: "1.0.0" } }), "holds no @docket-agent/core"],
  ];
  for (const [given, message] of cases) {
    expect(await home.docket("doctor", "--core", given)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  }
});

test("--version names core's version beside Docket's", async () => {
  expect((await (await makeHome()).docket("--version")).stdout).toBe(`${distribution.version} (core ${coreVersion})\n`);
});
