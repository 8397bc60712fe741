// Lays out dist/app: deployment-base with all that it needs, at the versions of the lockfile.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pnpm, run } from "../repo/programs.js";
import { checkout, manifestIn, writeJson } from "../repo/workspace.js";

const app = join(checkout, "dist/app");
rmSync(app, { recursive: true, force: true });

// Without injected packages pnpm offers only its legacy deploy, which resolves every range anew.
const settings = ["inject-workspace-packages=true", "node-linker=hoisted", "package-import-method=copy"];
const flags = settings.map((setting) => `--config.${setting}`);
await run(checkout, [...pnpm, "--filter", "./deployment-base", "deploy", "--prod", ...flags, app]);

// pnpm's own records, and the manifest as it wrote it, name folders of the machine that built them.
const records = [".bin", ".pnpm", ".modules.yaml", ".pnpm-workspace-state-v1.json", "../pnpm-lock.yaml"];
for (const record of records) rmSync(join(app, "node_modules", record), { recursive: true, force: true });
// Libraries' source maps are a large part of the tarball, and Node does not read them.
for (const file of readdirSync(app, { recursive: true, encoding: "utf8" })) {
  if (/\.[cm]?[jt]s\.map$/.test(file)) rmSync(join(app, file));
}
const { devDependencies: _, dependencies = {}, ...manifest } = manifestIn(join(checkout, "deployment-base"));
const installed = Object.keys(dependencies).map((name) => [name, manifestIn(join(app, "node_modules", name)).version]);
writeJson(join(app, "package.json"), { ...manifest, dependencies: Object.fromEntries(installed) });

// The bundle names what it leaves out by relative path, so it is made again for this layout.
await run(checkout, [process.execPath, join(checkout, "scripts/dist/package/bundle.js"), app]);

// Most of OpenTelemetry's bytes are never loaded: two more builds of each package, and unstable conventions.
const openTelemetry = join(app, "node_modules/@opentelemetry");
const unused = /\/build\/(esm|esnext)$|^semantic-conventions\/dist\/(experimental_|index-incubating)/;
for (const file of readdirSync(openTelemetry, { recursive: true, encoding: "utf8" })) {
  if (unused.test(file)) rmSync(join(openTelemetry, file), { recursive: true, force: true });
}
