import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Row } from "./cell.js";
import { coreName, manifestIn, ownFiles } from "./package.js";
import { runProgram } from "./program.js";

export interface TypeCheck {
  readonly checked: "source" | "declarations" | "no types" | "no compiler";
  readonly errors: string;
}

/** Where the installer put the two packages of a cell. */
export interface Places {
  readonly cell: string;
  readonly plugin: string;
  readonly core: string;
}

/** The source may also import what only its build needs, such as libraries that it bundles for a browser. */
function copySource(folder: string, copy: string): void {
  cpSync(join(folder, "src"), copy, { recursive: true });
  const { devDependencies, ...manifest } = manifestIn(folder);
  const inCell = { ...manifest.dependencies, ...manifest.peerDependencies };
  for (const name of Object.keys(devDependencies ?? {})) {
    if (name === coreName || name in inCell) continue;
    const link = join(copy, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(folder, "node_modules", name), link);
  }
}

/** Checks the plugin's source, or else the declarations that it ships, against the core in its cell. */
export async function typeCheck(row: Row, places: Places, tsc: string | undefined): Promise<TypeCheck> {
  const { folder = "", manifest, unpacked } = row;
  const hasSource = folder !== "" && ["src", "tsconfig.json"].every((name) => existsSync(join(folder, name)));
  const declared = ownFiles(row).some((file) => /\.d\.[cm]?ts$/.test(file));
  if (!hasSource && !declared) return { checked: "no types", errors: "" };
  if (!tsc) return { checked: "no compiler", errors: "" };

  // The copy resolves imports just as the installed plugin does: first what it bundles, then what it depends on.
  const project = join(places.cell, "types");
  const copy = join(project, "plugin");
  mkdirSync(project);
  cpSync(unpacked, copy, { recursive: true, filter: (path) => path !== join(unpacked, "node_modules") });
  if (hasSource) copySource(folder, join(copy, "src"));
  symlinkSync(join(places.plugin, "node_modules"), join(copy, "node_modules"));
  symlinkSync(places.plugin.slice(0, -manifest.name.length), join(project, "node_modules"));

  const use = `import type { Plugin } from "${coreName}";\nimport plugin from "${manifest.name}";\nplugin satisfies Plugin<any>;\n`;
  writeFileSync(join(places.cell, "use.mts"), declared ? use : `import type {} from "${coreName}";\n`);
  const defaults = { target: "es2023", module: "nodenext", strict: true };
  const always = { types: ["node"], noEmit: true, composite: false, incremental: false, rootDir: places.cell };
  const tsconfig = {
    extends: hasSource ? join(folder, "tsconfig.json") : undefined,
    compilerOptions: { ...(hasSource ? {} : defaults), ...always, tsBuildInfoFile: null, skipLibCheck: hasSource },
    files: ["../use.mts"],
    include: hasSource ? ["plugin/src"] : ["plugin/**/*.d.ts", "plugin/**/*.d.mts", "plugin/**/*.d.cts"],
    exclude: ["**/*.test.*", "**/*.spec.*"],
  };
  writeFileSync(join(project, "tsconfig.json"), JSON.stringify(tsconfig));

  const { ok, output } = await runProgram(copy, [tsc, "--project", project, "--pretty", "false", "--listFiles"]);
  const entries = output.split(/\n(?! )/);
  const diagnostics = entries.filter((entry) => !entry.startsWith("/"));
  // Errors inside other packages' declarations are not the plugin's.
  const errors = ok ? [] : diagnostics.filter((entry) => !/^\S*node_modules\//.test(entry));
  if (!entries.some((file) => file.startsWith(`${places.core}/`))) errors.push("The compiler did not read this core.");
  return { checked: hasSource ? "source" : "declarations", errors: errors.join("\n") };
}
