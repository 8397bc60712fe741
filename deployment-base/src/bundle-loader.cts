// Runs the command's bundle from the bytecode that the build left beside it, which saves a quarter of each start.
// Node's own loader cannot be given bytecode before version 22, and then only what it wrote itself at run time.
import fs = require("node:fs");
import modules = require("node:module");
import path = require("node:path");
import url = require("node:url");
import vm = require("node:vm");

const folder = path.join(__dirname, "bundle");
/** V8 refuses bytecode from another version of itself, but not from another build. */
const build = `${process.version}-${process.platform}-${process.arch}-${fs.statSync(process.execPath).size}`;
const bytecodeOf = (name: string) => path.join(folder, `${name}.${build}.bin`);

/** A script has no `import()`, so the build writes `__load()` in its place. */
function compile(name: string, cachedData?: Buffer): vm.Script {
  const filename = path.join(folder, name);
  const source = `(function (exports, require, module, __filename, __load) {${fs.readFileSync(filename, "utf8")}\n})`;
  return new vm.Script(source, { filename, cachedData });
}

const loaded = new Map<string, { exports: unknown }>();
const requireOutside = modules.createRequire(`${folder}/`);
const importOutside = (name: string) =>
  import(name.startsWith(".") ? url.pathToFileURL(path.join(folder, name)).href : name);

/** The `require` of the bundle's files. */
function load(name: string): unknown {
  if (!/^\.\/[^/]+\.cjs$/.test(name)) return requireOutside(name);
  const known = loaded.get(name);
  if (known) return known.exports;
  const own = { exports: {} };
  loaded.set(name, own);
  const bytecode = fs.existsSync(bytecodeOf(name)) ? fs.readFileSync(bytecodeOf(name)) : undefined;
  try {
    compile(name, bytecode).runInThisContext()(own.exports, load, own, path.join(folder, name), importOutside);
  } catch (thrown) {
    loaded.delete(name);
    throw thrown;
  }
  return own.exports;
}

export = { bytecodeOf, compile, load };
