// Bundles the command and its plugins, since Node takes far longer over 400 small files than over a few.
// Usage: bundle.js [FOLDER], where FOLDER is a built deployment-base with its dependencies installed.
import { readFileSync, realpathSync, rmSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Plugin } from "esbuild";

const app = realpathSync(process.argv[2] ?? fileURLToPath(new URL("../../../deployment-base", import.meta.url)));
const outdir = join(app, "dist/bundle");

const { dependencies } = JSON.parse(readFileSync(join(app, "package.json"), "utf8"));
const plugins = Object.keys(dependencies).filter((name) => /^@docket-agent\/(?!core$)/.test(name));

/** Libraries that read no file of their own, and that most hosts load. What they import comes with them. */
const libraries = [
  ...["@docket-agent", "@hono", "commander", "croner", "eventsource-parser", "fastest-levenshtein", "hono", "ignore"],
  ...["minisearch", "picomatch", "prom-client", "resolve.exports", "semver", "tapable", "undici/lib", "yaml", "zod"],
];
const isOurs = (file: string) =>
  !file
    .replace(/^.*node_modules\/@docket-agent\//, "")
    .replace(app, "")
    .includes("node_modules/");
const fromBundle = (file: string) => `./${relative(outdir, file)}`;

const linking: Plugin = {
  name: "linking",
  setup(bundler) {
    bundler.onResolve({ filter: /^own-file:/ }, ({ importer }) => ({ path: fromBundle(importer), external: true }));
    bundler.onResolve({ filter: /^[^./]/ }, async ({ path, importer, kind, resolveDir, pluginData }) => {
      // The kits load plugins through module hooks, and must do so from their own files.
      const staysOut =
        !libraries.some((name) => `${path}/`.startsWith(`${name}/`)) || path === "@docket-agent/core/testing";
      if (pluginData === "plain" || isBuiltin(path) || !isOurs(importer) || !staysOut) return undefined;
      const found = await bundler.resolve(path, { importer, kind, resolveDir, pluginData: "plain" });
      return found.errors.length > 0 ? found : { path: fromBundle(found.path), external: true };
    });
    bundler.onLoad({ filter: /\.js$/ }, ({ path }) => {
      if (path === join(app, "dist/preloaded.js")) {
        const { resolve } = createRequire(path);
        const entries = plugins.map((name) => `["${name}", () => import(${JSON.stringify(resolve(name))})]`);
        return { contents: `export const preloaded = new Map([${entries.join()}]);` };
      }
      if (!isOurs(path)) return undefined;
      const source = readFileSync(path, "utf8");
      if (source.includes("import.meta.resolve(")) return { contents: 'export * from "own-file:";' };
      // A module still finds the files that lie beside its own.
      const own = `new URL(${JSON.stringify(fromBundle(path))}, import.meta.url).href`;
      return { contents: source.replaceAll("import.meta.url", own) };
    });
  },
};

rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: ["main.js", "index.js"].map((name) => join(app, "dist", name)),
  absWorkingDir: app,
  outdir,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  conditions: [],
  // Names are kept, so that a stack trace can still be read.
  minifyWhitespace: true,
  lineLimit: 120,
  logLevel: "error",
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  plugins: [linking],
});
