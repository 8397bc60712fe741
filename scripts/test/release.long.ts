import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gitLines, npm, run } from "../src/repo/programs.js";
import { commitAll } from "../src/repo/snapshot.js";
import { manifestIn, packagesIn } from "../src/repo/workspace.js";
import { cellsOf, copyOfProject, core, emptyFolder, write } from "./support/workspaces.js";

const [library, plugin] = ["@docket-agent/sample-words", "@docket-agent/sample"];
const words = (word) => `import * as z from "zod";\nexport const word = z.string().parse("${word}");\n`;

function addPluginWithLibrary(root) {
  const { version, dependencies } = manifestIn(join(root, "core"));
  const common = { version: "0.1.0", type: "module", files: ["dist"], exports: "./dist/index.js" };
  const project = (...paths) => ({ extends: "../../tsconfig.base.json", references: paths.map((path) => ({ path })) });
  write(root, {
    "libs/sample-words/package.json": { name: library, ...common, dependencies: { zod: dependencies.zod } },
    "libs/sample-words/tsconfig.json": project(),
    "libs/sample-words/src/index.ts": words("old"),
    "plugins/sample/package.json": {
      name: plugin,
      ...common,
      docket: { provides: {} },
      dependencies: { [library]: "workspace:*" },
      peerDependencies: { [core]: `^${version}` },
      devDependencies: { [core]: "workspace:*" },
    },
    "plugins/sample/tsconfig.json": project("../../core", "../../libs/sample-words"),
    "plugins/sample/src/index.ts": `import type { Plugin } from "${core}";
      import { word } from "${library}";
      export { word };
      export default { name: "sample", setup() {} } satisfies Plugin;`,
  });
}

const wordIn = (folder) =>
  run(folder, [process.execPath, "--input-type=module", "-e", `console.log((await import("${plugin}")).word)`]);

test("a new plugin and its library go from a folder to a second release", { timeout: 600_000 }, async () => {
  const { root, npmRun } = await copyOfProject();
  const succeeds = async (...args) => {
    const { ok, output } = await npmRun(...args);
    expect(ok, output).toBe(true);
    return output;
  };
  for (const name of readdirSync(join(root, ".changeset")))
    if (name.endsWith(".md")) rmSync(join(root, ".changeset", name));
  await succeeds("build");

  addPluginWithLibrary(root);
  await succeeds("pins:update");
  expect(cellsOf(await succeeds("compat", "sample"), plugin)[0]).toBe("pass (source)");
  await commitAll(root, "Add a plugin");
  await succeeds("release:tag");
  const first = await gitLines(root, "tag");
  expect(first.sort()).toEqual(
    packagesIn(root)
      .map(({ manifest }) => `${manifest.name}@${manifest.version}`)
      .sort(),
  );

  write(root, { "libs/sample-words/src/index.ts": words("new") });
  expect(await npmRun("changeset:check")).toMatchObject({ ok: false, output: expect.stringContaining(library) });
  write(root, { ".changeset/word.md": `---\n"${library}": patch\n---\n\nSay a new word.\n` });
  await commitAll(root, "Change the library");
  await succeeds("release:version");
  const written = await gitLines(root, "ls-files", "--modified", "--others", "--exclude-standard", ":!.changeset");
  await run(root, ["node_modules/.bin/biome", "ci", "--colors=off", ...written]);
  await commitAll(root, "Version packages");
  await succeeds("changeset:check");
  await succeeds("release:tag");

  const deployment = manifestIn(join(root, "deployment-base"));
  expect(deployment.dependencies[plugin]).toBe("workspace:0.1.1");
  expect(manifestIn(root).version).toBe(deployment.version);
  expect(readFileSync(join(root, "libs/sample-words/CHANGELOG.md"), "utf8")).toContain("Say a new word.");
  const second = (await gitLines(root, "tag")).filter((tag) => !first.includes(tag));
  expect(second.sort()).toEqual([`${deployment.name}@${deployment.version}`, `${library}@0.1.1`, `${plugin}@0.1.1`]);

  await succeeds("pack", "--all");
  expect(await wordIn(join(root, "dist/app"))).toBe("new");
  const elsewhere = write(emptyFolder(), { "package.json": {} });
  await run(elsewhere, [
    ...npm,
    "install",
    "--legacy-peer-deps",
    join(root, "out/packages/docket-agent-sample-0.1.1.tgz"),
  ]);
  expect(await wordIn(elsewhere)).toBe("new");
});
