// Bundles the dashboard for the browser, with the parts of its libraries that it uses, so that none is a dependency.
// Each `import()` in its source becomes a file that only the pages which need it fetch.
import { readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";
import { checkout, manifestIn } from "../repo/workspace.js";

const plugin = join(checkout, "plugins/gateway-http");
const dir = join(plugin, "dist/web");
const libraries = new Set<string>();

/** What stands in for the imports that a library or the kit makes. */
const standIns: Record<string, string> = {
  react: "preact/compat",
  "react/jsx-runtime": "preact/compat/jsx-runtime",
  "node:path/posix": "pathe",
};

rmSync(dir, { recursive: true, force: true });
// One at a time, since the sign-in page can load no file and so must share none.
for (const name of ["sign-in", "main"]) {
  const { output } = await build({
    input: join(plugin, `dist/dashboard/${name}.js`),
    cwd: plugin,
    preserveEntrySignatures: "allow-extension",
    // One library's build for browsers decodes entities through innerHTML, which the page's policy forbids.
    platform: "neutral",
    resolve: { mainFields: ["module", "main"] },
    transform: { define: { "process.env.NODE_ENV": '"production"' } },
    plugins: [
      {
        name: "stand-ins",
        resolveId(id) {
          return standIns[id] ? this.resolve(standIns[id], join(plugin, "package.json")) : undefined;
        },
      },
    ],
    output: { dir, minify: true, entryFileNames: "[name].mjs", chunkFileNames: "[name]-[hash].mjs" },
  });
  for (const id of output.flatMap((file) => (file.type === "chunk" ? file.moduleIds : []))) {
    const folder = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0];
    if (folder) libraries.add(folder);
  }
}

// A library's build may hold its dependencies, where the bundler cannot see them. The loop also visits what it adds.
for (const folder of libraries) {
  const { name, dependencies = {} } = manifestIn(folder);
  for (const dependency of Object.keys(dependencies).filter((each) => !each.startsWith("@types/"))) {
    libraries.add(realpathSync(join(folder.slice(0, -name.length), dependency)));
  }
}

const notices = [...libraries].sort().map((folder) => {
  const { name, version } = manifestIn(folder);
  const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  if (files.length === 0) throw new Error(`${name} has no licence file, so it cannot be bundled.`);
  return [`${name} ${version}`, ...files.map((file) => readFileSync(join(folder, file), "utf8"))].join("\n\n");
});
writeFileSync(join(dir, "LICENSES.txt"), notices.join("\n\n"));
