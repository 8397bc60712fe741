import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { filesIn, packagesIn } from "../repo/workspace.js";
import { readSource, sourceExtension } from "./read-source.js";

const testKit = "deployment-base/test-kit";
const advice = `Use the package's public exports, or put shared set-up in ${testKit}`;
/** The folders of a package that are for it alone. */
const inner = /^(src|dist|test)(\/|$)/;

/** The innermost package that holds a path, as `deployment-base` holds others. */
const ownerOf = (path: string, owners: readonly string[]) =>
  owners.filter((owner) => `${path}/`.startsWith(`${owner}/`)).sort((a, b) => b.length - a.length)[0];

function* problemsIn(root: string, file: string, owners: readonly string[]): Generator<string> {
  const { imports, urls } = readSource(file, readFileSync(join(root, file), "utf8"));
  const own = ownerOf(file, owners);
  for (const used of [...imports, ...urls]) {
    const { line, specifier = "" } = used;
    const isImport = "names" in used;
    const [, byName, part = ""] = /(?:^|node_modules\/)(@docket-agent\/[^/]+)\/(.*)/.exec(specifier) ?? [];
    if (inner.test(part)) yield `${file}:${line}: ${specifier} is inside ${byName}. ${advice}.`;
    if (isImport && !specifier.startsWith(".")) continue;
    const target = posix.join(posix.dirname(file), specifier);
    const owner = ownerOf(target, owners);
    // A test may still read another package's examples, or start its command.
    if (owner && owner !== own && (isImport || inner.test(posix.relative(owner, target)))) {
      yield `${file}:${line}: ${specifier} is inside ${owner}. ${advice}.`;
    }
  }
}

/** Where a test, or the test kit, reaches into another package by a path. */
export function testProblems(root: string): string[] {
  const packages = [...packagesIn(root).map(({ path }) => path), "scripts"];
  return [...packages.map((path) => `${path}/test`), testKit]
    .filter((folder) => existsSync(join(root, folder)))
    .flatMap((folder) => filesIn(join(root, folder)).map((file) => `${folder}/${file}`))
    .filter((file) => sourceExtension.test(file) && !file.includes("/fixtures/"))
    .flatMap((file) => [...problemsIn(root, file, [...packages, testKit])]);
}
